"""The first half of the cascade: fingerprints and retrieval propose sources, and words align them with the work."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from detectors.reuse.bags import bags, overlaps
from detectors.reuse.chains import Chain, Link
from detectors.reuse.index.base import Scope
from detectors.reuse.library import Library, Source
from detectors.reuse.linking import Linker, WorkTerms, odds_by_words
from detectors.reuse.retrieval import Planner, copied_sources
from detectors.reuse.texts import Text
from detectors.reuse.verbatim import Run
from detectors.reuse.work import Work

FEWEST_TERMS = 3
SEEDS_A_SENTENCE = 4
SENTENCES_AT_ONCE = 500
SOURCES_AT_ONCE = 50
SEEDING_RUN_WORDS = 6
# In log-odds. A retrieved sentence is followed up if it passes the first alone, or the second beside another.
SEED = -1.5
SUPPORTED_SEED = -3.5
SUPPORT_SENTENCES = 3


@dataclass(frozen=True, slots=True)
class Stages:
    """The parts of the cascade. Benchmarks turn them off to measure what each is worth."""

    fingerprints: bool = True
    retrieval: bool = True
    candidates: int = 10
    meaning: bool = True
    classifier: bool = True
    neighbours: bool = True


@dataclass(slots=True, eq=False)
class Candidate:
    """A source, and what ties the work to it."""

    id: int
    source: Source
    text: Text
    runs: list[Run] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)


class Seed(NamedTuple):
    sentence: int
    source_offset: int
    odds: float


class Search:
    def __init__(self, work: Work, library: Library, stages: Stages) -> None:
        self._work, self._library, self._stages = work, library, stages
        self._scope = Scope(library.collections, frozenset(library.ignored))
        self._terms = WorkTerms(work)

    def candidates(self) -> list[Candidate]:
        found: list[Candidate] = []
        if self._stages.fingerprints:
            found += self._load(copied_sources(self._library.index, self._scope, self._work.copies.hashes))
            for candidate in found:
                candidate.runs = self._work.copies.runs(candidate.text.words)
        if self._stages.retrieval:
            seeds = self._seeds(self._uncopied(found))
            known = {candidate.id for candidate in found}
            found += self._load([number for number in seeds if number not in known and _is_promising(seeds[number])])
            for candidate in found:
                self._link(candidate, seeds.get(candidate.id, []))
        return found

    def _load(self, ids: list[int]) -> Iterator[Candidate]:
        for start in range(0, len(ids), SOURCES_AT_ONCE):
            for number, source in self._library.load(ids[start : start + SOURCES_AT_ONCE]).items():
                yield Candidate(number, source, _source_text(source.text))

    def _uncopied(self, found: Collection[Candidate]) -> list[int]:
        """The sentences worth a query: those that say something and are not already known to be copies."""
        copied = bytearray(len(self._work.words))
        for run in (run for candidate in found for run in candidate.runs):
            if run.agreeing >= 2 * SEEDING_RUN_WORDS:
                copied[run.here.start : run.here.stop] = b"\1" * len(run.here)
        first = self._work.first_words
        return [
            at
            for at, keys in enumerate(self._terms.keys)
            if len(keys) >= FEWEST_TERMS and copied.count(0, first[at], first[at + 1]) > 2
        ]

    def _seeds(self, sentences: list[int]) -> dict[int, list[Seed]]:
        index, units = self._library.index, self._work.units
        languages = index.languages(self._scope.collections)
        if self._stages.meaning and sentences:
            self._terms.encode_unknown(languages)
        planner = Planner(index, self._terms.extra)
        seeds = defaultdict(list)
        for start in range(0, len(sentences), SENTENCES_AT_ONCE):
            numbers = sentences[start : start + SENTENCES_AT_ONCE]
            asked = [(self._terms.keys[at], units[at].language) for at in numbers]
            own_bags = [self._terms.bag(range(at, at + 1)) for at in numbers]
            for language in languages:
                found = index.search(planner.queries(asked, language), self._scope, self._stages.candidates)
                for at, bag, hits in zip(numbers, own_bags, found, strict=True):
                    if hits:
                        compared = overlaps(bag, bags([hit.terms.split() for hit in hits], language))
                        odds = [odds_by_words(overlap, language != units[at].language) for overlap in compared]
                        for own_odds, hit in sorted(zip(odds, hits, strict=True), reverse=True)[:SEEDS_A_SENTENCE]:
                            if own_odds > SUPPORTED_SEED:
                                seeds[hit.source].append(Seed(at, hit.start, own_odds))
        return seeds

    def _link(self, candidate: Candidate, seeds: list[Seed]) -> None:
        work, text = self._work, candidate.text
        starts = [(seed.sentence, text.unit_at(seed.source_offset)) for seed in seeds]
        for run in candidate.runs:
            if run.agreeing >= SEEDING_RUN_WORDS:
                starts += [(work.unit_of_word(run.here[end]), text.unit_of_word(run.there[end])) for end in (0, -1)]
        candidate.links = Linker(self._terms, text).links(starts)


def _is_promising(seeds: list[Seed]) -> bool:
    ordered = sorted(seeds)
    return any(seed.odds > SEED for seed in seeds) or any(
        0 < second.sentence - first.sentence <= SUPPORT_SENTENCES
        and 0 < second.source_offset - first.source_offset < 1500
        for at, first in enumerate(ordered)
        for second in ordered[at + 1 : at + 1 + SEEDS_A_SENTENCE * SUPPORT_SENTENCES]
    )


@lru_cache(maxsize=100)
def _source_text(content: str) -> Text:
    return Text.of_source(content)
