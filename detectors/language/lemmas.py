"""Dictionary forms: pymorphy3 for Russian, simplemma for the other languages."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

from detectors.language.data import LANGUAGES


@cache
def russian() -> Any:
    """The one pymorphy3 analyser of the process."""
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@lru_cache(maxsize=300_000)
def lemma(word: str, language: str) -> str:
    """The lower-case dictionary form of a folded word; the word itself if the language is not one of ours."""
    if language == "ru":
        return str(russian().parse(word)[0].normal_form).replace("ё", "е")
    if language not in LANGUAGES:
        return word.lower()
    import simplemma

    if language == "hy":  # its dictionary spells եւ with the ligature that folding undoes
        return simplemma.lemmatize(word.replace("եւ", "և"), lang="hy").lower().replace("և", "եւ")
    base = simplemma.lemmatize(word, lang=language).lower()
    if language == "de" and (noun := _forms("de").get(word.capitalize(), base).lower()) != base and noun.isalpha():
        # Without its capital, "Markt" passes for a form of the rare verb "marken". The commoner reading wins.
        from wordfreq import get_frequency_dict

        return max(base, noun, key=lambda reading: get_frequency_dict("de", "small").get(reading.casefold(), 0))
    return base


def is_known(word: str, language: str) -> bool:
    """Whether the lemmatiser's dictionary has this lower-case folded form."""
    if language == "ru":
        return bool(russian().word_is_known(word))
    forms = _forms(language)
    if language == "hy":
        word = word.replace("եւ", "և")
    return word in forms or word.capitalize() in forms


@cache
def _forms(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language) if language in LANGUAGES else {}


def known_among(words: Iterable[str], language: str) -> list[str]:
    """`is_known` for hundreds of guesses at once. It is quicker because it does not try ё in place of е."""
    if language == "ru":
        dictionary = russian().dictionary.words
        return [word for word in words if word in dictionary]
    if language in ("de", "hy"):
        return [word for word in words if is_known(word, language)]
    find = _forms(language).get
    return [word for word in words if find(word)]
