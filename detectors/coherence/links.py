"""The five ways in which a word of one sentence ties it to the next."""

from collections.abc import Iterator
from typing import NamedTuple

from detectors.coherence import anaphora
from detectors.coherence.findings import LINK_KINDS, LinkKind
from detectors.coherence.lexicon import LANGUAGES, lexicon
from detectors.coherence.words import Word, Words


class Tie(NamedTuple):
    kind: LinkKind
    first: Word
    second: Word


def measured_kinds(language: str) -> tuple[LinkKind, ...]:
    return LINK_KINDS if language in LANGUAGES else ("stem",)


def ties(first: Words, second: Words) -> list[Tie]:
    """A word that is simply repeated makes no other link, so that one repetition is not counted several times."""
    found = [Tie("stem", first.content[stem], word) for stem, word in second.content.items() if stem in first.content]
    if second.language in LANGUAGES:
        found += _thesaurus_ties(first, second)
        found += [Tie("anaphora", noun, pronoun) for noun, pronoun in anaphora.references(first, second) if noun]
    return found


def _thesaurus_ties(first: Words, second: Words) -> Iterator[Tie]:
    look_up = lexicon(second.language)
    earlier = [(word, look_up(word.lemma)) for stem, word in first.content.items() if stem not in second.content]
    by_lemma = {word.lemma: word for word, _ in earlier}
    by_family = {family: word for word, entry in earlier for family in entry.families}
    by_broader = {broader: word for word, entry in earlier for broader in entry.broader}
    for stem, word in second.content.items():
        if stem in first.content:
            continue
        entry = look_up(word.lemma)
        if relative := next((by_family[family] for family in entry.families if family in by_family), None):
            yield Tie("derivation", relative, word)
        elif general := next((by_lemma[broader] for broader in entry.broader if broader in by_lemma), None):
            yield Tie("hyponym", general, word)
        elif word.lemma in by_broader:
            yield Tie("hypernym", by_broader[word.lemma], word)
