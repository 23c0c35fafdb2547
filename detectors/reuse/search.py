"""The first half of the cascade: fingerprints and retrieval propose sources, and words align them with the work."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from detectors.reuse.bags import bags, overlaps
from detectors.reuse.chains import NEIGHBOUR_BONUS, Chain, Link
from detectors.reuse.index.base import Hit, Scope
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
# In log-odds. A source with a strong seed is always opened. Of those with only weak ones, the best few are.
STRONG_SEED = 0.7
WEAKEST_SEED = -3.5
FEWEST_WEAK_SOURCES, MOST_WEAK_SOURCES = 25, 1000
SENTENCES_A_WEAK_SOURCE = 12
FAIR_SEED = -1.0
WEAK_SEEDS_A_SOURCE = 3
SUPPORT_SENTENCES = 3
SUPPORT_CHARACTERS = 1500


@dataclass(frozen=True, slots=True)
class Stages:
    """The parts of the cascade. Benchmarks turn them off to measure what each is worth."""

    fingerprints: bool = True
    retrieval: bool = True
    candidates: int = 10
    meaning: bool = True
    classifier: bool = True
    neighbours: bool = True
    crowding: bool = True


@dataclass(slots=True, eq=False)
class Candidate:
    """A source, and what ties the work to it."""

    id: int
    source: Source
    text: Text
    linker: Linker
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
            ranked = sorted(((_promise(own), n) for n, own in seeds.items() if n not in known), reverse=True)
            weak = min(max(FEWEST_WEAK_SOURCES, len(self._work.units) // SENTENCES_A_WEAK_SOURCE), MOST_WEAK_SOURCES)
            opened = sum(odds >= STRONG_SEED for odds, _ in ranked) + weak
            found += self._load([number for _, number in ranked[:opened]])
            for candidate in found:
                self._link(candidate, seeds.get(candidate.id, []))
        return found

    def _load(self, ids: list[int]) -> Iterator[Candidate]:
        for start in range(0, len(ids), SOURCES_AT_ONCE):
            for number, source in self._library.load(ids[start : start + SOURCES_AT_ONCE]).items():
                text = _source_text(source.text)
                yield Candidate(number, source, text, Linker(self._terms, text))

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
        # The index searches one language while this thread plans the next and weighs the last.
        with ThreadPoolExecutor(1) as searcher:
            for start in range(0, len(sentences), SENTENCES_AT_ONCE):
                numbers = sentences[start : start + SENTENCES_AT_ONCE]
                asked = [(self._terms.keys[at], units[at].language) for at in numbers]
                limit = self._stages.candidates
                searches = [
                    searcher.submit(index.search, planner.queries(asked, code), self._scope, limit)
                    for code in languages
                ]
                for language, found in zip(languages, searches, strict=True):
                    for at, hits in zip(numbers, found.result(), strict=True):
                        for odds, hit in self._best_hits(at, hits, language):
                            seeds[hit.source].append(Seed(at, hit.start, odds))
        return seeds

    def _best_hits(self, at: int, hits: list[Hit], language: str) -> list[tuple[float, Hit]]:
        if not hits:
            return []
        bag = self._terms.bag(range(at, at + 1))
        compared = overlaps(bag, bags([hit.terms.split() for hit in hits], language))
        odds = (odds_by_words(overlap, language != bag.language) for overlap in compared)
        ranked = sorted(zip(odds, hits, strict=True), reverse=True)
        if self._stages.crowding:
            self._terms.crowding.note(at, language, ranked, language != bag.language)
        return [entry for entry in ranked[:SEEDS_A_SENTENCE] if entry[0] > WEAKEST_SEED]

    def _link(self, candidate: Candidate, seeds: list[Seed]) -> None:
        work, text = self._work, candidate.text
        if not text.units:
            return
        # A long source on the same subject has a weak seed for most sentences. Following them all would find nothing.
        ranked = sorted(seeds, key=lambda seed: -seed.odds)
        followed = ranked[: sum(seed.odds >= FAIR_SEED for seed in ranked) + WEAK_SEEDS_A_SOURCE]
        starts = [(seed.sentence, text.unit_at(seed.source_offset)) for seed in followed]
        for run in candidate.runs:
            if run.agreeing >= SEEDING_RUN_WORDS:
                starts += [(work.unit_of_word(run.here[end]), text.unit_of_word(run.there[end])) for end in (0, -1)]
        candidate.links = candidate.linker.links(starts)


def _promise(seeds: list[Seed]) -> float:
    """The log-odds of the best seed, or of the best two that follow each other in both texts."""
    ordered = sorted(seeds)
    pairs = (
        first.odds + second.odds + NEIGHBOUR_BONUS
        for at, first in enumerate(ordered)
        for second in ordered[at + 1 : at + 1 + SEEDS_A_SENTENCE * SUPPORT_SENTENCES]
        if 0 < second.sentence - first.sentence <= SUPPORT_SENTENCES
        and 0 < second.source_offset - first.source_offset < SUPPORT_CHARACTERS
    )
    return max(*(seed.odds for seed in seeds), *pairs, WEAKEST_SEED)


@lru_cache(maxsize=100)
def _source_text(content: str) -> Text:
    return Text.of_source(content)
