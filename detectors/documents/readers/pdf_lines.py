"""Runs of text become lines, in reading order, without running headers and with footnotes set apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median

from detectors.documents.readers.paragraphs import Mark, Paragraph
from detectors.documents.readers.pdf_glyphs import Run
from detectors.documents.readers.visibility import Hiding

_WIDE_GAP = 1.5
_LEAST_COLUMN_LINES = 4
_NOTE_LABEL = re.compile(r"\s*(\d{1,3}|[*†‡]{1,3})")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:(?:page|seite|página|стр\.?|страница|էջ) )?(?:#|[ivx]{1,5})(?: ?\w{0,3}/? ?#)?[-–— ]*"
)
_DIGITS = re.compile(r"\d+")
_LEAST_HIDDEN_SMALL_PRINT = 40


class Line:
    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        seen = [run for run in runs if run.hiding is None] or runs
        main = max(seen, key=lambda run: len(run.text))
        self.baseline, self.size, self.angle = main.baseline, main.size, main.angle
        self.left, self.right = min(run.left for run in runs), max(run.right for run in runs)
        self.bold = all(run.bold for run in seen)
        self.monospaced = all(run.monospaced for run in seen)
        self.text = "".join(run.text for run in runs if run.hiding is None).strip()
        self.gaps = [n + 1 for n, (a, b) in enumerate(pairwise(runs)) if b.left - a.right > _WIDE_GAP * self.size]

    def is_raised(self, run: Run) -> bool:
        return run.size < 0.85 * self.size and self.baseline - run.baseline > 0.15 * self.size

    def write(self, paragraph: Paragraph, note_labels: set[str], cells: bool) -> None:
        for n, run in enumerate(self.runs):
            text = run.text if n else run.text.lstrip()
            if self.is_raised(run) and text.strip() in note_labels:
                paragraph.pieces.append(Mark.NOTE)
            elif self.is_raised(run) and text.strip().isdecimal():
                paragraph.add(text.strip().translate(_RAISED), run.hiding)
            else:
                paragraph.add("\t" + text.lstrip() if cells and n in self.gaps else text, run.hiding)


@dataclass(slots=True)
class Page:
    lines: list[Line]
    notes: list[list[Line]] = field(default_factory=list)
    note_labels: set[str] = field(default_factory=set)


def page_of(runs: Sequence[Run]) -> Page:
    lines: list[list[Run]] = []
    for run in runs:
        last = lines[-1][-1] if lines else None
        size = max(run.size, last.size) if last else 0
        same = last and last.angle == run.angle and abs(last.baseline - run.baseline) < 0.6 * size
        if last and same and run.left > last.left - 2 * size:
            lines[-1][-1:] = _joined(last, run)
        else:
            lines.append([run])
    return Page(list(_in_columns([Line(line) for line in lines if not _is_figure_label(line)])))


def _joined(first: Run, second: Run) -> list[Run]:
    """Some programs draw every letter on its own; a long file would not fit in memory that way."""
    alike = (first.size, first.bold, first.monospaced, first.hiding) == (
        second.size,
        second.bold,
        second.monospaced,
        second.hiding,
    )
    if alike and abs(first.baseline - second.baseline) < 0.1 and -first.size < second.left - first.right < first.size:
        return [first._replace(text=first.text + second.text, right=second.right)]
    return [first, second]


def _is_figure_label(line: Sequence[Run]) -> bool:
    """Shrunken charts have tiny labels, which are unreadable but hide nothing."""
    tiny = all(run.hiding is Hiding.TAKES_NO_ROOM for run in line)
    return tiny and sum(len(run.text) for run in line) < _LEAST_HIDDEN_SMALL_PRINT


def _in_columns(lines: Sequence[Line]) -> Iterator[Line]:
    """Most files draw one column after the other. Those that draw line by line across both are put in order."""
    for across, group in groupby(lines, key=lambda line: len(line.gaps) == 1):
        block = list(group)
        if across and len(block) >= _LEAST_COLUMN_LINES:
            left = [Line(line.runs[: line.gaps[0]]) for line in block]
            right = [Line(line.runs[line.gaps[0] :]) for line in block]
            wordy = all(median(len(line.text.split()) for line in side) >= 4 for side in (left, right))
            if wordy and max(line.right for line in left) < min(line.left for line in right):
                block = left + right
        yield from block


def drop_running_lines(pages: Sequence[Page]) -> None:
    """Removes page numbers, and lines that recur at the same height on the edge of several pages."""
    places: defaultdict[str, list[tuple[int, Line]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for line in _edge_lines(page.lines):
            places[_DIGITS.sub("#", line.text)].append((number, line))
    running: set[Line] = set()
    for text, found in places.items():
        heights = Counter(round(line.baseline / 6) for _, line in found)
        for _, line in found:
            alike = sum(heights[round(line.baseline / 6) + step] for step in (-1, 0, 1))
            # "Chapter 2" also opens several pages, but far apart.
            often = alike >= 2 and alike * 3 >= found[-1][0] - found[0][0] + 1
            if often or (_PAGE_NUMBER.fullmatch(text) and len(line.text) != 4):
                running.add(line)
    for page in pages:
        page.lines = [line for line in page.lines if line not in running]


def _edge_lines(lines: Sequence[Line]) -> Iterator[Line]:
    """The top and bottom lines that stand apart from the body."""
    visible = [line for line in lines if line.text]
    if not visible:
        return
    angle = Counter(line.angle for line in visible).most_common(1)[0][0]
    yield from (line for line in visible if line.angle != angle)  # watermarks and stamps
    upright = sorted((line for line in visible if line.angle == angle), key=lambda line: line.baseline)
    steps = [b.baseline - a.baseline for a, b in pairwise(upright)]
    pitch = min(median([step for step in steps if step > 1] or [0]), 2.3 * median(line.size for line in upright))
    for edge, gaps in ((upright, steps), (upright[::-1], steps[::-1])):
        apart = next((n for n, gap in enumerate(gaps[:3]) if gap > 1.3 * pitch), None)
        if apart is not None:
            yield from edge[: apart + 1]
        elif len(edge) > 1 and edge[0].text.isdecimal():
            yield edge[0]


def set_notes_apart(page: Page) -> None:
    """A footnote starts with a label that is raised in a line above it, and is in smaller type or raised too."""
    raised: dict[str, Line] = {}
    body: list[Line] = []
    in_note = False
    for line in page.lines:
        label = _NOTE_LABEL.match(line.text)
        caller = raised.get(label[1]) if label else None
        if label and caller and (line.size < 0.95 * caller.size or line.is_raised(line.runs[0])):
            first = line.runs[0]._replace(text=line.runs[0].text.lstrip().removeprefix(label[1]).lstrip(".)"))
            page.notes.append([Line([first, *line.runs[1:]])])
            page.note_labels.add(label[1])
            in_note = True
            continue
        last = page.notes[-1][-1] if in_note else None
        in_note = bool(last and abs(line.size - last.size) < 0.4 and 0 < line.baseline - last.baseline < 2 * line.size)
        (page.notes[-1] if in_note else body).append(line)
        raised |= {run.text.strip(): line for run in line.runs[1:] if line.is_raised(run)}
    page.lines = body
