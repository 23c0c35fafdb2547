"""Precision and recall of the derivation and anaphora links, against Tikhonov's dictionary and GUM."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

from detectors.coherence import anaphora
from detectors.coherence.findings import LINK_KINDS
from detectors.coherence.lexicon import lexicon
from detectors.coherence.links import ties
from detectors.coherence.roots import shipped_tagger, split
from detectors.coherence.words import Word, Words, words_of
from detectors.language.folding import folded_text
from training.coherence import roots, texts
from training.corpus import held_out, rows

_THIRD_PERSON = frozenset("he him his she her hers it its they them their theirs".split())
_MENTION_EDGE = re.compile(r"\((\d+)-[^()]*(\))?|(\d+)\)")


def derivation(data: Path) -> None:
    """Over all pairs of the words that the root tagger did not see. A true pair shares a root as Tikhonov spells it."""
    words = roots.dictionary(data, test=True)
    true = _sharing({word: [part for part, kind in parts if kind == "ROOT"] for word, parts in words.items()})
    bases = _sharing({word: [_base(parts)] for word, parts in words.items()})
    keys: dict[str, dict[str, Iterable[str]]] = {
        "as shipped": {word: lexicon("ru")(word).families for word in words},
        "by any shared root": {word: split(word, shipped_tagger()[0])[1:] for word in words},
    }
    for title, own in keys.items():
        found = _sharing(own)
        _print(f"Derivation, {len(words)} words, {title}", len(true & found), len(found), len(true))
        print(f"  recall of {len(bases)} pairs that differ only after the root: {len(bases & found) / len(bases):.3f}")


def _base(parts: roots.Morphemes) -> str:
    return "".join(letters for letters, kind in parts if kind in ("PREF", "ROOT", "LINK"))


def _sharing(keys: Mapping[str, Iterable[str]]) -> set[tuple[str, str]]:
    groups = defaultdict(set)
    for word, own in keys.items():
        for key in own:
            groups[key].add(word)
    return {pair for group in groups.values() for pair in combinations(sorted(group), 2)}


@dataclass
class Annotated:
    words: Words
    inside: dict[int, set[str]]
    """For each character, the entities whose mentions hold it."""
    pronouns: list[str]
    """The entities that the sentence first mentions by a third-person pronoun."""

    def entities(self, word: Word | None = None) -> set[str]:
        return self.inside[word.start] if word else set().union(*self.inside.values())


def anaphora_on_gum(data: Path, *, test: bool = True) -> None:
    """A pair is truly linked if the second sentence first names, by a pronoun, an entity that the first mentions."""
    counts: Counter[str] = Counter()
    for row in rows(data, "coherence/en_gum"):
        if held_out(f"anaphora {row['doc']}", 0.5) != test:
            continue
        for first, second in pairwise(_annotated(row["conllu"])):
            true = bool(first.entities().intersection(second.pronouns))
            found = [(noun, pronoun) for noun, pronoun in anaphora.references(first.words, second.words) if noun]
            counts.update(pairs=1, true=true, found=bool(found), right=true and bool(found), links=len(found))
            counts.update(exact=sum(bool(first.entities(noun) & second.entities(pronoun)) for noun, pronoun in found))
    _print(f"Anaphora, {counts['pairs']} pairs", counts["right"], counts["found"], counts["true"])
    print(f"  the word shown lies in a mention of the pronoun's entity: {counts['exact'] / counts['links']:.3f}")


def _annotated(conllu: str) -> Iterator[Annotated]:
    for block in conllu.strip().split("\n\n"):
        text, pronouns = "", []
        inside: dict[int, set[str]] = defaultdict(set)
        seen: set[str] = set()
        open_mentions: list[str] = []
        for fields in (line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)):
            form = folded_text(fields[1])
            edges = _MENTION_EDGE.findall(next((f for f in fields[9].split("|") if f.startswith("Entity=")), ""))
            alone = [opened for opened, closed_here, _ in edges if closed_here]
            open_mentions += [opened for opened, closed_here, _ in edges if opened and not closed_here]
            if form.lower() in _THIRD_PERSON:
                pronouns += [entity for entity in alone if entity not in seen]
            here = set(alone) if form.lower() in _THIRD_PERSON else {*alone, *open_mentions}
            inside.update(dict.fromkeys(range(len(text), len(text) + len(form)), here))
            seen.update(alone, open_mentions)
            open_mentions = [entity for entity in open_mentions if entity not in [closed for *_, closed in edges]]
            text += form if "SpaceAfter=No" in fields[9] else f"{form} "
        yield Annotated(words_of(text, "en"), inside, pronouns)


def chance_links(data: Path) -> None:
    """How often each link joins true neighbours, and how often sentences of two different texts."""
    for corpus in (corpus for corpus in texts.CORPORA if corpus.test_share):
        passages = [[words_of(s, p.language) for s in p.sentences] for p in texts.passages(data, corpus, 0.4)]
        rng = Random(0)
        neighbours = [pair for passage in passages for pair in pairwise(passage)]
        strangers = [(rng.choice(a), rng.choice(b)) for a, b in (rng.sample(passages, 2) for _ in neighbours)]
        for title, pairs in (("neighbours", neighbours), ("strangers", strangers)):
            counts = Counter(kind for pair in pairs for kind in {tie.kind for tie in ties(*pair)})
            shares = ", ".join(f"{kind} {counts[kind] / len(pairs):.3f}" for kind in LINK_KINDS)
            print(f"{corpus.file}, {len(pairs)} {title}: {shares}")


def _print(title: str, right: int, found: int, true: int) -> None:
    print(f"{title}: precision {right / found:.3f} of {found}, recall {right / true:.3f} of {true}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    derivation(data)
    anaphora_on_gum(data)
    chance_links(data)


if __name__ == "__main__":
    main()
