"""Builds the lexicons that ship, from the thesauri."""

from collections import defaultdict
from pathlib import Path

from wordfreq import zipf_frequency

from detectors.coherence import lexicon
from detectors.coherence.lexicon import Entry
from training.coherence.thesauri import EnglishThesaurus, RussianThesaurus

_RAREST_ZIPF = 1.5


def build_english(wordnet: Path) -> None:
    thesaurus = EnglishThesaurus(wordnet)
    lemmas = [word for word in thesaurus.lemmas() if zipf_frequency(word, "en") >= _RAREST_ZIPF]
    # WordNet records some derivations from one end only.
    families = defaultdict(set)
    for word in lemmas:
        for other in thesaurus.derived(word):
            key = min(word, other, key=lambda end: (len(end), end))
            families[word].add(key)
            families[other].add(key)
    entries = {
        word: Entry(thesaurus.noun_class(word), tuple(sorted(families[word])), tuple(sorted(thesaurus.broader(word))))
        for word in lemmas
    }
    lexicon.write("en", entries)


def build_russian() -> None:
    thesaurus = RussianThesaurus()
    broader = {word: tuple(sorted(thesaurus.broader(word))) for word in thesaurus.lemmas()}
    lexicon.write("ru", {word: Entry(broader=above) for word, above in broader.items() if above})
