"""A work or a source as matching sees it: folded sentences, and one list of their words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from detectors.language.folding import Folded, fold
from detectors.language.hyphens import Hyphenation
from detectors.language.identify import identify
from detectors.language.sentences import split, split_run_ins
from detectors.language.words import TOKEN
from detectors.spans import Span

# Hard-wrapped text has no line this long, so where there is one, each line is a paragraph.
_LONG_LINE = re.compile(r"^.{300}", re.MULTILINE)
_LINE = re.compile(r"[^\n]+")
_LINES = re.compile(r"[^\n]+(?:\n(?![ \t\r]*\n)[^\n]+)*")


class Unit(NamedTuple):
    """A sentence: `within` of the text `folded`, which came from `origin` onwards."""

    language: str
    folded: Folded
    origin: int
    within: Span

    @property
    def text(self) -> str:
        return self.folded.text[self.within.start : self.within.end]

    @property
    def span(self) -> Span:
        start, end = self.folded.original(*self.within)
        return Span(self.origin + start, self.origin + end)

    def words(self) -> list[str]:
        text = self.text
        lower = text.lower()
        return TOKEN.findall(lower) if len(lower) == len(text) else [word.lower() for word in TOKEN.findall(text)]

    def locate(self, start: int, end: int) -> Span:
        start, end = self.folded.original(self.within.start + start, self.within.start + end)
        return Span(self.origin + start, self.origin + end)


class Text:
    def __init__(self, content: str, language: str, units: list[Unit]) -> None:
        self.content, self.language, self.units = content, language, units

    @classmethod
    def of_source(cls, content: str) -> "Text":
        """Sources are indexed by the million and need no structure, so this is much quicker than a Document."""
        language = identify(content)
        return cls(content, language, list(_units(content, language)))

    @cached_property
    def spans(self) -> list[Span]:
        return [unit.span for unit in self.units]

    @cached_property
    def unit_words(self) -> list[list[str]]:
        return [unit.words() for unit in self.units]

    @cached_property
    def words(self) -> list[str]:
        return list(chain.from_iterable(self.unit_words))

    @cached_property
    def first_words(self) -> list[int]:
        """The number of each sentence's first word, and then the count of all words."""
        return list(accumulate(map(len, self.unit_words), initial=0))

    def unit_at(self, offset: int) -> int:
        return max(0, bisect_right(self.units, offset, key=lambda unit: unit.span.start) - 1)

    def unit_of_word(self, word: int) -> int:
        return bisect_right(self.first_words, word) - 1

    def span_of_units(self, units: range) -> Span:
        return Span(self.units[units[0]].span.start, self.units[units[-1]].span.end)

    def span_of_words(self, words: range) -> Span:
        """The characters of these words, with the punctuation of a sentence that they begin or end."""
        return Span(self._edges(words[0]).start, self._edges(words[-1]).end)

    def _edges(self, word: int) -> Span:
        number = self.unit_of_word(word)
        unit, position = self.units[number], word - self.first_words[number]
        tokens = [token.span() for token in TOKEN.finditer(unit.text)]
        start = tokens[position][0] if position else 0
        return unit.locate(start, tokens[position][1] if position < len(tokens) - 1 else unit.within.length)


def _units(content: str, language: str) -> Iterator[Unit]:
    hyphenation = Hyphenation(content)
    for paragraph in (_LINE if _LONG_LINE.search(content) else _LINES).finditer(content):
        folded = fold(paragraph[0], hyphenation)
        own_language = identify(folded.text, language)
        for sentence in split(folded.text):
            for within in split_run_ins(folded.text, sentence, own_language):
                yield Unit(own_language, folded, paragraph.start(), within)
