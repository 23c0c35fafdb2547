"""The words of a sentence that can tie it to a neighbour."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from detectors.language.data import STOP_WORDS
from detectors.language.lemmas import lemma
from detectors.language.words import TOKEN

_SNOWBALL = {"ru": "russian", "en": "english", "es": "spanish", "fr": "french", "de": "german"}
_LONGEST_WORD = 40

# Not stop words for search, but so common that repeating them says nothing about the subject.
_EMPTY_LEMMAS = {
    "ru": """
        быть мочь стать становиться являться иметь делать сделать сказать говорить дать давать один два другой каждый
        любой самый многий много некоторый несколько весь свой этот тот такой наш ваш кто что где куда почему зачем
        раз год просто именно лишь почти около среди кроме против вместе например менее больше сейчас теперь затем
        потом пока всегда никогда часто должный нужно необходимо нельзя данный какой-то нибудь либо чей столько
        сколько поскольку согласно ранее вообще тоже снова опять""",
    "en": """
        be have do get go make say take come give let put one two many much few less every another own same thing lot
        like even still now here again ever never always often really well yet already almost away back down around
        among against across along without above below since per via etc something anything nothing everything someone
        anyone everyone cannot won wouldn couldn shouldn hasn haven hadn weren way""",
    "es": "ser estar haber tener hacer poder decir dar ir uno dos mucho poco mismo cosa vez año ahora siempre bien",
    "fr": "être avoir faire pouvoir dire aller devoir deux beaucoup peu chose fois chaque encore toujours bien déjà",
    "de": "sein haben werden können müssen machen sagen geben zwei viel viele vielen wenig jeder mal immer jetzt",
    "hy": "լինել ունենալ անել ասել տալ մեկ երկու շատ քիչ ամեն բան անգամ հիմա միշտ",
}
_EMPTY = {language: frozenset(lemmas.split()) for language, lemmas in _EMPTY_LEMMAS.items()}


class Word(NamedTuple):
    start: int
    end: int
    text: str
    lemma: str
    stem: str
    """Empty for a word that carries no content."""


@dataclass(frozen=True, slots=True)
class Words:
    """Offsets count code points of `text`, a folded sentence."""

    text: str
    language: str
    all: list[Word]
    content: dict[str, Word]
    """The first word with each stem, in order."""


def words_of(text: str, language: str) -> Words:
    words = [Word(*found.span(), found[0], *_forms(found[0], language)) for found in TOKEN.finditer(text)]
    content: dict[str, Word] = {}
    for word in words:
        if word.stem:
            content.setdefault(word.stem, word)
    return Words(text, language, words, content)


@lru_cache(maxsize=100_000)
def _forms(word: str, language: str) -> tuple[str, str]:
    lower = word.lower()
    is_word = word[0].isalpha() and (2 if word.isupper() else 3) <= len(word) <= _LONGEST_WORD
    if not is_word or lower in STOP_WORDS[language]:
        return lower, ""
    base = lemma(lower, language)
    if base in STOP_WORDS[language] or base in _EMPTY[language]:
        return base, ""
    # Stemming the lemma joins forms that Snowball alone keeps apart, like "children" and "child". It has no Armenian.
    return base, _stemmer(language)(base) if language in _SNOWBALL else base


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    # nltk imports these optional packages where it finds them, which takes it from 0.1 s to 2 s.
    unwanted = [name for name in ("scipy", "sklearn") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        from nltk.stem.snowball import SnowballStemmer
    finally:
        for name in unwanted:
            del sys.modules[name]
    return lru_cache(maxsize=50_000)(SnowballStemmer(_SNOWBALL[language]).stem)
