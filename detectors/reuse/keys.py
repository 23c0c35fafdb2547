"""The index tokens of a sentence's words."""

from collections.abc import Callable, Iterable
from functools import cache

from detectors.language.compounds import parts
from detectors.language.lexicon import lexicon
from detectors.language.terms import sound, term

MOST_REMEMBERED = 400_000


class _Memo(dict[str, str]):
    """Indexing looks up every word of every source, and a plain dictionary is much quicker than `lru_cache`."""

    def __init__(self, compute: Callable[[str], str]) -> None:
        self.compute = compute

    def __missing__(self, key: str) -> str:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        value = self[key] = self.compute(key)
        return value

    def join(self, keys: Iterable[str]) -> str:
        return " ".join(filter(None, map(self.__getitem__, keys)))


def terms_of(words: Iterable[str], language: str) -> str:
    """The terms of lower-case folded words, parted by spaces."""
    return _terms(language).join(words)


def sounds_of(terms: Iterable[str]) -> str:
    return _SOUNDS.join(terms)


@cache
def _terms(language: str) -> _Memo:
    def compute(word: str) -> str:
        key = term(word, language)
        if language == "de" and key.isalpha() and (pieces := parts(key)):
            return " ".join((key, *pieces) if key in lexicon("de").ranks else pieces)
        return key

    return _Memo(compute)


_SOUNDS = _Memo(sound)
