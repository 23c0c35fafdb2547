"""Cuts a run of scored sentences into fragments: at sections, where the score changes, and then evenly."""

from collections.abc import Iterable
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray

FEWEST_WORDS = 100
MOST_WORDS = 450
# Looking back no further than this keeps the search linear in the length of the work.
LONGEST_STRETCH = 2000
# What a cut must take off the word-weighted squared deviation of the scores.
CUT_PENALTY = 30.0


def cut(scores: NDArray[np.float64], words: NDArray[np.int64], breaks: Iterable[int] = ()) -> list[range]:
    """Ranges of sentences that cover all. `breaks` are kept unless they would leave too short a fragment."""
    before = np.concatenate([[0], np.cumsum(words)])
    totals = np.concatenate([[0.0], np.cumsum(scores * words)])
    edges = [0, len(words)]
    edges = _with_cuts(edges, breaks, before)
    changes = [a + at for a, b in pairwise(edges) for at in _changes(before[a : b + 1], totals[a : b + 1])]
    edges = sorted({*edges, *changes})
    return [
        range(start, end)
        for a, b in pairwise(edges)
        for start, end in pairwise(_with_cuts([a, b], _even_cuts(before, a, b), before))
    ]


def _with_cuts(ends: list[int], cuts: Iterable[int], before: NDArray[np.int64]) -> list[int]:
    edges, last = ends[:1], ends[1]
    for at in sorted(cuts):
        if min(before[at] - before[edges[-1]], before[last] - before[at]) >= FEWEST_WORDS:
            edges.append(at)
    return [*edges, last]


def _changes(before: NDArray[np.int64], totals: NDArray[np.float64]) -> list[int]:
    """The least-squares partition into stretches of constant score, by dynamic programming."""
    gain = np.full(len(before), -np.inf)
    gain[0] = 0.0
    previous = np.zeros(len(before), int)
    latest = np.searchsorted(before, before - FEWEST_WORDS, side="right")
    earliest = np.searchsorted(before, before - LONGEST_STRETCH)
    for end in range(1, len(before)):
        # The start of the run is always on offer, so that one enormous sentence cannot leave a gap.
        starts = np.concatenate([[0], np.arange(earliest[end], latest[end])])
        if latest[end]:
            options = gain[starts] + (totals[end] - totals[starts]) ** 2 / (before[end] - before[starts])
            gain[end], previous[end] = options.max() - CUT_PENALTY, starts[options.argmax()]
    cuts, at = [], int(previous[-1])
    while at:
        cuts.append(at)
        at = int(previous[at])
    return cuts


def _even_cuts(before: NDArray[np.int64], start: int, end: int) -> list[int]:
    marks = np.linspace(before[start], before[end], ceil((before[end] - before[start]) / MOST_WORDS) + 1)
    return [int(at) for at in np.searchsorted(before, marks[1:-1])]
