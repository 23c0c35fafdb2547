"""Words and marks of a sentence, and edits of its characters."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|\w+(?:[-']\w+)*|\.{2,}|\S")


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def tokenize(text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text)]


def is_word(text: str) -> bool:
    return text[:1].isalnum()


def edited(text: str, edits: Iterable[Edit]) -> str:
    """`text` after edits that do not overlap."""
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.replacement + text[edit.end :]
    return text


def capitalized(word: str) -> str:
    return word[:1].upper() + word[1:]


def in_case_of(model: str, word: str) -> str:
    return capitalized(word) if model[:1].isupper() and model != "I" else word
