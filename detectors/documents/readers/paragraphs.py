"""Readers list a file's paragraphs; this joins them into one text and notes where everything lies."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from detectors.documents import limits
from detectors.documents.model import Block, BlockKind, Extraction, Flag
from detectors.documents.readers.visibility import Hiding
from detectors.documents.structure.looks import LIST_MARKER, has_clause
from detectors.spans import Span

_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffc\ufffe\uffff]")
_STYLE_KINDS = [
    (re.compile(name), kind)
    for name, kind in [
        (r"(toc|contents) \d", BlockKind.CONTENTS),
        (r"heading ?\d|title|заголовок ?\d", BlockKind.HEADING),
        (r"(intense |block ?)?quot(e|ations?)|block text|цитата( \d)?", BlockKind.BLOCK_QUOTE),
        (r"(source )?code|listing|(html )?preformatted( text)?|код|листинг", BlockKind.CODE),
        (r"list (bullet|number)( \d)?", BlockKind.LIST_ITEM),
    ]
]
_QUOTE_INDENT_POINTS = 25
_SHORTEST_INDENTED_QUOTE = 120
_MOST_INDENTED_IN_A_ROW = 3
_LONGEST_CELL = 200
_SAME_HIDING_PLACE = 80
_EXCERPT = 200


class Mark(Enum):
    NOTE = auto()
    NEW_PAGE = auto()


class Hidden(NamedTuple):
    text: str


@dataclass(slots=True)
class Paragraph:
    kind: BlockKind = BlockKind.PROSE
    pieces: list[str | Hidden | Mark] = field(default_factory=list)
    indent: float = 0
    """In points, where all lines are indented alike."""

    def add(self, text: str, hiding: Hiding | None = None) -> None:
        if hiding is None:
            self.pieces.append(text)
            return
        self.pieces.append(Hidden(text))
        last = next((piece for piece in reversed(self.pieces[-4:]) if isinstance(piece, str)), " ")
        if hiding is Hiding.TAKES_ROOM and text and not last[-1:].isspace():
            self.pieces.append(" ")

    @property
    def text(self) -> str:
        return "".join(piece for piece in self.pieces if isinstance(piece, str))


def kind_of_style(name: str) -> BlockKind | None:
    return next((kind for pattern, kind in _STYLE_KINDS if pattern.fullmatch(name.lower())), None)


def as_notes(paragraphs: list[Paragraph]) -> list[Paragraph]:
    for paragraph in paragraphs:
        paragraph.kind = BlockKind.FOOTNOTE
    return paragraphs


def table_row(cells: Sequence[Paragraph]) -> list[Paragraph]:
    """One block for a row of data. A table that only lays out paragraphs keeps them."""
    texts = [cell.text for cell in cells]
    if any(len(text) > _LONGEST_CELL and has_clause(text) for text in texts):
        return list(cells)
    row = Paragraph(BlockKind.TABLE)
    for cell, text in zip(cells, texts, strict=True):
        row.pieces += cell.pieces
        if text.strip():
            row.pieces.append("\t")
    return [row]


def assemble(paragraphs: Iterable[Paragraph], paged: bool = False) -> Extraction:
    """With `paged`, the paragraphs hold a mark at the start of every page but the first."""
    parts: list[str] = []
    blocks: list[Block] = []
    indents: list[float] = []
    events: list[tuple[int, Hidden | Mark]] = []
    length = 0
    for paragraph in paragraphs:
        text, own_events = _flatten(paragraph)
        start = length + 2 if length else 0
        events += [(start + at if text or event is Mark.NEW_PAGE else length, event) for at, event in own_events]
        if text:
            parts.append(text)
            length = start + len(text)
            blocks.append(Block(Span(start, length), paragraph.kind))
            indents.append(paragraph.indent)
            limits.check_characters(length)
    text = "\n\n".join(parts)
    page_starts = [0, *(min(at, length) for at, event in events if event is Mark.NEW_PAGE)] if paged else []
    limits.check_pages(len(page_starts))
    marks = [Span(at - 1, at) for at, event in events if event is Mark.NOTE and at > 0]
    hidden = [(at, event.text) for at, event in events if isinstance(event, Hidden)]
    return Extraction(text, _with_quotes(text, blocks, indents), page_starts, _hidden_flags(hidden, length), marks)


def _flatten(paragraph: Paragraph) -> tuple[str, list[tuple[int, Hidden | Mark]]]:
    parts: list[str] = []
    events: list[tuple[int, Hidden | Mark]] = []
    length = 0
    for is_text, pieces in groupby(paragraph.pieces, key=lambda piece: isinstance(piece, str)):
        if is_text:
            text = "".join(piece for piece in pieces if isinstance(piece, str))
            if _NOT_TEXT.search(text):  # some formats give the two halves of a character above U+FFFF apart
                text = _NOT_TEXT.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
            parts.append(text if length else text.lstrip())
            length += len(parts[-1])
        else:
            events += [(length, piece) for piece in pieces if not isinstance(piece, str)]
    text = "".join(parts).rstrip()
    return text, [(min(at, len(text)), event) for at, event in events]


def _hidden_flags(hidden: Sequence[tuple[int, str]], length: int) -> list[Flag]:
    places: list[tuple[int, int, str]] = []
    for at, text in hidden:
        if places and at - places[-1][1] <= _SAME_HIDING_PLACE:
            start, _, excerpt = places.pop()
            places.append((start, at, (excerpt + text)[:_EXCERPT]))
        elif text.strip():
            places.append((at, at, text[:_EXCERPT]))
    # Each flag covers a character to each side, so that there is something to highlight.
    return [
        Flag("hidden_text", max(0, start - 1), min(length, end + 1), detail=" ".join(_NOT_TEXT.sub("", text).split()))
        for start, end, text in places
        if text.strip(" \t\n._\u00a0\u200b")  # white dots and rules are how people push a line into place
    ]


def _with_quotes(text: str, blocks: list[Block], indents: Sequence[float]) -> list[Block]:
    """A few long paragraphs set in from the margin of the body are block quotes."""
    weights: Counter[int] = Counter()
    for block, indent in zip(blocks, indents, strict=True):
        weights[round(indent)] += block.span.length
    margin = max(weights, key=weights.__getitem__, default=0)
    for set_in, group in groupby(range(len(blocks)), key=lambda at: indents[at] >= margin + _QUOTE_INDENT_POINTS):
        run = list(group)
        if set_in and len(run) <= _MOST_INDENTED_IN_A_ROW:
            for at in run:
                span = blocks[at].span
                plain = blocks[at].kind is BlockKind.PROSE and not LIST_MARKER.match(text, span.start)
                if plain and span.length >= _SHORTEST_INDENTED_QUOTE and has_clause(text[span.start : span.end]):
                    blocks[at] = Block(span, BlockKind.BLOCK_QUOTE)
    return blocks
