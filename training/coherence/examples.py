"""Training pairs: true against shuffled neighbours, and the paper's pairs labelled by the five rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from math import nan
from random import Random

import numpy as np
from numpy.typing import NDArray

from detectors.coherence.cues import cues
from detectors.coherence.head import alignment, directions
from detectors.coherence.links import ties
from detectors.coherence.words import Words, words_of
from detectors.inference.arrays import Floats
from training.coherence.texts import Passage
from training.pairs import Pair

PAPER_PAIRS = 13_002
_SHUFFLED_FOR_EACH_TRUE = 5
_GROUP_SENTENCES = 13


@dataclass
class Sentences:
    """Every sentence of the run under one numbering, with its standardised states."""

    passages: list[tuple[Passage, range]] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)
    states: list[NDArray[np.float16]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._directions = lru_cache(maxsize=2000)(lambda at: directions(self.states[at].astype(np.float32)))

    def add(self, passages: list[Passage], states: Sequence[NDArray[np.float16]], mean: Floats, spread: Floats) -> None:
        for passage in passages:
            self.passages.append((passage, range(len(self.words), len(self.words) + len(passage.sentences))))
            self.words += [words_of(sentence, passage.language) for sentence in passage.sentences]
        self.states += [((one - mean) / spread).astype(np.float16) for one in states]

    def pair(self, first: int, second: int, follows: float = nan, linked: float = nan, weight: float = 1) -> Pair:
        aligned = alignment(self._directions(first), self._directions(second))
        features = np.concatenate([aligned, cues(self.words[first], self.words[second])], dtype=np.float16)
        return Pair(first, second, (follows, linked, weight), features)


def neighbour_groups(sentences: Sentences, passages: Sequence[range], rng: Random) -> Iterator[list[Pair]]:
    """Shuffled pairs weigh as much in all as true ones, so that a score of one half means no evidence."""
    for passage in passages:
        # A stranger teaches what no shuffle of one text can: that a change of subject is a break.
        stranger = rng.choice(rng.choice([other for other in rng.sample(passages, 2) if other != passage]))
        for part in np.array_split(passage, -(-len(passage) // _GROUP_SENTENCES)):
            members = range(max(passage.start, part[0] - 1), part[-1] + 1)
            true = list(pairwise(members))
            false = [(a, b) for a in members for b in members if b not in (a, a + 1)]
            false = rng.sample(false, min(len(false), _SHUFFLED_FOR_EACH_TRUE * len(true)))
            false += [pair for at in rng.sample(members, 2) for pair in ((at, stranger), (stranger, at))]
            yield [sentences.pair(*pair, follows=1, weight=3) for pair in true] + [
                sentences.pair(*pair, follows=0, weight=3 * len(true) / len(false)) for pair in false
            ]


def paper_groups(sentences: Sentences, passages: Sequence[range], size: int, rng: Random) -> list[list[Pair]]:
    """The paper's data set: neighbours in shuffled texts with exactly one kind of link or none, as many of each.

    There are fewer texts here than the paper had, so each is shuffled several times.
    """
    found: tuple[dict[tuple[int, int], int], ...] = {}, {}
    for _ in range(8):
        for passage in passages:
            for a, b in pairwise(rng.sample(passage, len(passage))):
                kinds = {tie.kind for tie in ties(sentences.words[a], sentences.words[b])}
                if len(kinds) <= 1:
                    found[len(kinds)][a, b] = passage.start
        if 2 * min(map(len, found)) >= size:
            break
    groups: dict[int, list[Pair]] = {}
    for linked, pairs in enumerate(found):
        for pair in sorted(rng.sample(list(pairs), min(size // 2, *map(len, found)))):
            groups.setdefault(pairs[pair], []).append(sentences.pair(*pair, linked=linked, weight=6))
    return list(groups.values())
