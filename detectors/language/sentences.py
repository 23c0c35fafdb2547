"""Sentence boundaries in any of the six languages, inside quotations too."""

import re
from collections.abc import Iterator

from detectors.language.data import ABBREVIATIONS, ABBREVIATIONS_BEFORE_NUMBERS, GERMAN_MONTHS, STOP_WORDS
from detectors.spans import Span

LONGEST_SENTENCE = 700
"""In characters. A longer run is cut at a clause, so that text with no full stops costs no more than other text."""

_END = re.compile(
    r"""([.!?…։:])(?<![.!?…].)[.!?…]*+
        (?:[\u0020\u00a0\u202f]?[»”](?!\w)|["“’')\]«](?!\w)){0,3}+  # closing marks, spaced in French
        (?:\[[\d,\ –-]{1,20}\])?                                   # a reference placed after the stop
        \s++
        (?=[-–—"«»„“‘'(\[¿¡\s\u200b-\u200d\u2060\ufeff]{0,5}(\w+))""",
    re.VERBOSE,
)
SHORTEST_RUN_IN = 20
_CAPITAL = re.compile(r" ([A-ZÀ-ÝА-ЯԱ-Ֆ][a-zà-ÿа-яա-ֆ]{0,9})(?=,? (\w))")
_ALWAYS_CAPITAL = frozenset("i a c d m s t may will sie ihr ihre ihnen ihren ihrem ihrer вы вам вас ваш".split())
_LAST_WORD = re.compile(r"\w*$")
_ARMENIAN = re.compile("[Ա-և]")
_STARTS_ANEW = frozenset("the a an it he she they we this that these but in i however there".split())


def split(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of the paragraph `text[start:end]`, without the white space around them."""
    end = len(text) if end is None else end
    sentences: list[Span] = []
    for stop in _END.finditer(text, start, end):
        if _ends_sentence(text, start, stop):
            sentences += _pieces(text, start, stop.end())
            start = stop.end()
    sentences += _pieces(text, start, end)
    return sentences


def split_run_ins(folded: str, sentence: Span, language: str) -> list[Span]:
    """Cut a sentence where a full stop is missing, as after a heading that was run into its paragraph.

    The sign is a function word with a capital, after a word that could end a sentence.
    """
    stop_words = STOP_WORDS.get(language, frozenset())
    start, parts = sentence.start, []
    for found in _CAPITAL.finditer(folded, start + SHORTEST_RUN_IN, sentence.end - SHORTEST_RUN_IN):
        word = found[1].lower()
        if word in stop_words and word not in _ALWAYS_CAPITAL and found.start() - start >= SHORTEST_RUN_IN:
            before = folded[start : found.start()].rpartition(" ")[2]
            in_title_case = before[:1].isupper() and found[2].isupper()
            if before[-1:].isalnum() and before.lower() not in stop_words and not in_title_case:
                parts.append(Span(start, found.start()))
                start = found.start() + 1
    return [*parts, Span(start, sentence.end)]


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    mark, following, at = stop[1], stop[2], stop.start()
    if mark == "։":
        return True
    if mark == ":":  # typed in place of the Armenian full stop
        return bool(_ARMENIAN.search(text, max(start, at - 12), at)) and not following[0].islower()
    if following[0].islower():
        return False
    if mark != ".":
        return True
    if text[max(start, at - 7) : at].isalpha() and at - start > 7:
        return True
    last = _LAST_WORD.search(text, max(start, at - 8), at)
    assert last
    word = last[0].lower()
    if word in ABBREVIATIONS or (following[0].isdigit() and (len(word) == 1 or word in ABBREVIATIONS_BEFORE_NUMBERS)):
        return False
    if word.isdigit():  # "3. Oktober", or the number of a list item
        is_ordinal = len(word) < 3 and following.lower().rstrip("s") in GERMAN_MONTHS
        return not is_ordinal and any(character.isalpha() for character in text[start:at])
    if word == "al":
        return "(" not in text[stop.end() : stop.start(2)] and "[" not in text[stop.end() : stop.start(2)]
    if word == "г":  # the year in "2020 г. Затем", but the town in "г. Москва"
        return text[max(start, at - 6) : at - 1].strip()[-1:].isdigit()
    if len(word) == 1:  # an initial, unless a new sentence plainly follows, as after "the U.S."
        if last[0].isupper():
            return len(following) > 1 and following.lower() in _STARTS_ANEW
        return word not in "zsvpс" and text[max(start, at - 4) : at].lower().replace(" ", "")[-3:] not in _JOINING
    return True


_JOINING = frozenset({"e.g", "i.e", "т.е", "т.к", "т.н", "т.ч", "d.h", "u.a"})


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_SENTENCE:
        earliest, latest = start + LONGEST_SENTENCE // 4, start + LONGEST_SENTENCE * 3 // 4
        cuts = (text.rfind(mark, earliest, latest) for mark in (". ", "; ", ": ", ", ", " ", "\n"))
        cut = next((at + 1 for at in cuts if at >= 0), latest)
        yield from _pieces(text, start, cut)
        start = cut
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    if start < end:
        yield Span(start, end)
