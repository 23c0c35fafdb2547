"""Cuts plain text and Markdown into blocks, whether it is hard-wrapped or has one paragraph a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from detectors.documents.model import Block, BlockKind
from detectors.documents.structure import looks
from detectors.documents.structure.bibliography import starts_entry
from detectors.documents.structure.front_matter import is_contents_line
from detectors.documents.structure.titles import standard_title
from detectors.spans import Span

_MARKS = re.compile(
    r"(?P<fence>```|~~~)|(?P<heading>#{1,6}[ \t]+)(?=\S)|(?P<rule>(?:[-=*_] ?){3,}$)|(?P<block_quote>(?:> ?)+)(?!>)"
    r"|(?P<footnote>\[\^[^\]\s]{1,30}\]:[ \t]*)|(?P<table>(?=\|.*\|$))"
)
_CELL_GAP = re.compile(r"\S(?:\t+| {3,})(?=\S)")
_QUOTE_INDENT = 4


class _Line(NamedTuple):
    start: int
    text: str
    indent: int
    after_blank: bool
    mark: str | None
    mark_length: int

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def reach(self, following: "_Line") -> int:
        """How wide the line would be with the first word of the next."""
        return self.width + 1 + len(following.text[:100].split(maxsplit=1)[0])


class _Wrapping(NamedTuple):
    width: int
    least_reach: float

    def broke(self, line: _Line, following: _Line, finished: bool) -> bool:
        """Had the next word fitted on the line, the break would be the author's own."""
        needed = max(self.least_reach, 0.97 * self.width) if finished else self.least_reach
        return line.reach(following) >= needed and max(line.width, following.width) < 1.4 * self.width


def find_blocks(text: str) -> list[Block]:
    lines = list(_lines(text))
    wrapping = _wrapping(lines)
    margin = sorted(line.indent for line in lines)[len(lines) // 3] if lines else 0
    blocks: list[Block] = []
    at = 0
    while at < len(lines):
        first, end = lines[at], at + 1
        if first.mark == "fence":
            closing = next((n for n in range(end, len(lines)) if lines[n].mark == "fence"), None)
            if closing is not None:
                blocks.append(Block(Span(first.start, lines[closing].end), BlockKind.CODE))
                at = closing + 1
                continue
        while end < len(lines) and _continues(first, lines[end - 1], lines[end], wrapping):
            end += 1
        span = Span(first.start + first.mark_length, lines[end - 1].end)
        if first.mark != "rule" and span.length > 0:
            below = lines[end] if end < len(lines) else None
            blocks.append(Block(span, _kind(lines[at:end], below, margin)))
        at = end
    return blocks


def mend_blocks(text: str, blocks: Sequence[Block]) -> list[Block]:
    """Corrects a format's paragraphs where the author ended them with line breaks, or ended every line with one."""
    mended: list[Block] = []
    for block in blocks:
        start, end = block.span
        if block.kind is not BlockKind.PROSE:
            mended.append(block)
        elif text.find("\n", start, end) >= 0:
            parts = find_blocks(text[start:end])
            mended += [Block(Span(start + part.span.start, start + part.span.end), part.kind) for part in parts]
        elif mended and _runs_on(text, mended[-1], start):
            mended[-1] = Block(Span(mended[-1].span.start, end), BlockKind.PROSE)
        else:
            mended.append(block)
    return mended


def _runs_on(text: str, block: Block, following: int) -> bool:
    if block.kind is not BlockKind.PROSE or block.span.length < 40 or not text[following].islower():
        return False
    if looks.CAPTION.match(text, block.span.start):
        return False
    ending = text[block.span.end - 40 : block.span.end]
    return not looks.ends_sentence(ending) and not looks.LIST_MARKER.match(text, following)


def _lines(text: str) -> Iterator[_Line]:
    start, after_blank = 0, False
    for raw in text.splitlines(keepends=True):
        if content := raw.strip():
            lead = len(raw) - len(raw.lstrip())
            mark = _MARKS.match(content)
            name, length = (mark.lastgroup, mark.end()) if mark else (None, 0)
            if (
                not name
                and len(content) < 300
                and len(_CELL_GAP.findall(content)) > 1
                and not looks.has_clause(content)
            ):
                name = "table" if "\t" in content or not looks.ends_sentence(content) else None
            yield _Line(start + lead, content, len(raw[:lead].expandtabs(4)), after_blank, name, length)
        after_blank = not content
        start += len(raw)


def _wrapping(lines: Sequence[_Line]) -> _Wrapping | None:
    """What the lines that stop in mid-sentence show, if there are such."""
    broken = [
        (line, following)
        for line, following in pairwise(lines)
        if 25 <= line.width <= 250 and not looks.ends_sentence(line.text)
    ]
    sure = [pair for pair in broken if pair[1].text[0].islower()]
    sure = sure or [(a, b) for a, b in broken if a.width > 60 and b.width <= a.width + 15 and not b.after_blank]
    if not sure:
        return None
    width = sorted(line.width for line, _ in sure)[len(sure) * 3 // 4]
    reaches = sorted(line.reach(following) for line, following in sure)
    # An editor wraps at an exact column; text copied from a typeset page has lines of uneven length.
    exact = len(sure) >= 5 and reaches[len(sure) // 10] > width
    return _Wrapping(width, width if exact else 0.8 * width)


def _continues(first: _Line, line: _Line, following: _Line, wrapping: _Wrapping | None) -> bool:
    if "block_quote" in (first.mark, following.mark):
        inside = first.mark == following.mark and not following.after_blank
        return inside and all(len(each.text) > each.mark_length for each in (line, following))
    if following.mark or first.mark not in (None, "footnote"):
        return False
    finished = looks.ends_sentence(line.text)
    full = wrapping is not None and wrapping.broke(line, following, finished)
    if following.after_blank:
        return full and not finished and following.text[0].islower()
    if looks.LIST_MARKER.match(following.text):
        in_list = looks.LIST_MARKER.match(first.text) and following.indent <= first.indent
        dash = following.text[0] in "–—"
        return full and (not finished or dash) and not (in_list and (dash or not first.text.startswith(("–", "—"))))
    if looks.is_code_line(following.text) or (line is first and looks.is_code_line(line.text)):
        return looks.is_code_line(first.text) or (full and not finished)
    if is_contents_line(line.text) or (line is first and not full and standard_title(line.text)):
        return False
    if following.text[0].islower():
        return full or not finished or looks.is_code_line(first.text)
    if not full:
        return line.text.endswith((",", "-"))
    if starts_entry(first.text) and starts_entry(following.text) and not line.text.endswith((",", "&")):
        return following.indent > first.indent
    indented_like_first = first.indent == following.indent > line.indent
    return not (finished and (indented_like_first or standard_title(following.text)))


def _kind(lines: Sequence[_Line], below: _Line | None, margin: int) -> BlockKind:
    first = lines[0]
    if first.mark and first.mark != "fence":
        return BlockKind(first.mark)
    if below and below.mark == "rule" and not below.after_blank and below.text[0] in "=-" and len(lines) == 1:
        return BlockKind.HEADING
    indented = len(lines) > 1 and all(line.indent == first.indent >= margin + _QUOTE_INDENT for line in lines)
    if indented and not looks.LIST_MARKER.match(first.text) and looks.has_clause(f"{first.text} {lines[1].text}"):
        return BlockKind.BLOCK_QUOTE
    return BlockKind.PROSE
