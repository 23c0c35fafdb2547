"""Undoes disguises and typography, so that equal words compare equal, and remembers where each character was."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from detectors.language.hyphens import keeps_hyphen
from detectors.language.lookalikes import respellings
from detectors.spans import Span

INVISIBLE = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef"
)
_MARKS = "\u0300-\u034e\u0350-\u036f"
_SAME_LENGTH = {
    **dict.fromkeys("«»„“”‟″〝〞＂", '"'),
    **dict.fromkeys("‘’‚‛‹›ʼ′´", "'"),
    **dict.fromkeys("‐‑‒–—―−֊", "-"),
    **dict.fromkeys("\u00a0\u2800\u3164\uffa0", " "),
    "ё": "е",
    "Ё": "Е",
}
_OTHER_LENGTH = {"…": "...", "և": "եւ", "՞": "", "՜": "", "՛": ""}
_PLAIN = r"\t\n\r -~¡-¬®-ſА-яԱ-Ֆա-ֆ։՝№"
_UNUSUAL = re.compile(f"[^{_PLAIN}]")
_CHARACTER = re.compile(f"\u00ad[ \t]*\r?\n[ \t]*|[^{_PLAIN}][{_MARKS}]*")
_IS_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_IS_MARK = re.compile(f"[{_MARKS}]")
_LETTER = r"[^\W\d_]"
_BROKEN_WORD = re.compile(rf"-(?<=\w-)[ \t]*(?:\r\n?|\n)[ \t]*(?=({_LETTER}{{1,40}}|\d))")
_WORD_END = re.compile(rf"{_LETTER}+\Z")
_SPACED_HINT = re.compile(r" \w \w \w\b")
_SPACED = re.compile(rf"(?<![\w'-]){_LETTER}(?:(?: ?[,.;:!?-])?(?: {{1,4}}|\n){_LETTER}(?![\w']))+")
_SPACED_CORE = re.compile(rf"(?:{_LETTER} ){{4}}{_LETTER}")
_SINGLE_SPACE = re.compile(r"(?<=[^\s,.;:!?]) (?=\S)")
_ODD_SPACE = re.compile(r"[^\S ]")
_SPACES = re.compile("  +")

_Edit = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class _Step:
    """The edits of one pass that moved characters, as their spans before and after it."""

    old: list[tuple[int, int]]
    new_starts: list[int]
    new_ends: list[int]

    def start(self, offset: int) -> int:
        at = bisect_right(self.new_starts, offset) - 1
        if at < 0:
            return offset
        return self.old[at][0] if offset < self.new_ends[at] else self.old[at][1] + offset - self.new_ends[at]

    def end(self, offset: int) -> int:
        at = bisect_left(self.new_starts, offset) - 1
        return offset if at < 0 else self.old[at][1] + max(0, offset - self.new_ends[at])


@dataclass(frozen=True, slots=True)
class Folded:
    text: str
    _steps: tuple[_Step, ...] = ()

    def original(self, start: int, end: int) -> Span:
        """The span of the unfolded text that became `text[start:end]`. An empty span follows the letter before it."""
        empty = start == end
        for step in reversed(self._steps):
            start, end = step.start(start), step.end(end)
        return Span(end if empty else start, end)

    def _edited(self, edits: Iterable[_Edit]) -> "Folded":
        parts: list[str] = []
        step, done, shift = _Step([], [], []), 0, 0
        for start, end, replacement in edits:
            parts += self.text[done:start], replacement
            done = end
            if len(replacement) != end - start:
                step.old.append((start, end))
                step.new_starts.append(start + shift)
                shift += len(replacement) - (end - start)
                step.new_ends.append(end + shift)
        if not parts:
            return self
        return Folded("".join(parts) + self.text[done:], (*self._steps, step) if step.old else self._steps)


def fold(text: str) -> Folded:
    """`text` without disguises, with single spaces and plain typography. Case is kept."""
    folded = fold_characters(text)
    if "\n" in text or "\r" in text:
        folded = folded._edited(_broken_words(folded.text))
    folded = folded._edited(
        (gap.start(), gap.end(), "")
        for span in spaced_out(folded.text)
        for gap in _SINGLE_SPACE.finditer(folded.text, *span)
    )
    spaced = folded.text.replace("\n", " ")
    folded = Folded(spaced if spaced.isprintable() else _ODD_SPACE.sub(" ", spaced), folded._steps)
    if "  " in folded.text:
        folded = folded._edited((gap.start(), gap.end(), " ") for gap in _SPACES.finditer(folded.text))
    return folded._edited((*found.span, found.word) for found in respellings(folded.text))


def folded_text(text: str) -> str:
    return fold(text).text


def fold_characters(text: str) -> Folded:
    """The first pass of `fold`: what can be put right without looking at words."""
    if not text.isascii():
        for fancy, plain in _SAME_LENGTH.items():
            if fancy in text:
                text = text.replace(fancy, plain)
    return Folded(text)._edited(_characters(text))


def spaced_out(text: str) -> Iterator[Span]:
    """Stretches written l i k e  t h i s, where wider gaps part the words."""
    if _SPACED_HINT.search(text):
        yield from (Span(*run.span()) for run in _SPACED.finditer(text) if _SPACED_CORE.search(run[0]))


def _characters(text: str) -> Iterator[_Edit]:
    done = 0
    while unusual := _UNUSUAL.search(text, done):
        start = unusual.start()
        found = _CHARACTER.match(text, start) or unusual
        if start > done and _IS_MARK.match(text, start):
            start -= 1
        done = found.end()
        if (plain := _plain(text[start:done])) != text[start:done]:
            yield start, done, plain


@lru_cache(maxsize=4096)
def _plain(cluster: str) -> str:
    """One character with its accents."""
    base = cluster[0]
    if base in _OTHER_LENGTH:
        return _OTHER_LENGTH[base]
    if _IS_INVISIBLE.match(base):
        return ""
    if base.isspace():
        return "\n" if base in "\x0b\x0c\x85\u2028\u2029" else " "
    # Ligatures, full-width and "mathematical" letters; superscripts and fractions mean something and stay.
    styled = unicodedata.category(base) in ("Ll", "Lu") or "\uff01" <= base <= "\uff5e"
    composed = _IS_MARK.sub("", unicodedata.normalize("NFKC" if styled else "NFC", cluster))
    return _SAME_LENGTH.get(composed, composed)


def _broken_words(text: str) -> Iterator[_Edit]:
    for found in _BROKEN_WORD.finditer(text):
        head = _WORD_END.search(text, max(0, found.start() - 40), found.start())
        yield found.start(), found.end(), "" if head and not keeps_hyphen(head[0], found[1]) else "-"
