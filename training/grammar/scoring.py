"""Comparing corrections with references by a token diff. Figures are close to the M2 scorer's, but not the same."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from detectors.documents import from_text
from detectors.documents.model import Document
from training.grammar.real import Corrected

TokenEdit = tuple[int, int, tuple[str, ...]]
SENTENCES_A_WORK = 50


class Work(NamedTuple):
    """Sentences as the paragraphs of a document, so that they pass through all that a student's work would."""

    document: Document
    examples: Sequence[Corrected]
    starts: list[int]


def works(examples: Sequence[Corrected]) -> Iterator[Work]:
    for at in range(0, len(examples), SENTENCES_A_WORK):
        some = examples[at : at + SENTENCES_A_WORK]
        starts = [0, *accumulate(len(example.source) + 2 for example in some[:-1])]
        yield Work(from_text("\n\n".join(example.source for example in some)), some, starts)


def token_edits(source: str, target: str) -> set[TokenEdit]:
    if source == target:
        return set()
    old, new = _tokens(source), _tokens(target)
    edits: set[TokenEdit] = set()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and end - start == new_end - new_start:
            edits.update((at, at + 1, (word,)) for at, word in enumerate(new[new_start:new_end], start))
        elif kind != "equal":
            edits.add((start, end, tuple(new[new_start:new_end])))
    return edits


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+(?:['-]\w+)*|\S", re.sub("[‒–—]", "-", text).replace("ё", "е").replace("’", "'"))
