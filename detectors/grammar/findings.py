"""What the grammar detector reports."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict


class Correction(TypedDict):
    """Replace `text[start:end]`, which is `original`, by `replacement`. An insertion has `start` equal to `end`."""

    start: int
    end: int
    original: str
    replacement: str
    rule: str
    category: str
    message: str
    """In the work's language. `explanations.explain` gives it in the reader's."""
    confidence: float
    page: NotRequired[int | None]


class GrammarFindings(TypedDict):
    corrections: list[Correction]
    """In reading order. They do not overlap."""
    counts: dict[str, int]
    """Corrections by category, the commonest first."""
    words: int
    """How many words were checked. Quotations, code, tables and the bibliography are not."""
    per_1000_words: float


def corrected_text(text: str, corrections: Iterable[Correction]) -> str:
    """`text` with every correction made."""
    parts, done = [], 0
    for correction in sorted(corrections, key=lambda correction: (correction["start"], correction["end"])):
        parts += [text[done : correction["start"]], correction["replacement"]]
        done = correction["end"]
    return "".join(parts) + text[done:]
