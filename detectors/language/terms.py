"""The keys under which words are indexed and looked up: lemmas, and sounds that survive transliteration."""

import re
import unicodedata

from detectors.language.data import STOP_WORDS
from detectors.language.lemmas import is_known, lemma

LONGEST_WORD = 40
SOUND_LENGTH = 5

# The Armenian lemmatiser knows few words. The others lose their article, case and plural endings by rule.
_ARMENIAN_ENDING = re.compile(r"(?<=\w{3})(?:ներ|եր)?(?:ում|ից|ով|ին|ի|ու|ը|ն)?$")
_ARMENIAN_ABSTRACT = re.compile(r"ությ\w*$")
_LATIN = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщыэюя", "abvgdejziiklmnoprstufhsqxxieua", strict=True))
    | dict(zip("աբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփքօֆ", "abgdezeetjilhskhzgqminxoqpjrsvtrsupkof", strict=True))
    | {"ß": "s", "œ": "e", "æ": "e", "ъ": "", "ь": ""}
)  # fmt: skip
_SPELLINGS = {"ph": "f", "th": "t", "ck": "k", "qu": "kv", "sch": "x", "sh": "x", "ch": "q", "kh": "h", "x": "ks",
              "w": "v", "y": "i", "q": "k", "tz": "s", "ts": "s", "ti": "s", "c": "k", "zh": "j"}  # fmt: skip
_SPELLING = re.compile("sch|ph|th|ck|qu|sh|ch|kh|zh|tz|ts|ti(?=[oa])|c(?![eiy])|[xwyq]")
_ALIKE = str.maketrans("czjq", "ssgk")
_UNSTABLE = str.maketrans("", "", "aeiouh")
_DOUBLED = re.compile(r"(.)\1+")


def term(word: str, language: str) -> str:
    """The key of a lower-case folded word, or "" for one that says nothing about the subject."""
    if word.isdigit():
        return word[:LONGEST_WORD]
    if len(word) < 2 or len(word) > LONGEST_WORD or word in STOP_WORDS.get(language, ()):
        return ""
    if not word.isalpha() or (word.isascii() and language in ("ru", "hy")):
        return word
    base = lemma(word, language)
    if base in STOP_WORDS.get(language, ()):
        return ""
    if language == "hy" and not is_known(word, language):
        base, abstract = _ARMENIAN_ABSTRACT.subn("ություն", base)
        if not abstract:
            base = lemma(_ARMENIAN_ENDING.sub("", base, count=1), language)
    return base if base.isalpha() else word


def romanised(key: str) -> str:
    """A rough spelling by sound, in which a name or a learned word looks alike in all six languages."""
    if key[-1:] < "Ѐ":
        if not key.isascii():
            key = unicodedata.normalize("NFD", key.translate(_LATIN)).encode("ascii", "ignore").decode()
        key = _SPELLING.sub(lambda letters: _SPELLINGS[letters[0]], key)
    else:
        key = key.replace("ու", "u").replace("дж", "ж").translate(_LATIN)
    return _DOUBLED.sub(r"\1", key.translate(_ALIKE))


def sound(key: str) -> str:
    """The first consonants of a term, or "" if it has too few to tell it from others."""
    consonants = romanised(key).translate(_UNSTABLE)[:SOUND_LENGTH] if key.isalpha() else ""
    return consonants if len(consonants) >= 3 else ""
