"""Finds words written with letters of another alphabet that look the same, and spells them properly."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from detectors.spans import Span, union

_ALPHABETS = {
    "latin": "A-Za-zÀ-ÖØ-öø-ʯ",
    "cyrillic": "Ѐ-ԯ",
    "armenian": "Ա-Ֆա-և",
    "greek": "Ά-Ͽ",
}
# Each string holds letters of one shape. The first letter of an alphabet in it is the one that the others become.
_TWINS = (
    "aаɑ cсϲ eе oоօο pр xх yу iі jјϳ sѕ hհһ dԁ qզԛ wԝ gցɡ nո uս "
    "AАΑ BВΒ CСϹ EЕΕ HНΗ IІΙӀ JЈ KКΚ MМΜ NΝ OОՕΟ PРΡ SЅՏ TТΤ XХΧ YУΥҮ ZΖ LԼ UՍ ГΓ ПΠ ФΦ"
)
# These pass for each other only inside a word.
_COUSINS = "aаα kкκ pрρ vν iι xхχ uи nп mт rг bь еë ЕË wա fք lӏ"
_LETTER_OF = {name: re.compile(f"[{letters}]") for name, letters in _ALPHABETS.items()}
_RUN_OF_ONE_ALPHABET = re.compile(
    "|".join(
        f"[{letters}][^{''.join(other for other in _ALPHABETS.values() if other != letters)}]*"
        for letters in _ALPHABETS.values()
    )
)
_WORD = re.compile(f"[{''.join(_ALPHABETS.values())}]+")
_FOREIGN_TO_LATIN = re.compile("[Ά-և]")
_OUR_LETTER = re.compile("[A-Za-zÀ-ɏА-яԱ-և]")
_REACH = 80
_NEIGHBOURS = 6


class Respelling(NamedTuple):
    span: Span
    word: str
    mixed: bool
    """Two alphabets meet inside the word; otherwise all of it is in an alphabet foreign to its neighbours."""


class _Reading(NamedTuple):
    own: str | None
    """The word's one alphabet, or None if it has several."""
    spellings: dict[str, str]


def _tables(shapes: str) -> dict[str, dict[int, str]]:
    tables: dict[str, dict[int, str]] = {"latin": {}, "cyrillic": {}, "armenian": {}}
    for shape in shapes.split():
        for alphabet, table in tables.items():
            ours = [letter for letter in shape if _LETTER_OF[alphabet].match(letter) and _OUR_LETTER.match(letter)]
            if ours:
                table.update({ord(letter): ours[0] for letter in shape if letter not in ours})
    return tables


_STRICT, _LOOSE = _tables(_TWINS), _tables(f"{_TWINS} {_COUSINS}")
_SPELLED_IN = {name: re.compile(f"[{letters}]+") for name, letters in _ALPHABETS.items()}


@lru_cache(maxsize=50_000)
def _reading(word: str) -> _Reading:
    present = [name for name, letter in _LETTER_OF.items() if letter.search(word)]
    own = present[0] if len(present) == 1 else None
    if own == "greek":
        return _Reading(own, {})
    for tables in (_STRICT,) if own else (_STRICT, _LOOSE):
        spelled = {name: word if name == own else word.translate(table) for name, table in tables.items()}
        if spellings := {name: text for name, text in spelled.items() if _SPELLED_IN[name].fullmatch(text)}:
            return _Reading(own, spellings)
    return _Reading(own, {})


def respellings(text: str) -> Iterator[Respelling]:
    """The disguised words of `text`, in order. Each proper spelling is as long as the disguised one."""
    if text.isascii() or not _FOREIGN_TO_LATIN.search(text):
        return
    changes = [run.start() for run in _RUN_OF_ONE_ALPHABET.finditer(text)][1:]
    for window in union(Span(max(0, at - _REACH), min(len(text), at + _REACH)) for at in changes):
        words = list(_WORD.finditer(text, *window))
        # The window may cut its outermost words.
        words = words[window.start > 0 : len(words) - (window.end < len(text))]
        readings = [_reading(word[0]) for word in words]
        for at, (word, reading) in enumerate(zip(words, readings, strict=True)):
            if not reading.spellings or (reading.own and len(reading.spellings) == 1):
                continue
            proper = _choose(word[0], at, readings)
            if proper != word[0]:
                yield Respelling(Span(*word.span()), proper, reading.own is None)


def _choose(word: str, at: int, readings: Sequence[_Reading]) -> str:
    own, spellings = readings[at]
    if len(spellings) == 1:
        return next(iter(spellings.values()))
    before, after = readings[max(0, at - _NEIGHBOURS) : at][::-1], readings[at + 1 : at + 1 + _NEIGHBOURS]
    sides = [[next(iter(r.spellings)) for r in side if len(r.spellings) == 1] for side in (before, after)]
    nearest = {side[0] for side in sides if side}
    votes = [name for name in (nearest if len(nearest) == 1 else sides[0] + sides[1]) if name in spellings]
    if own is None:
        return spellings[max(spellings, key=votes.count)]
    disguised_nearby = any(r.own is None for r in (*before, *after))
    # XX, OPEC and СССР are at home in any text, and a lone neighbour proves nothing.
    doubtful = (len(word) > 1 and word.isupper()) or sum(map(len, sides)) < 2 or len(nearest) > 1
    if not word.strip("X") or (doubtful and not disguised_nearby):
        return word
    return spellings[max(spellings, key=lambda name: (votes.count(name), name == own))]
