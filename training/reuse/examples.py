"""Sentence pairs to learn from: translations and paraphrases, and the look-alikes that our own retrieval finds."""

import random
import tempfile
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from detectors.language.folding import folded_text
from detectors.language.sentences import split
from detectors.language.words import TOKEN
from detectors.reuse.bags import Bags, Overlap, bags, overlaps, topic_weights
from detectors.reuse.index import open_index
from detectors.reuse.index.base import Scope
from detectors.reuse.indexing import add_sources
from detectors.reuse.keys import terms_of
from detectors.reuse.retrieval import Planner
from detectors.reuse.texts import Text
from detectors.spans import Span
from training.corpus import held_out, rows

FEWEST_WORDS = 7
LOOSENED_SHARE = 0.3
# Pools of news and papers hold real copies. A pair this alike is left out rather than taught as innocent.
SURELY_RELATED = 0.72
POOLS = {
    "en": ("wikipedia_en", "acl_papers"),
    "ru": ("ru_news",),
    "es": ("wikipedia_es",),
    "fr": ("wikipedia_fr",),
    "hy": ("hy_theses",),
}


class Side(NamedTuple):
    text: str
    language: str

    @property
    def keys(self) -> list[str]:
        return terms_of(TOKEN.findall(self.text.lower()), self.language).split()

    @property
    def bag(self) -> Bags:
        return bags([self.keys], self.language)


class Example(NamedTuple):
    ours: Side
    theirs: Side
    related: bool
    group: str
    """The document that it comes from, by which examples are held out."""
    topic: dict[str, float] | None = None

    @property
    def translated(self) -> bool:
        return self.ours.language != self.theirs.language

    @property
    def overlap(self) -> Overlap:
        return overlaps(bags([self.ours.keys], self.ours.language, topic=self.topic), self.theirs.bag)[0]


def examples(data: Path) -> list[Example]:
    rng = random.Random(0)
    related = [*_translations(data, rng), *_paraphrases(data, rng)]
    related = [e for e in related if min(len(e.ours.text.split()), len(e.theirs.text.split())) >= FEWEST_WORDS]
    loosened = [_loosened(e, rng.choice(related), rng) for e in related if rng.random() < LOOSENED_SHARE / 2]
    return [*related, *filter(None, loosened), *_neighbours(related), *_mined(data, related, rng), *pan_examples(data)]


def _translations(data: Path, rng: random.Random) -> Iterator[Example]:
    for name, count, directions in (("pud", 296, 6), ("xquad", 37, 4), ("tatoeba", 10_000, 1), ("wmt22_23", 70, 1)):
        documents = [row for row in rows(data, f"reuse/parallel_{name}") if _is_trainable(name, row["sentences"])]
        for row in rng.sample(documents, min(count, len(documents))):
            languages = [code for code in row["sentences"] if "@" not in code]
            for units in zip(*(row["sentences"][code] for code in languages), strict=True):
                parts = [_sentences(unit) if name == "xquad" else [folded_text(unit)] for unit in units]
                for texts in zip(*parts, strict=True) if len(set(map(len, parts))) == 1 else ():
                    for ours, theirs in rng.sample(list(permutations(map(Side, texts, languages), 2)), directions):
                        yield Example(ours, theirs, True, f"{name}/{row['id']}")


def _is_trainable(name: str, versions: dict[str, list[str]]) -> bool:
    """WMT's Russian half stays unseen for measuring, and Tatoeba is only needed for Armenian."""
    return {"wmt22_23": "de", "tatoeba": "hy"}.get(name, "en") in versions


def _paraphrases(data: Path, rng: random.Random) -> Iterator[Example]:
    for name, count in (("rsse", 600), ("arpa", 200), ("paraphraser", 300)):
        for row in rng.sample([row for row in rows(data, f"reuse/pairs_{name}") if row["label"] == 1], count):
            ours, theirs = (Side(folded_text(row[side]), row["lang"]) for side in "ba")
            yield Example(ours, theirs, True, f"{name}/{row['a']}")
    # Two translations of one sentence are a paraphrase.
    for row in rng.sample([row for row in rows(data, "reuse/parallel_wmt22_23") if "de" in row["sentences"]], 60):
        machine = rng.choice([version for version in row["sentences"] if "@" in version])
        language = machine.split("@")[0]
        for pair in zip(row["sentences"][machine], row["sentences"][language], strict=True):
            ours, theirs = (Side(folded_text(text), language) for text in pair)
            yield Example(ours, theirs, True, f"wmt22_23/{row['id']}")


def _loosened(example: Example, other: Example, rng: random.Random) -> Example | None:
    """As people borrow: a clause dropped, and often words of their own in its place."""
    words, filler = example.ours.text.split(), other.ours.text.split()
    if len(words) < 16:
        return None
    dropped = round(len(words) * rng.uniform(0.2, 0.45))
    own = filler[-dropped:] if other.ours.language == example.ours.language else []
    kept = words[:-dropped] + own if rng.random() < 0.6 else own + words[dropped:]
    return example._replace(ours=example.ours._replace(text=" ".join(kept)))


def _neighbours(related: list[Example]) -> Iterator[Example]:
    """The likest other sentence of the same document: the same subject, but another statement."""
    documents: dict[tuple[str, str], dict[Side, None]] = {}
    for example in related:
        documents.setdefault((example.group, example.theirs.language), {})[example.theirs] = None
    for example in related[::3]:
        others = [side for side in documents[example.group, example.theirs.language] if side != example.theirs]
        if others and not example.group.startswith("tatoeba"):
            yield max((example._replace(theirs=side, related=False) for side in others), key=lambda e: e.overlap.mutual)


def _mined(data: Path, related: list[Example], rng: random.Random) -> Iterator[Example]:
    """What retrieval ranks first for a sentence whose source is not there, in other fields and in its own."""
    texts: list[str] = []
    asked: list[tuple[Side, str, str]] = []
    for language, names in POOLS.items():
        for name in names:
            pool = rows(data, f"reuse/pool_{name}")
            rng.shuffle(pool)
            apart = len(pool) // 5
            texts += [row["text"] for row in pool[apart:]]
            own = [
                (text, row["id"]) for row in pool[:apart] for text in _sentences(row["text"]) if 70 < len(text) < 300
            ]
            for text, number in rng.sample(own, 350):
                for target in {language, "ru" if language == "en" else "en"}:
                    asked.append((Side(text, language), target, f"{name}/{number}"))
    asked += [(e.ours, e.theirs.language, e.group) for e in related[::4] if e.theirs.language in POOLS]
    with tempfile.TemporaryDirectory() as scratch:
        index = open_index(Path(scratch) / "index")
        add_sources(index, ((number, "pool", text) for number, text in enumerate(texts)))
        planner = Planner(index, {})
        for side, target, group in asked:
            (hits,) = index.search(planner.queries([(side.keys, side.language)], target), Scope(["pool"]), 10)
            if hits:
                compared = overlaps(side.bag, bags([hit.terms.split() for hit in hits], target))
                overlap, hit = max(zip(compared, hits, strict=True), key=lambda found: found[0].mutual)
                if overlap.mutual < SURELY_RELATED:
                    yield Example(side, Side(folded_text(texts[hit.source][hit.start : hit.end]), target), False, group)


def is_pan_test(suspicious: str) -> bool:
    """PAN's pairs share their suspicious documents, so it is those that are held out."""
    return held_out(suspicious[:300], 0.5)


def pan_examples(data: Path) -> Iterator[Example]:
    """Obfuscated sentences, and the likest of those that were written independently on the same subject."""
    rng = random.Random(0)
    for kind in ("random_obfuscation", "translation_obfuscation"):
        pairs = [row for row in rows(data, f"reuse/cases_pan13_{kind}") if not is_pan_test(row["suspicious"])]
        for row in rng.sample(pairs, 220):
            work, source = Text.of_source(row["suspicious"]), Text.of_source(row["source"])
            ours, theirs = ([Side(unit.text, "en") for unit in text.units] for text in (work, source))
            keys, their_bags = [side.keys for side in ours], bags([side.keys for side in theirs], "en")
            topic = topic_weights(keys)
            cases = [Span(case["this_offset"], case["this_offset"] + case["this_length"]) for case in row["cases"]]
            found: dict[bool, list[tuple[float, Example]]] = {True: [], False: []}
            for side, own_keys, span in zip(ours, keys, work.spans, strict=True):
                if theirs and len(own_keys) >= 5:
                    compared = overlaps(bags([own_keys], "en", topic=topic), their_bags)
                    likeness, best = max(zip((overlap.mutual for overlap in compared), theirs, strict=True))
                    related = any(case.overlap(span) for case in cases)
                    own_topic = {key: topic[key] for key in own_keys if key in topic}
                    if likeness > 0.25 if related else likeness < SURELY_RELATED:
                        found[related].append(
                            (likeness, Example(side, best, related, row["suspicious"][:200], own_topic))
                        )
            yield from (example for _, example in rng.sample(found[True], min(2, len(found[True]))))
            yield from (example for _, example in sorted(found[False], key=lambda entry: -entry[0])[:3])


def _sentences(text: str) -> list[str]:
    return [folded_text(line[start:end]) for line in text.splitlines() for start, end in split(line)]
