"""Links a work's sentences to a source's by their words, following the source outwards from each seed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from detectors.inference.arrays import Floats
from detectors.language.data import LANGUAGES
from detectors.language.lexicon import lexicon
from detectors.reuse.bags import Bags, Overlap, bags, overlaps, topic_weights
from detectors.reuse.chains import MOST_SKIPPED_HERE, Chain, Link
from detectors.reuse.crowding import Crowding
from detectors.reuse.evidence import TELLING_WEIGHT, log_odds, word_features
from detectors.reuse.keys import terms_of
from detectors.reuse.texts import Text
from detectors.reuse.work import Work

REACH = 4
SURROUNDINGS = 6
LINKS_A_SENTENCE = 2
# Log-odds from words alone: worth following further, and worth joining with a neighbour.
PROMISING = -2.0
JOINABLE = -2.5
MOSTLY_COVERED = 0.55
WELL_COVERED = 0.75
MOST_JOINED = 4
JOINING_GAIN = 0.03
# Encoding a word costs a fifth of a sentence, so a text of mostly unknown words has only some of them encoded.
WORDS_PER_ENCODED_TERM = 100
FEWEST_ENCODED_TERMS = 40


class WorkTerms:
    """The terms of each sentence of a work."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.keys = [
            terms_of(words, unit.language).split() for unit, words in zip(work.units, work.meant_words, strict=True)
        ]
        self.extra: dict[str, dict[str, Floats]] = {}
        self.crowding = Crowding()
        self._topic = topic_weights(self.keys)
        self.bag = lru_cache(maxsize=1000)(self._bag)

    def encode_unknown(self, source_languages: Iterable[str]) -> None:
        """Give vectors to words that the dictionary lacks, so that they too can find their translations."""
        targets = set(source_languages).intersection(LANGUAGES)
        unknown: dict[tuple[str, str], int] = {}
        for unit, keys in zip(self.work.units, self.keys, strict=True):
            if unit.language in LANGUAGES and targets - {unit.language}:
                ranks, text = lexicon(unit.language).ranks, unit.text
                for key in keys:
                    # What is never in lower case is a name or an abbreviation, and is matched by its sound.
                    is_word = unit.language == "de" or key[:4] in text
                    if key not in ranks and len(key) > 4 and key.isalpha() and is_word:
                        unknown[unit.language, key] = unknown.get((unit.language, key), 0) + 1
        most = max(FEWEST_ENCODED_TERMS, len(self.work.words) // WORDS_PER_ENCODED_TERM)
        chosen = sorted(unknown, key=lambda entry: (-unknown[entry], -len(entry[1])))[:most]
        for language in {language for language, _ in chosen}:
            keys = [key for own, key in chosen if own == language]
            self.extra[language] = dict(zip(keys, lexicon(language).embed(keys), strict=True))

    def _bag(self, here: range) -> Bags:
        language = self.work.units[here.start].language
        return bags([[key for at in here for key in self.keys[at]]], language, self.extra.get(language), self._topic)


def odds_by_words(overlap: Overlap, translated: bool) -> float:
    return log_odds("words", translated, word_features(overlap), overlap.weight / TELLING_WEIGHT)


class Linker:
    def __init__(self, terms: WorkTerms, source: Text) -> None:
        self._terms, self._source = terms, source
        self._keys: dict[int, list[str]] = {}
        self._links: dict[tuple[range, range], Link] = {}

    def links(self, seeds: Iterable[tuple[int, int]]) -> list[Link]:
        """The best links of the sentences around each seed, a pair of sentence numbers in the work and the source."""
        waiting, tried = sorted(set(seeds), reverse=True), set()
        chosen: dict[Link, None] = {}
        while waiting:
            at, place = waiting.pop()
            if (at, place // 2) in tried or not 0 <= at < len(self._terms.keys):
                continue
            tried.add((at, place // 2))
            window = range(max(0, place - REACH), min(len(self._source.units), place + REACH + 1))
            row = self._compare(range(at, at + 1), [range(number, number + 1) for number in window])
            row.sort(key=lambda link: -link.odds + 0.3 * abs(link.there.start - place))
            best = [*row[:LINKS_A_SENTENCE], *(link for link in row if link.there.start == place)]
            if row and (row[0].odds > JOINABLE or max(row[0].overlap.ours, row[0].overlap.theirs) > MOSTLY_COVERED):
                best += self._joined(row[0])
            chosen.update(dict.fromkeys(best))
            for link in best:
                # A scrap of a sentence resembles many, and following those would spread over both texts.
                if link.odds > PROMISING and link.overlap.weight >= TELLING_WEIGHT / 2:
                    for skipped in range(MOST_SKIPPED_HERE + 1 if link.odds > 0 else 1):
                        waiting.append((link.here.start - 1 - skipped, link.there.start - 1 - skipped))
                        waiting.append((link.here.stop + skipped, link.there.stop + skipped))
        for link in chosen:
            ours = [self._terms.work.unit_words[at] for at in link.here]
            if link.overlap.mutual > 0.99 and ours == [self._source.units[at].words() for at in link.there]:
                link.odds, link.verified = max(link.odds, 0), True  # a model has nothing to add to equal words
        self._links.clear()  # Most were not chosen, and a thesis has a thousand sources open.
        return list(chosen)

    def kinship(self, chain: Chain, borrowed: Collection[int]) -> float:
        """How alike in words the student's own sentences around a chain are to the source around it."""
        here, there, units = chain.here, chain.there, self._source.units
        around = range(max(0, here.start - SURROUNDINGS), min(len(self._terms.keys), here.stop + SURROUNDINGS))
        ours = [key for at in around if at not in borrowed for key in self._terms.keys[at]]
        nearby = range(max(0, there.start - SURROUNDINGS - 2), min(len(units), there.stop + SURROUNDINGS + 2))
        theirs = [key for at in nearby for key in self._source_keys(at)]
        our_bag = bags([ours], self._terms.work.units[here.start].language)
        return overlaps(our_bag, bags([theirs], units[there.start].language))[0].mutual

    def _joined(self, link: Link) -> Iterator[Link]:
        """Where sentences were split, joined or mixed, several together cover the other side better than one."""
        units = self._terms.work.units
        while min(link.overlap.ours, link.overlap.theirs) < WELL_COVERED:
            theres = list(_widened(link.there, len(self._source.units)))
            wider = self._compare(link.here, theres) if link.overlap.ours < WELL_COVERED else []
            if link.overlap.theirs < WELL_COVERED:
                for here in _widened(link.here, len(units)):
                    if units[here[0]].language == units[here[-1]].language:
                        wider += self._compare(here, [link.there] if link.translated else [link.there, *theres])
            best = max(wider, key=lambda other: other.overlap.mutual, default=link)
            if best.overlap.mutual < link.overlap.mutual + JOINING_GAIN:
                return
            yield (link := best)

    def _compare(self, here: range, theres: Sequence[range]) -> list[Link]:
        if new := [there for there in theres if (here, there) not in self._links]:
            bag, own_language = self._terms.bag(here), self._terms.work.units[here.start].language
            for language in {self._source.units[there.start].language for there in new}:
                group = [there for there in new if self._source.units[there.start].language == language]
                others = bags([[key for at in there for key in self._source_keys(at)] for there in group], language)
                translated, caution = language != own_language, self._terms.crowding.caution(here, language)
                for there, overlap in zip(group, overlaps(bag, others), strict=True):
                    odds = odds_by_words(overlap, translated) - caution
                    self._links[here, there] = Link(here, there, overlap, translated, odds, caution)
        return [self._links[here, there] for there in theres]

    def _source_keys(self, at: int) -> list[str]:
        if at not in self._keys:
            unit = self._source.units[at]
            self._keys[at] = terms_of(unit.words(), unit.language).split()
        return self._keys[at]


def _widened(units: range, count: int) -> Iterator[range]:
    if len(units) == MOST_JOINED:
        return
    if units.start > 0:
        yield range(units.start - 1, units.stop)
    if units.stop < count:
        yield range(units.start, units.stop + 1)
