"""Translated sentences, each with a decoy: a source sentence on the same subject that says something else."""

from pathlib import Path
from random import Random
from typing import NamedTuple

from detectors.language.folding import folded_text
from detectors.language.words import count_words
from training.corpus import held_out, rows

_LENGTHS = range(10, 25)
_RELATED = (1.5, 2.8)
"""On the STS scale, 2 is "not equivalent, but share some details"."""


class Case(NamedTuple):
    """`work` is in `language`; `source` and `decoy` are in the other of Russian and English."""

    work: str
    language: str
    source: str
    decoy: str

    @property
    def source_language(self) -> str:
        return "en" if self.language == "ru" else "ru"


def cases(data: Path, *, test: bool) -> list[Case]:
    """From the STS benchmark, which nothing that ships is trained on. Half of the works are Russian."""
    chosen = {
        row["a"]["en"]: row
        for row in rows(data, "reuse/pairs_stsb")
        if _RELATED[0] <= row["score"] <= _RELATED[1]
        and all(count_words(row[side][language]) in _LENGTHS for side in "ab" for language in ("ru", "en"))
        and held_out(row["a"]["en"], 0.65) == test
    }
    found = []
    for at, row in enumerate(Random(0).sample(list(chosen.values()), len(chosen))):
        own, other = ("ru", "en") if at % 2 else ("en", "ru")
        work, source, decoy = map(folded_text, (row["a"][own], row["a"][other], row["b"][other]))
        found.append(Case(work, own, source, decoy))
    return found
