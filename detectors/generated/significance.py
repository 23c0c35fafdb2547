"""Turns fragments' scores into p-values against human text, and p-values into flags."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TAIL_SHARE = 0.05
_QUANTILES = np.linspace(0, 1 - TAIL_SHARE, 20)
_SHORTNESS_CHOICES = (0, 25, 50, 100, 200, 400)


@dataclass(frozen=True)
class HumanScores:
    """How human fragments score: quantiles for the bulk, and an exponential curve for the top 5%.

    A rank among n samples is never below 1/n, too large to single out one of 200 fragments; the curve has no floor.
    A score is first centred and divided by sqrt(1 + shortness / words), since short fragments scatter more.
    """

    centre: float
    shortness: float
    quantiles: list[float]
    tail_scale: float

    @classmethod
    def fit(cls, scores: Floats, words: Floats) -> Self:
        centre = float(np.median(scores))
        above = scores >= centre

        def half_normal_loss(shortness: int) -> float:
            variance = 1 + shortness / words[above]
            return float(np.log(np.mean((scores[above] - centre) ** 2 / variance) + 1e-9) + np.log(variance).mean())

        shortness = min(_SHORTNESS_CHOICES, key=half_normal_loss)
        standard = (scores - centre) / np.sqrt(1 + shortness / words)
        quantiles = np.quantile(standard, _QUANTILES)
        excess = standard[standard >= quantiles[-1]] - quantiles[-1]
        # One standard error is added, so that a small sample errs towards fewer flags.
        scale = float(excess.mean() * (1 + len(excess) ** -0.5))
        return cls(centre, shortness, quantiles.tolist(), max(scale, 1e-3))

    def p_values(self, scores: Floats, words: Floats) -> Floats:
        standard = (scores - self.centre) / np.sqrt(1 + self.shortness / words)
        excess = np.maximum(standard - self.quantiles[-1], 0)
        p_values: Floats = (1 - np.interp(standard, self.quantiles, _QUANTILES)) * np.exp(-excess / self.tail_scale)
        return p_values


def adjusted(p_values: Floats) -> Floats:
    """For each fragment, the lowest level at which the Benjamini-Hochberg procedure flags it."""
    order = np.argsort(p_values)
    stepped = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    levels = np.empty(len(order))
    levels[order] = np.minimum.accumulate(stepped[::-1])[::-1]
    return levels
