"""Plagdet (Potthast et al., 2010): character precision and recall averaged over passages, and granularity."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from detectors.spans import Span, inside, union


class Case(NamedTuple):
    work: int
    source: str
    here: Span
    there: Span

    def meets(self, other: "Case") -> bool:
        return self[:2] == other[:2] and self.here.overlap(other.here) > 0 and self.there.overlap(other.there) > 0

    def covered_by(self, others: Sequence["Case"]) -> float:
        met = [other for other in others if self.meets(other)]
        parts = inside(self.here, union(o.here for o in met)) + inside(self.there, union(o.there for o in met))
        return sum(part.length for part in parts) / (self.here.length + self.there.length)


class Score(NamedTuple):
    precision: float
    recall: float
    granularity: float

    @property
    def plagdet(self) -> float:
        f1 = 2 * self.precision * self.recall / (self.precision + self.recall or 1)
        return f1 / math.log2(1 + self.granularity)

    def __str__(self) -> str:
        return f"{self.precision:.3f} | {self.recall:.3f} | {self.granularity:.2f} | {self.plagdet:.3f}"


def score(truth: Sequence[Case], found: Sequence[Case]) -> Score:
    pieces = [count for case in truth if (count := sum(map(case.meets, found)))]
    return Score(
        fmean([case.covered_by(truth) for case in found] or [0]),
        fmean([case.covered_by(found) for case in truth] or [0]),
        fmean(pieces or [1]),
    )
