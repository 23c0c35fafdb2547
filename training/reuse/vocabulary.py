"""The terms that the dictionary covers."""

import re
from collections import defaultdict

import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from detectors.inference.tokenising import labse_tokenizer
from detectors.language.folding import folded_text
from detectors.language.lemmas import is_known
from detectors.language.terms import term

SIZES = {"ru": 35_000, "en": 40_000, "hy": 16_000, "es": 23_000, "fr": 23_000, "de": 35_000}
# Beyond this rank web text is mostly names and misspellings, so a word must also be in the lemmatiser's dictionary.
TRUSTED_FORMS = 25_000
_LETTERS = {"ru": "[а-я]{2,}", "hy": "[ա-ֆ]{2,}"}


def vocabulary(language: str) -> list[str]:
    """The most frequent terms first. A form's frequency is taken from its rank, by Zipf's law."""
    letters = re.compile(_LETTERS.get(language, "[a-zß-ÿœ]{2,}"))
    frequency: dict[str, float] = defaultdict(float)
    for rank, written in enumerate(_forms(language)):
        form = folded_text(written).lower()
        if letters.fullmatch(form) and (rank < TRUSTED_FORMS or is_known(form, language)):
            frequency[term(form, language)] += 1 / (rank + 10)
    frequency.pop("", None)
    return sorted(frequency, key=lambda key: -frequency[key])[: SIZES[language]]


def _forms(language: str) -> list[str]:
    if language != "hy":
        return list(wordfreq.top_n_list(language, 220_000))
    # wordfreq has no Armenian. LaBSE's word pieces are numbered by frequency, and the lemmatiser knows rarer words.
    pieces = sorted(labse_tokenizer().get_vocab().items(), key=lambda entry: entry[1])
    frequent = [piece for piece, _ in pieces if re.fullmatch("[Ա-և]{3,}", piece)]
    return frequent + sorted(set(DefaultDictionaryFactory().get_dictionary("hy").values()), key=lambda w: (len(w), w))
