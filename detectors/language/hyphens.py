"""Tells a hyphen that belongs to a word from one that only breaks it at the end of a line."""

import re
from functools import cached_property

_HEADS = frozenset(
    "well self non so half full high low long short first second third two three four five cross world "
    "из кое во научно социально северо юго вице экс бизнес интернет онлайн веб санкт нью "
    "peut là au dix vingt quatre".split()
)
_TAILS = frozenset(
    "based known term old year called scale level making related like free driven specific oriented "
    "либо нибудь таки "
    "même mêmes il ils elle elles vous nous là ci".split()
)
_PRONOUNS = frozenset(
    "кто что как где когда куда почему кого чего кому чему кем чем ком какой какая какое какие каких каким "
    "какого какую каком какому какими чей откуда зачем сколько".split()
)

_CONJUNCTIONS = frozenset(["und", "oder", "bzw", "sowie"])
_WORD = re.compile(r"\w+(?:-\w+)*")
_BREAK = re.compile(r"[-‐\u00ad](?<=\w.)[ \t]*\r?\n[ \t]*(\w{1,40})")
_WORD_END = re.compile(r"[^\W\d_]+\Z")
# Hyphenated typesetting breaks a word in a tenth of its lines or more; compounds alone end about one in a hundred.
_TYPESET_SHARE = 0.05
_FEW_LINES, _FEW_TYPESET_LINES = 5, 20


class Hyphenation:
    """What one text, with its line ends, shows about its own hyphens."""

    def __init__(self, text: str, typeset: bool = False) -> None:
        """A `typeset` text, such as a PDF, is more likely to break words than one from an editor."""
        self._text, self._typeset = text, typeset

    def joint(self, before: str, tail: str) -> str:
        """What replaces the hyphen and line end between the text `before` and the word `tail`."""
        if tail in _CONJUNCTIONS:  # "Vor- und Nachteile"
            return "- "
        return "-" if self._is_compound(_last_word(before), tail) else ""

    def _is_compound(self, head: str, tail: str) -> bool:
        if not head:
            return True
        first, second = head.lower(), tail.lower()
        if f"{first}-{second}" in self._words:
            return True
        if first + second in self._words:
            return False
        if not tail.isalpha() or tail[0].isupper() != head[-1].isupper() or min(len(head), len(tail)) == 1:
            return True
        if not self._breaks_words:
            return True
        if first in ("из", "во", "so", "au"):  # also the first syllables of many plain words
            return second in ("за", "под", "первых", "вторых", "called", "delà", "dessus", "dessous")
        return first in _HEADS or second in _TAILS or (second == "то" and first in _PRONOUNS)

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._text.lower().replace("‐", "-")))

    @cached_property
    def _breaks_words(self) -> bool:
        lines = sum(len(line) > 25 for line in self._text.splitlines())
        joined = [
            (_last_word(self._text[max(0, found.start() - 40) : found.start()]) + found[1]).lower()
            for found in _BREAK.finditer(self._text)
        ]
        seen_whole = sum(word in self._words for word in joined)
        if lines < (_FEW_TYPESET_LINES if self._typeset else _FEW_LINES) or seen_whole > len(joined) / 5:
            return True
        return len(joined) > max(0 if self._typeset else 2, _TYPESET_SHARE * lines)


def _last_word(text: str) -> str:
    found = _WORD_END.search(text[-40:])
    return found[0] if found else ""
