"""A PDF has only lines. This finds its paragraphs from their spacing, indents and type."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from detectors.documents.model import BlockKind
from detectors.documents.readers.paragraphs import Mark, Paragraph
from detectors.documents.readers.pdf_lines import Line, Page
from detectors.documents.structure import looks
from detectors.documents.structure.front_matter import is_contents_line
from detectors.language.hyphens import Hyphenation

_NEIGHBOURS = 6
_CLOSED_DASH = re.compile(r"\w[–—]")
_FIRST_WORD = re.compile(r"\w*")


def paragraphs_of(pages: Sequence[Page]) -> Iterator[Paragraph]:
    layout = _Layout(pages)
    groups: list[list[tuple[int, Line]]] = []
    for number, page in enumerate(pages):
        for line in page.lines:
            if groups and layout.continues(groups[-1], number, line):
                groups[-1].append((number, line))
            else:
                groups.append([(number, line)])
    at = 0
    for group in groups:
        # A page's footnotes go before a paragraph that runs on, so that they stay on their page and it stays whole.
        for number in range(at, group[-1][0]):
            yield from (layout.note(note) for note in pages[number].notes)
            if number < group[0][0]:
                yield Paragraph(pieces=[Mark.NEW_PAGE])
        yield layout.paragraph(group)
        at = group[-1][0]
    for number in range(at, len(pages)):
        yield from (layout.note(note) for note in pages[number].notes)
        if number + 1 < len(pages):
            yield Paragraph(pieces=[Mark.NEW_PAGE])


class _Layout:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = pages
        lines = [line for page in pages for line in page.lines]
        self._hyphenation = Hyphenation("\n".join(line.text for line in lines), typeset=True)
        styles: Counter[tuple[float, bool, bool]] = Counter()
        for line in lines:
            styles[round(line.size * 2) / 2, line.bold, line.monospaced] += len(line.text)
        self._size, self._bold, self._monospaced = styles.most_common(1)[0][0] if styles else (12.0, False, False)
        # Lines that stop in mid-sentence show the spacing within a paragraph.
        pitches = Counter(
            round((b.baseline - a.baseline) / a.size, 1)
            for a, b in pairwise(lines)
            if b.text[:1].islower() and a.size < b.baseline - a.baseline + 1 < 3.5 * a.size
        )
        self._pitch = max(pitches, key=pitches.__getitem__, default=1.3)
        widths = sorted(a.right - a.left for a, b in pairwise(lines) if b.text[:1].islower())
        self._width = widths[len(widths) // 2] if widths else 0
        self._column = {line: edges for page in pages for line, edges in _columns(page.lines)}

    def continues(self, group: Sequence[tuple[int, Line]], page: int, line: Line) -> bool:
        last_page, last = group[-1]
        if not last.text or not line.text:
            return page - last_page <= 1
        if abs(line.size - last.size) > 0.12 * last.size or line.angle != last.angle or page - last_page > 1:
            return False
        finished = looks.ends_sentence(last.text)
        runs_on = line.text[0].islower() and not finished
        if self._is_row(last) or self._is_row(line) or is_contents_line(last.text):
            return False
        step = (line.baseline - last.baseline) / last.size
        jumps = page != last_page or step < 0.5
        if not jumps and step > 1.2 * self._pitch + 0.1:
            return runs_on and step < 2.6 and self._is_full(last, line, finished)
        if self._is_code(last) or self._is_code(line):
            return (self._is_code(last) and self._is_code(line)) or runs_on
        if line.bold != last.bold and not runs_on:
            return False
        full = self._is_full(last, line, finished)
        in_list = looks.LIST_MARKER.match(group[0][1].text) and line.text[0] not in "–—"
        if looks.LIST_MARKER.match(line.text) and (in_list or not full or (finished and line.text[0] != "—")):
            return False
        if runs_on:
            return True
        if self._stands_out(last) and not jumps:
            return not finished and not line.text[0].isdigit() and len(last.text) > 25
        if not full:
            return False
        shift = (self._indent(line) - self._indent(last) if jumps else line.left - last.left) / line.size
        if len(group) == 1:  # a first line may be set in, or hang out
            return not finished or shift < -0.6 or (abs(shift) <= 0.6 and self._indent(line) < line.size) or shift > 0.6
        return abs(shift) <= 0.6 or (not finished and shift > 0)

    def paragraph(self, group: Sequence[tuple[int, Line]]) -> Paragraph:
        lines = [line for _, line in group]
        paragraph = Paragraph(self._kind(lines))
        indents = [self._indent(line) for line in lines]
        if len(lines) > 1 and max(indents) - min(indents) < lines[0].size / 2:
            paragraph.indent = indents[0]
        for n, (page, line) in enumerate(group):
            if n:
                self._join(paragraph, lines[n - 1], line)
                paragraph.pieces += [Mark.NEW_PAGE] * (page - group[n - 1][0])
            line.write(paragraph, self._pages[page].note_labels, cells=self._is_row(line))
        return paragraph

    def note(self, lines: Sequence[Line]) -> Paragraph:
        paragraph = Paragraph(BlockKind.FOOTNOTE)
        for n, line in enumerate(lines):
            if n:
                self._join(paragraph, lines[n - 1], line)
            line.write(paragraph, set(), cells=False)
        return paragraph

    def _join(self, paragraph: Paragraph, last: Line, line: Line) -> None:
        ending = paragraph.pieces[-1]
        if paragraph.kind is BlockKind.CODE:
            paragraph.add("\n")
        elif isinstance(ending, str) and ending.endswith(("-", "‐", "\u00ad")) and last.text[-2:-1].isalnum():
            tail = next(_FIRST_WORD.finditer(line.text))[0]
            joined = self._hyphenation.joint(last.text[:-1], tail)
            paragraph.pieces[-1] = ending[:-1] + ("" if ending[-1] == "\u00ad" else joined)
        elif last.text and not _CLOSED_DASH.search(last.text[-2:]):
            paragraph.add(" ")

    def _kind(self, lines: Sequence[Line]) -> BlockKind:
        first = lines[0]
        if self._is_row(first):
            return BlockKind.TABLE
        if all(map(self._is_code, lines)):
            return BlockKind.CODE
        titled = len(lines) <= 3 and all(map(self._stands_out, lines)) and any(map(str.isalpha, first.text))
        plain = (
            looks.CAPTION.match(first.text)
            or (looks.ends_sentence(lines[-1].text) and lines[-1].text[-1] != "?")
            or first.text[:1].islower()
        )
        return BlockKind.HEADING if titled and not plain and len(first.text) > 3 else BlockKind.PROSE

    def _stands_out(self, line: Line) -> bool:
        return line.size > 1.15 * self._size or (line.bold and not self._bold and line.size > 0.95 * self._size)

    def _is_code(self, line: Line) -> bool:
        return line.monospaced and not self._monospaced

    def _is_row(self, line: Line) -> bool:
        """Cells have uneven gaps; a justified line of long words has wide but equal ones."""
        if not line.gaps:
            return False
        widths = [line.runs[n].left - line.runs[n - 1].right for n in line.gaps]
        even = max(widths) - min(widths) < 0.6 * line.size
        if len(widths) == 1 and line.text[-1:].isdigit() and line.gaps[0] >= len(line.runs) - 3:
            return widths[0] > 4 * line.size
        left, right = self._column[line]
        justified = even and right - line.right < line.size and right - left > 0.7 * self._width > 0
        return len(widths) > 1 and not justified

    def _indent(self, line: Line) -> float:
        return line.left - self._column[line][0]

    def _is_full(self, line: Line, following: Line, finished: bool) -> bool:
        """Whether the next word would not have fitted, so that the break is not the author's own."""
        left, right = self._column[line]
        letter = (following.right - following.left) / len(following.text)
        needed = (len(following.text.split()[0]) + 1) * letter
        wide = right - left > max(12 * line.size, 0.7 * self._width)
        return wide and right - line.right < needed + line.size * (0.5 if finished else 2)


def _columns(lines: Sequence[Line]) -> Iterator[tuple[Line, tuple[float, float]]]:
    """Each line with the edges of its column, as the lines above and below it show them."""
    for at, line in enumerate(lines):
        near = [
            other
            for other in lines[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
            if other is line or (other.left < line.right and line.left < other.right and other.angle == line.angle)
        ]
        # A title or a table across two columns is not their edge.
        widths = sorted(other.right - other.left for other in near)
        widest = 1.6 * max(widths[len(widths) * 2 // 3], line.right - line.left)
        near = [other for other in near if other.right - other.left <= widest] or near
        yield line, (min(other.left for other in near), max(other.right for other in near))
