"""Builds the lexicons that ship, from the thesauri and the root tagger."""

from collections import Counter, defaultdict
from pathlib import Path

import torch
from wordfreq import top_n_list, zipf_frequency

from detectors.coherence import lexicon
from detectors.coherence.lexicon import Entry
from detectors.language.lemmas import lemma
from training.coherence import roots
from training.coherence.thesauri import EnglishThesaurus, RussianThesaurus

_RUSSIAN_WORD_FORMS = 250_000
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


def build_russian(data: Path) -> None:
    thesaurus = RussianThesaurus()
    listed = thesaurus.lemmas()
    forms = [form for form in top_n_list("ru", _RUSSIAN_WORD_FORMS) if roots.is_taggable(form.replace("ё", "е"))]
    lemmas = {lemma(form, "ru").replace("ё", "е") for form in forms} | listed

    torch.manual_seed(0)
    tagger = roots.RootTagger()
    tagger.fit(roots.dictionary(data, test=False))
    family = roots.families(tagger.split(sorted(filter(roots.is_taggable, lemmas))))
    sizes = Counter(family.values())
    entries = {
        word: Entry(
            families=(family[word],) if sizes[family.get(word, "")] > 1 else (),
            broader=tuple(sorted(thesaurus.broader(word))) if word in listed else (),
        )
        for word in lemmas
    }
    lexicon.write("ru", {word: entry for word, entry in entries.items() if entry != Entry()})
