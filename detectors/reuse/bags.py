"""Sentences as bags of weighted terms, and how much of one bag another covers, in any two languages."""

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detectors.inference.arrays import Floats
from detectors.language.data import LANGUAGES
from detectors.language.lexicon import DIMENSIONS, lexicon
from detectors.language.terms import romanised, sound

# Cosines of word vectors: below the first two words are unrelated, above the second they translate each other.
UNRELATED, SYNONYMOUS = 0.2, 0.7
# Names and learned words sound alike across languages. Everyday words that do so are mostly a coincidence.
EVERYDAY_RANK = 1500
SOUND_SIMILARITY = 0.8
UNKNOWN_RANK = 20_000


class Term(NamedTuple):
    rank: int
    """Its number in the lexicon, or -1."""
    weight: float
    spelling: int
    sound: int


@lru_cache(maxsize=200_000)
def describe(key: str, language: str) -> Term:
    if not key:
        return Term(-1, 1e-3, 0, 0)
    rank = lexicon(language).ranks.get(key, -1) if language in LANGUAGES else -1
    rarity = rank if rank >= 0 else 30 ** min(len(key), 2.5) if key.isdigit() else UNKNOWN_RANK
    consonants = sound(key) if rarity > EVERYDAY_RANK else ""
    spelling = romanised(key) if rarity > EVERYDAY_RANK and key.isalpha() else ""
    # The weight is the word's surprisal by Zipf's law, so it does not depend on what the collections hold.
    return Term(rank, math.log(rarity + 10) - 1.5, _code(spelling or key), _code(consonants))


def _code(text: str) -> int:
    return zlib.crc32(text.encode())


@dataclass(frozen=True, slots=True)
class Bags:
    """The terms of several sentences, one after another. None is empty."""

    vectors: Floats
    weights: Floats
    spellings: NDArray[np.float64]
    sounds: NDArray[np.float64]
    starts: NDArray[np.intp]


def bags(sentences: Iterable[Sequence[str]], language: str, extra: dict[str, Floats] | None = None) -> Bags:
    """`extra` holds vectors for terms that the dictionary lacks."""
    groups = [list(dict.fromkeys(keys)) or [""] for keys in sentences]
    keys = [key for group in groups for key in group]
    described = chain.from_iterable(map(describe, keys, repeat(language)))
    ranks, weights, spellings, sounds = np.fromiter(described, np.float64).reshape(-1, 4).T
    if language in LANGUAGES:
        vectors = lexicon(language).vectors[ranks.astype(np.intp)]
        for at in np.flatnonzero(ranks < 0).tolist():
            vectors[at] = extra.get(keys[at], 0) if extra else 0
    else:
        vectors = np.zeros((len(keys), DIMENSIONS), np.float32)
    starts = np.cumsum([0, *map(len, groups[:-1])])
    return Bags(vectors, weights.astype(np.float32), spellings, sounds, starts)


class Overlap(NamedTuple):
    """The share of each side's weight that the other side has words for, and the weight of the lighter side."""

    ours: float
    theirs: float
    weight: float

    @property
    def mutual(self) -> float:
        return 2 * self.ours * self.theirs / (self.ours + self.theirs + 1e-9)


def overlaps(bag: Bags, others: Bags) -> list[Overlap]:
    """Compare all the terms of `bag`, as one sentence, with each sentence of `others`."""
    similar = (bag.vectors @ others.vectors.T - UNRELATED) / (SYNONYMOUS - UNRELATED)
    similar.clip(0, 1, out=similar)
    alike = (bag.sounds[:, None] == others.sounds) & (others.sounds > 0)
    similar[alike] = np.maximum(similar[alike], SOUND_SIMILARITY)
    similar[bag.spellings[:, None] == others.spellings] = 1
    ours = bag.weights @ np.maximum.reduceat(similar, others.starts, axis=1)
    theirs = np.add.reduceat(others.weights * similar.max(axis=0), others.starts)
    total, totals = bag.weights.sum(), np.add.reduceat(others.weights, others.starts)
    shares = (ours / total).tolist(), (theirs / totals).tolist(), np.minimum(total, totals).tolist()
    return list(map(Overlap, *shares))
