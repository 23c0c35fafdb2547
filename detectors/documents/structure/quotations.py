"""Finds text in quotation marks. A mark that is never closed quotes nothing."""

import re
from collections.abc import Iterator, Sequence

from detectors.documents.model import Block, BlockKind
from detectors.spans import Span, union

_CLOSERS = {
    "«": ("»",),
    "»": ("«", "»"),
    "„": ("“", "”", '"'),
    "“": ("”", '"', "“"),
    "”": ("”",),
    '"': ('"', "”", "“"),
    "‹": ("›",),
    "›": ("‹",),
    "‚": ("‘", "’"),
    "‘": ("’",),
    "'": ("'",),
    "<<": (">>",),  # guillemets as typed on Armenian keyboards
    "``": ("''", '"'),
}
_SINGLE = frozenset("‘’'‚")
_MARK = re.compile(r"<<|>>|``|''|[«»„“”\"‹›‚‘’']")
_LONGEST = 3000
_LONGEST_SINGLE = 600
_MOST_BLOCKS = 4
_MOST_OPEN = 4


def find_quotations(text: str, blocks: Sequence[Block]) -> list[Span]:
    found = [block.span for block in blocks if block.kind is BlockKind.BLOCK_QUOTE]
    return union([*found, *_marked(text, blocks)])


def _marked(text: str, blocks: Sequence[Block]) -> Iterator[Span]:
    opened: list[tuple[str, int, int]] = []  # mark, place, block
    for number, block in enumerate(blocks):
        span = block.span
        if block.kind in (BlockKind.CODE, BlockKind.FORMULA, BlockKind.HEADING):
            opened = []
            continue
        opened = [each for each in opened if each[0] not in _SINGLE and number - each[2] < _MOST_BLOCKS]
        for found in _MARK.finditer(text, *span):
            mark, start, end = found[0], found.start(), found.end()
            before = text[start - 1] if start > span.start else " "
            after = text[end] if end < span.end else " "
            if before.isalnum() and after.isalnum() and mark in _SINGLE:
                continue  # an apostrophe
            opens = (before.isspace() or before in "([{«„“:՝—–-*_") and not after.isspace() and after not in ",;:)"
            at = next((n for n in reversed(range(len(opened))) if mark in _CLOSERS[opened[n][0]]), None)
            # French sets its guillemets off with spaces, so their side says nothing.
            spaced_guillemet = mark in ("»", "›", ">>") and not after.isalnum()
            if at is not None and ((not opens and not before.isspace()) or spaced_guillemet or _ends(before, after)):
                first, first_start, first_block = opened[at]
                del opened[at:]
                # A quotation of several paragraphs ends with one of them.
                fits = first_block == number or span.end - end < 60
                if fits and end - first_start <= (_LONGEST_SINGLE if first in _SINGLE else _LONGEST):
                    yield Span(first_start, end)
            elif mark in _CLOSERS and (opens or mark in ("«", "„", "‹")):
                if opened and opened[-1][0] == mark and start == span.start and mark in ("“", '"'):
                    continue  # English repeats the mark at each paragraph of a long quotation
                if opened and opened[-1][0] == mark and mark in ('"', "'", "‘"):
                    opened.pop()
                opened = [*opened[-_MOST_OPEN:], (mark, start, number)]


def _ends(before: str, after: str) -> bool:
    return before in "—–-*_" and not after.isalnum()
