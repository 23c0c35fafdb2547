"""The cascade: fingerprints and retrieval propose, words align, and the models verify what is left in doubt."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from detectors.reuse import classifier
from detectors.reuse.bags import bags, overlaps
from detectors.reuse.chains import Chain, Link, chains
from detectors.reuse.index.base import Scope
from detectors.reuse.library import Library, Source
from detectors.reuse.linking import Linker, WorkTerms, odds_by_words
from detectors.reuse.retrieval import Planner, copied_sources
from detectors.reuse.texts import Text
from detectors.reuse.verbatim import Run
from detectors.reuse.verification import SURE_BY_WORDS, Claim, verify
from detectors.reuse.work import Work

FEWEST_TERMS = 4
SEEDS_A_SENTENCE = 3
SENTENCES_AT_ONCE = 500
SOURCES_AT_ONCE = 50
# All in log-odds. A retrieved sentence is followed up from the first, and a chain is believed from the last.
SEED = -3.0
BENEFIT_OF_DOUBT = 2.0
WORTH_VERIFYING = 0.0
BELIEVED = 2.0
SEEDING_RUN_WORDS = 6


@dataclass(frozen=True, slots=True)
class Stages:
    """The parts of the cascade. Benchmarks turn them off to measure what each is worth."""

    fingerprints: bool = True
    retrieval: bool = True
    candidates: int = 10
    meaning: bool = True
    classifier: bool = True
    neighbours: bool = True


@dataclass(slots=True)
class Evidence:
    """What ties the work to one source."""

    id: int
    source: Source
    text: Text
    runs: list[Run] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)


class Seed(NamedTuple):
    sentence: int
    source_offset: int


class Search:
    def __init__(self, work: Work, library: Library, stages: Stages) -> None:
        self._work, self._library, self._stages = work, library, stages
        self._scope = Scope(library.collections, frozenset(library.ignored))
        self._terms = WorkTerms(work)
        self._sizes = [len(words) for words in work.unit_words]

    def evidence(self) -> list[Evidence]:
        found: dict[int, Evidence] = {}
        if self._stages.fingerprints:
            for evidence in self._load(copied_sources(self._library.index, self._scope, self._work.copies.hashes)):
                evidence.runs = self._work.copies.runs(evidence.text.words)
                found[evidence.id] = evidence
        if not self._stages.retrieval:
            return list(found.values())
        seeds = self._seeds(self._uncopied(found.values()))
        for evidence in found.values():
            self._link(evidence, seeds.pop(evidence.id, []))
        for evidence in self._load(list(seeds)):
            self._link(evidence, seeds[evidence.id])
            if evidence.chains:
                if self._stages.fingerprints and not all(link.translated for link in evidence.links):
                    evidence.runs = self._work.copies.runs(evidence.text.words)
                found[evidence.id] = evidence
        self._verify(found.values())
        return list(found.values())

    def _load(self, ids: list[int]) -> Iterator[Evidence]:
        for start in range(0, len(ids), SOURCES_AT_ONCE):
            for number, source in self._library.load(ids[start : start + SOURCES_AT_ONCE]).items():
                yield Evidence(number, source, _source_text(source.text))

    def _uncopied(self, found: Collection[Evidence]) -> list[int]:
        """The sentences worth a query: those that say something and are not already known to be copies."""
        copied = bytearray(len(self._work.words))
        for run in (run for evidence in found for run in evidence.runs):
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
                            if own_odds > SEED:
                                seeds[hit.source].append(Seed(at, hit.start))
        return seeds

    def _link(self, evidence: Evidence, seeds: list[Seed]) -> None:
        """Draft chains from words alone, giving the benefit of the doubt to links that a model could yet confirm."""
        work, text = self._work, evidence.text
        starts = [(seed.sentence, text.unit_at(seed.source_offset)) for seed in seeds]
        for run in evidence.runs:
            if run.agreeing >= SEEDING_RUN_WORDS:
                starts += [(work.unit_of_word(run.here[end]), text.unit_of_word(run.there[end])) for end in (0, -1)]
        evidence.links = Linker(self._terms, text).links(starts)
        for link in evidence.links:
            if [work.unit_words[at] for at in link.here] == [text.units[at].words() for at in link.there]:
                link.odds, link.verified = max(link.odds, 0), True  # a model has nothing to add to equal words
        evidence.chains = chains(
            evidence.links, self._sizes, WORTH_VERIFYING, lambda link: link.odds + BENEFIT_OF_DOUBT
        )

    def _verify(self, found: Collection[Evidence]) -> None:
        """Verify the drafts, and chain again what holds."""
        drafted = {evidence.id: self._drafted(evidence) for evidence in found}
        if self._stages.meaning:
            claims = [
                Claim(
                    link, [self._work.meant_text(at) for at in link.here], [e.text.units[at].text for at in link.there]
                )
                for e in found
                for link in drafted[e.id]
            ]
            verify(claims, self._stages.classifier and classifier.WEIGHTS.exists())  # TEMPORARY
        for evidence in found:
            links = {*drafted[evidence.id], *(link for chain in evidence.chains for link in chain.links)}
            if self._stages.neighbours:
                evidence.chains = chains(links, self._sizes, BELIEVED, lambda link: link.odds)
            else:
                evidence.chains = [Chain([link], link.odds) for link in links if link.odds >= BELIEVED]

    def _drafted(self, evidence: Evidence) -> list[Link]:
        """The doubtful links of the drafts, and other ways to pair the same sentences, which then cost nothing."""
        drafted = (link for chain in evidence.chains for link in chain.links)
        doubtful = [link for link in drafted if link.odds < SURE_BY_WORDS and not link.verified]
        ours = {at for link in doubtful for at in link.here}
        theirs = {at for link in doubtful for at in link.there}
        return [link for link in evidence.links if ours.issuperset(link.here) and theirs.issuperset(link.there)]


@lru_cache(maxsize=100)
def _source_text(content: str) -> Text:
    return Text.of_source(content)
