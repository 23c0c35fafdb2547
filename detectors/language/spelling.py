"""Brings a misspelled word back to the most frequent dictionary word one edit away."""

from collections.abc import Iterator
from functools import lru_cache

from detectors.language.lemmas import is_known, known_among
from detectors.language.lexicon import lexicon
from detectors.language.terms import term

SHORTEST_WORD = 3
LONGEST_WORD = 24
_LATIN = "abcdefghijklmnopqrstuvwxyz"
ALPHABETS = {
    "ru": "абвгдежзийклмнопрстуфхцчшщъыьэюя",
    "en": _LATIN,
    "hy": "աբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփքօֆ",
    "es": _LATIN + "áéíóúñü",
    "fr": _LATIN + "àâçéèêëîïôùûœ",
    "de": _LATIN + "äöüß",
}
# Writers drop, double and swap letters more often than they hit a wrong or stray key.
UNLIKELY_EDIT = 6


@lru_cache(maxsize=100_000)
def restore(word: str, language: str) -> str:
    """A lower-case folded word as it was probably meant. A known word, or one with no neighbour, comes back as is."""
    alphabet = ALPHABETS.get(language, "")
    if not SHORTEST_WORD <= len(word) <= LONGEST_WORD or word.strip(alphabet) or is_known(word, language):
        return word
    ranks = lexicon(language).ranks
    if word in ranks:
        return word
    likely = set(_slips(word, alphabet))
    costs = {}
    for candidate in known_among(likely.union(_stray_keys(word, alphabet)), language):
        key = term(candidate, language)
        if len(candidate) >= SHORTEST_WORD and (not key or key in ranks):
            costs[candidate] = (ranks.get(key, 0) + 20) * (1 if candidate in likely else UNLIKELY_EDIT)
    return min(sorted(costs), key=costs.__getitem__, default=word)


def _slips(word: str, alphabet: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from [head + letter + tail for letter in alphabet]
        if len(tail) > 1:
            yield head + tail[1:] if tail[0] == tail[1] else head + tail[1] + tail[0] + tail[2:]


def _stray_keys(word: str, alphabet: str) -> Iterator[str]:
    for at in range(len(word)):
        head, tail = word[:at], word[at + 1 :]
        yield from [head + letter + tail for letter in ("", *alphabet)]
