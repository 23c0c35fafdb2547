"""Half-open ranges of code points, the unit of every finding."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))


def union(spans: Iterable[Span]) -> list[Span]:
    """The same characters as sorted spans that neither overlap nor touch."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        elif span.length > 0:
            merged.append(span)
    return merged


def inside(span: Span, cover: Sequence[Span]) -> list[Span]:
    """The parts of `span` that lie in `cover`, which must be sorted and free of overlaps."""
    parts = []
    for at in range(bisect_right(cover, span.start, key=lambda other: other.end), len(cover)):
        if cover[at].start >= span.end:
            break
        parts.append(Span(max(span.start, cover[at].start), min(span.end, cover[at].end)))
    return parts


def outside(span: Span, cover: Sequence[Span]) -> list[Span]:
    """The parts of `span` that `cover`, sorted and free of overlaps, leaves bare."""
    parts, start = [], span.start
    for covered in [*inside(span, cover), Span(span.end, span.end)]:
        if covered.start > start:
            parts.append(Span(start, covered.start))
        start = covered.end
    return parts
