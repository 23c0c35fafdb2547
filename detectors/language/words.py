"""What counts as a word."""

import re

WORD = re.compile(r"[^\W_]+(?:[-'’՚՛՜՞][^\W_]+)*")
"""A word as a reader counts it, with its inner hyphens, apostrophes and Armenian intonation marks."""

TOKEN = re.compile(r"\w+")
"""The unit of matching in folded text. It ends at a hyphen, since writers hyphenate differently."""


def count_words(text: str) -> int:
    return sum(1 for _ in WORD.finditer(text))
