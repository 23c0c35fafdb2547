"""Turns fragments' scores into p-values against human text, and p-values into flags."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TAIL_SHARE = 0.05
_QUANTILES = np.linspace(0, 1 - TAIL_SHARE, 20)
# In a fragment of this many words, chance adds as much variance as writers differ by.
CHANCE_WORDS = 150


@dataclass(frozen=True)
class HumanScores:
    """How human fragments score: quantiles for the bulk, and an exponential curve for the top 5%.

    A rank among n samples is never below 1/n, too large to single out one of 200 fragments; the curve has no floor.
    """

    centre: float
    quantiles: list[float]
    tail_scale: float

    @classmethod
    def fit(cls, scores: Floats, words: Floats) -> Self:
        centre = float(np.median(scores))
        standard = _standardised(scores, words, centre)
        quantiles = np.quantile(standard, _QUANTILES)
        excess = standard[standard >= quantiles[-1]] - quantiles[-1]
        # One standard error is added, so that a small sample errs towards fewer flags.
        scale = float(excess.mean() * (1 + len(excess) ** -0.5))
        return cls(centre, quantiles.tolist(), max(scale, 1e-3))

    def p_values(self, scores: Floats, words: Floats) -> Floats:
        standard = _standardised(scores, words, self.centre)
        excess = np.maximum(standard - self.quantiles[-1], 0)
        p_values: Floats = (1 - np.interp(standard, self.quantiles, _QUANTILES)) * np.exp(-excess / self.tail_scale)
        return p_values


def _standardised(scores: Floats, words: Floats, centre: float) -> Floats:
    """Short fragments scatter more, so they must stand out further."""
    return (scores - centre) / np.sqrt(1 + CHANCE_WORDS / words)


def adjusted(p_values: Floats) -> Floats:
    """For each fragment, the lowest level at which the Benjamini-Hochberg procedure flags it."""
    order = np.argsort(p_values)
    stepped = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    levels = np.empty(len(order))
    levels[order] = np.minimum.accumulate(stepped[::-1])[::-1]
    return levels
