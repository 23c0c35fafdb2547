"""Dictionary forms: pymorphy3 for Russian, simplemma for the other languages."""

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
    return simplemma.lemmatize(word, lang=language).lower()
