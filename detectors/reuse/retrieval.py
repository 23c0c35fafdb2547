"""Candidates from the index: sources that share fingerprints, and sentences that share translated terms."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby

import numpy as np

from detectors.inference.arrays import Floats
from detectors.language.data import LANGUAGES
from detectors.language.lexicon import TRANSLATIONS, lexicon
from detectors.language.terms import sound
from detectors.reuse.bags import EVERYDAY_RANK, UNRELATED
from detectors.reuse.fingerprints import Hashes, fingerprints
from detectors.reuse.index.base import Alternative, Clause, Field, Index, Query, Scope

WINDOW_WORDS = 60
HOLDERS_A_WINDOW = 6
# A query takes its rarest words until they occur this often in the index, so its cost stops growing with the index.
POSTINGS_A_QUERY = 60_000
FEWEST_CLAUSES = 3
SHARPNESS = 5.0
SOUND_WEIGHT = 0.7


def copied_sources(index: Index, scope: Scope, spellings: Iterable[Hashes]) -> list[int]:
    """The sources that share fingerprints with a work, those that share most first."""
    marks: set[tuple[int, str]] = set()
    for hashes in spellings:
        positions, tokens = fingerprints(hashes)
        marks.update(zip((positions // WINDOW_WORDS).tolist(), tokens.split(), strict=True))
    ordered = sorted(marks)
    frequencies = index.frequencies("fingerprints", [token for _, token in ordered])
    present = [mark for mark, frequency in zip(ordered, frequencies, strict=True) if frequency]
    groups = [[token for _, token in window] for _, window in groupby(present, key=lambda mark: mark[0])]
    shared: Counter[int] = Counter()
    for holders in index.holders(groups, scope, HOLDERS_A_WINDOW):
        shared.update(holders)
    return [source for source, _ in shared.most_common()]


class Planner:
    """Makes the query that looks for a sentence's words, or their translations, in one language."""

    def __init__(self, index: Index, extra: dict[str, dict[str, Floats]]) -> None:
        """`extra` holds, by language, vectors for the work's terms that the dictionary lacks."""
        self._index = index
        self._frequencies: dict[tuple[Field, str], int] = {}
        # Neither cache holds `self`: a cycle would keep the index's files mapped long after the check.
        self._alternatives = cache(partial(_alternatives, extra))
        self._clause = cache(partial(_clause, self._frequencies))

    def queries(self, sentences: Sequence[tuple[Sequence[str], str]], target: str) -> list[Query]:
        """A query for each sentence, given as its terms and its language."""
        words = {(key, language) for keys, language in sentences for key in keys}
        unseen = {(a.field, a.token) for word in words for a in self._alternatives(*word, target)}
        unseen -= self._frequencies.keys()
        for field in ("terms", "sounds"):
            tokens = [token for own_field, token in unseen if own_field == field]
            counts = self._index.frequencies(field, tokens)
            self._frequencies.update(zip(((field, token) for token in tokens), counts, strict=True))
        return [Query(target, list(self._affordable(keys, language, target))) for keys, language in sentences]

    def _affordable(self, keys: Sequence[str], language: str, target: str) -> Iterator[Clause]:
        spent = 0
        clauses = {self._clause(self._alternatives(key, language, target)) for key in keys}
        priced = sorted(filter(lambda entry: entry[0], clauses))
        for taken, (cost, clause) in enumerate(priced):
            spent += cost
            if spent > POSTINGS_A_QUERY * (1 if taken >= FEWEST_CLAUSES else 3):
                return
            yield clause


def _clause(frequencies: Mapping[tuple[Field, str], int], alternatives: Clause) -> tuple[int, Clause]:
    """Those worth asking for, and their cost."""
    present = [(frequencies[a.field, a.token], a) for a in alternatives]
    # A doubtful translation that is frequent costs much and tells little.
    kept = [(n, a) for n, a in present if n and (a.weight > 0.9 or n < POSTINGS_A_QUERY * a.weight / 10)]
    return sum(n for n, _ in kept), tuple(alternative for _, alternative in kept)


def _alternatives(extra: Mapping[str, Mapping[str, Floats]], key: str, language: str, target: str) -> Clause:
    vector = extra.get(language, {}).get(key)
    if vector is None or language == target or target not in LANGUAGES:
        return _by_dictionary(key, language, target)
    cosines = lexicon(target).vectors @ vector
    nearest = np.argpartition(cosines, -TRANSLATIONS)[-TRANSLATIONS:]
    return (*_translations(nearest.tolist(), cosines[nearest].tolist(), target), *_by_dictionary(key, language, target))


@lru_cache(maxsize=100_000)
def _by_dictionary(key: str, language: str, target: str) -> Clause:
    rank = lexicon(language).ranks.get(key, -1) if language in LANGUAGES else -1
    is_rare = not 0 <= rank < EVERYDAY_RANK
    alternatives = [Alternative("terms", key, 1.0)] if language == target or is_rare else []
    if language != target and rank >= 0 and target in LANGUAGES:
        nearest = lexicon(language).translations(target)[rank]
        cosines = lexicon(target).vectors.take(nearest, axis=0).dot(lexicon(language).vectors[rank])
        alternatives += _translations(nearest.tolist(), cosines.tolist(), target)
    if (rank < 0 or (is_rare and language != target)) and (consonants := sound(key)):
        alternatives.append(Alternative("sounds", consonants, SOUND_WEIGHT))
    return tuple(alternatives)


def _translations(numbers: list[int], cosines: list[float], target: str) -> list[Alternative]:
    best, terms = max(cosines), lexicon(target).terms
    return [
        Alternative("terms", terms[number], math.exp(SHARPNESS * (cosine - best)))
        for number, cosine in zip(numbers, cosines, strict=True)
        if cosine > max(UNRELATED, best - 0.3)
    ]
