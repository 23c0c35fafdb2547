"""Sentences as bags of weighted terms, and how much of one bag another covers, in any two languages."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detectors.inference.arrays import Floats
from detectors.language.data import LANGUAGES
from detectors.language.lexicon import DIMENSIONS, lexicon
from detectors.language.terms import romanised, sound

# Cosines of word vectors: below the first two words are unrelated, above the second they translate each other.
UNRELATED, SYNONYMOUS = 0.2, 0.7
# Within a language, words of one kind are nearer than that: flute and oboe are no sign of copying.
IN_ONE_LANGUAGE = 0.45, 0.9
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


def topic_weights(sentences: Iterable[Sequence[str]]) -> dict[str, float]:
    """The most that each of a work's recurring terms may weigh. All who write on a subject use its words."""
    counts = Counter(chain.from_iterable(sentences))
    size = 2 * counts.total() + 2000
    return {key: max(1, math.log(size / (count - 2)) - 2.5) for key, count in counts.items() if count > 2}


@dataclass(frozen=True, slots=True)
class Bags:
    """The terms of several sentences, one after another. None is empty."""

    language: str
    vectors: Floats
    weights: Floats
    discounts: Floats
    """What is left of each weight, given the subject of the work."""
    spellings: NDArray[np.float64]
    sounds: NDArray[np.float64]
    starts: NDArray[np.intp]


def bags(
    sentences: Iterable[Sequence[str]],
    language: str,
    extra: Mapping[str, Floats] | None = None,
    topic: Mapping[str, float] | None = None,
) -> Bags:
    """`extra` holds vectors for terms that the dictionary lacks, and `topic` comes from `topic_weights`."""
    groups = [list(dict.fromkeys(keys)) or [""] for keys in sentences]
    keys = list(chain.from_iterable(groups))
    described = chain.from_iterable(map(describe, keys, repeat(language)))
    ranks, weights, spellings, sounds = np.fromiter(described, np.float64).reshape(-1, 4).T
    if language in LANGUAGES:
        vectors = lexicon(language).vectors[ranks.astype(np.intp)]
        unknown = np.flatnonzero(ranks < 0)
        vectors[unknown] = 0
        for at in unknown.tolist() if extra else ():
            vectors[at] = extra.get(keys[at], 0) if extra else 0
    else:
        vectors = np.zeros((len(keys), DIMENSIONS), np.float32)
    capped = np.minimum(weights, [topic.get(key, math.inf) for key in keys]) if topic else weights
    starts = np.fromiter(accumulate(map(len, groups[:-1]), initial=0), np.intp)
    discounts = (capped / weights).astype(np.float32)
    return Bags(language, vectors, capped.astype(np.float32), discounts, spellings, sounds, starts)


class Overlap(NamedTuple):
    ours: float
    """The share of our weight that their sentence has words for."""
    theirs: float
    weight: float
    """The weight of the lighter side."""
    order: float
    """The share of neighbouring terms that are neighbours on both sides."""

    @property
    def mutual(self) -> float:
        return 2 * self.ours * self.theirs / (self.ours + self.theirs + 1e-9)


def overlaps(bag: Bags, others: Bags) -> list[Overlap]:
    """Compare the one sentence of `bag` with each sentence of `others`."""
    lowest, highest = (UNRELATED, SYNONYMOUS) if bag.language != others.language else IN_ONE_LANGUAGE
    similar = bag.vectors @ others.vectors.T
    similar -= lowest
    similar /= highest - lowest
    alike = (bag.sounds[:, None] == others.sounds) & (others.sounds > 0)
    np.maximum(np.minimum(similar, 1), alike * np.float32(SOUND_SIMILARITY), out=similar)
    similar[bag.spellings[:, None] == others.spellings] = 1

    best = similar.max(axis=0)
    their_weights = others.weights * (1 - best * (1 - bag.discounts[similar.argmax(axis=0)]))
    total, totals = bag.weights.sum(), np.add.reduceat(their_weights, others.starts)
    ours = bag.weights @ np.maximum.reduceat(similar, others.starts, axis=1) / total
    theirs = np.add.reduceat(their_weights * best, others.starts) / totals
    follows = np.zeros_like(similar)
    np.multiply(similar[:-1, :-1], similar[1:, 1:], out=follows[1:, 1:])
    follows[:, others.starts] = 0
    order = np.maximum.reduceat(follows, others.starts, axis=1).sum(axis=0) / (len(similar) + 1)
    return list(map(Overlap, ours.tolist(), theirs.tolist(), np.minimum(total, totals).tolist(), order.tolist()))
