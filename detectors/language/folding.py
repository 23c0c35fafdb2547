"""Undoes disguises and typography, so that equal words compare equal, and remembers where each character was."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from detectors.language.hyphens import Hyphenation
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
    **dict.fromkeys("‐‑֊", "-"),
    **dict.fromkeys("\u00a0\u2800\u3164\uffa0", " "),
    "ё": "е",
    "Ё": "Е",
}
# These become hyphens last, since a dash at the end of a line never breaks a word.
_DASHES = "‒–—―−"
_OTHER_LENGTH = {"…": "...", "և": "եւ", "՞": "", "՜": "", "՛": ""}
_PLAIN = r"\t\n\r -~¡-¬®-ſА-яԱ-Ֆա-ֆ։՝№" + _DASHES
_UNUSUAL = re.compile(f"[^{_PLAIN}]")
_CHARACTER = re.compile(f"\u00ad[ \t]*\r?\n[ \t]*|[^{_PLAIN}][{_MARKS}]*")
_IS_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_IS_MARK = re.compile(f"[{_MARKS}]")
_LETTER = r"[^\W\d_]"
_BROKEN_WORD = re.compile(rf"[-–—](?<=\w.)[ \t]*(?:\r\n?|\n)[ \t]*(?=({_LETTER}{{1,40}}|\d))")
_SPACED_HINT = re.compile(r" \w \w \w\b")
_SPACED = re.compile(rf"(?<![\w'-]){_LETTER}(?:(?: ?[,.;:!?-])?(?: {{1,4}}|\n){_LETTER}(?![\w']))+")
_SPACED_CORE = re.compile(rf"(?:{_LETTER} ){{4}}{_LETTER}")
_SINGLE_SPACE = re.compile(r"(?<=[^\s,.;:!?]) (?=\S)")
_ODD_SPACE = re.compile(r"[^\S ]")
_MARKUP_HINTS = ("*", "_", "`", "](", "\n>")
_MARKUP = re.compile(
    r"(?=[*_`\[>])(?:"
    r"(?<![\w*])\*{1,3}(?=[\w\"(])([^*]{1,1000})(?<=\S)\*{1,3}(?![\w*])"
    r"|(?<!\w)_{1,3}(?=[^\W_])([^_]{1,1000})(?<=\S)_{1,3}(?!\w)"
    r"|`([^`'\n]{1,200})`"
    r"|\[([^\[\]]{1,300})\]\((?:https?:|mailto:|[./#])[^\s()]{0,500}\)"
    r"|(?<=\n)>+)"
)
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
    # For a part: where it starts in the whole, after and before folding.
    _skipped: int = 0
    _origin: int = 0

    def original(self, start: int, end: int) -> Span:
        """The span of the unfolded text that became `text[start:end]`. An empty span follows the letter before it."""
        empty = start == end
        start, end = start + self._skipped, end + self._skipped
        for step in reversed(self._steps):
            start, end = step.start(start), step.end(end)
        end = max(0, end - self._origin)
        return Span(end if empty else start - self._origin, end)

    def part(self, start: int, end: int) -> "Folded":
        """`text[start:end]`, as the folding of just the characters that it came from."""
        origin = self._origin + self.original(start, end).start
        return Folded(self.text[start:end], self._steps, self._skipped + start, origin)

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


def fold(text: str, hyphenation: Hyphenation | None = None) -> Folded:
    """`text` without disguises, with single spaces and plain typography. Case is kept.

    To fold a part of a longer text, pass the `hyphenation` of the whole.
    """
    folded = fold_characters(text)
    if any(hint in text for hint in _MARKUP_HINTS):
        folded = folded._edited(_markup(folded.text))
    if "\n" in text or "\r" in text:
        folded = folded._edited(_broken_words(folded.text, hyphenation or Hyphenation(folded.text)))
    folded = folded._edited(
        (gap.start(), gap.end(), "")
        for span in spaced_out(folded.text)
        for gap in _SINGLE_SPACE.finditer(folded.text, *span)
    )
    spaced = folded.text.replace("\n", " ")
    for dash in _DASHES:
        spaced = spaced.replace(dash, "-")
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


def _broken_words(text: str, hyphenation: Hyphenation) -> Iterator[_Edit]:
    for found in _BROKEN_WORD.finditer(text):
        start, end = found.span()
        yield start, end, hyphenation.joint(text[max(0, start - 40) : start], found[1]) if text[start] == "-" else "-"


def _markup(text: str) -> Iterator[_Edit]:
    """Markdown files keep their marks in the text, yet must match the same words in any other format."""
    for found in _MARKUP.finditer(text):
        content = found.span(found.lastindex) if found.lastindex else (found.end(), found.end())
        yield found.start(), content[0], ""
        if content[1] < found.end():
            yield content[1], found.end(), ""
