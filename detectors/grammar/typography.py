"""The corrector works on plain typography. Its replacements get the writer's own back."""

import re

from detectors.grammar.lexicon import RUSSIAN
from detectors.grammar.tokens import in_case_of

_DASH = re.compile(r"(?<= )-(?!\w)")
_WORD_WITH_YE = re.compile("[А-я]*[Ее][а-я]*")


class Typography:
    def __init__(self, text: str) -> None:
        self._dash = "–" if text.count(" – ") > text.count(" — ") else "—"
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"
        self._writes_yo = "ё" in text

    def dress(self, replacement: str) -> str:
        replacement = _DASH.sub(self._dash, replacement).replace("'", self._apostrophe)
        return _WORD_WITH_YE.sub(_with_yo, replacement) if self._writes_yo else replacement


def _with_yo(found: re.Match[str]) -> str:
    word = found[0]
    likeliest = str(RUSSIAN.parses(word.lower())[0].word)
    return in_case_of(word, likeliest) if "ё" in likeliest and RUSSIAN.knows(word.lower()) else word
