"""Russian word families, from a small convolutional tagger that finds a word's root."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from detectors.inference.arrays import Floats

WEIGHTS = Path(__file__).parent.parent / "weights" / "coherence" / "roots.npz"
LETTERS = "абвгдежзийклмнопрстуфхцчшщъыьэюя-"
LAYERS = 3
REACH = 2
"""Letters that a layer sees on each side."""

_TAGGABLE = re.compile(f"[{LETTERS}]{{1,32}}")
_ALTERNATIONS = [
    (re.compile(old), new)
    for old, new in [
        ("[ьй]$", ""),
        ("(?<=..[бвмпф])л$", ""),
        ("(?<=..)[чц]$", "к"),
        ("(?<=..)жд$", "д"),
        ("(?<=..)ж$", "г"),
        ("(?<=..)ш$", "х"),
        ("(?<=..)щ$", "т"),
    ]
]


def is_taggable(word: str) -> bool:
    return bool(_TAGGABLE.fullmatch(word))


def families(lemma: str) -> tuple[str, ...]:
    """The root, or prefix and root where the root alone is too short or too productive to have one meaning."""
    if not is_taggable(lemma):
        return ()
    weights, productive = shipped_tagger()
    prefix, root = split(lemma, weights)
    family = prefix.removeprefix("не") + root if len(root) < 4 or root in productive else root
    return (family,) if len(family) >= 3 else ()


def split(word: str, weights: Mapping[str, Floats]) -> tuple[str, str]:
    """What precedes the last root of a word, and that root with its alternations undone."""
    hidden = np.zeros((len(word) + 2 * REACH, weights["letters"].shape[1]), np.float32)
    inner = hidden[REACH:-REACH]
    inner += weights["letters"][[LETTERS.index(letter) for letter in word]]
    windows = np.arange(len(word))[:, None] + np.arange(2 * REACH + 1)
    for filters, bias in zip(weights["filters"], weights["biases"], strict=True):
        inner += np.maximum(hidden[windows].reshape(len(word), -1) @ filters + bias, 0)
    as_first, as_last = weights["ends"] @ inner.T
    last = int((np.maximum.accumulate(as_first) + as_last).argmax())
    first = int(as_first[: last + 1].argmax())
    root = word[first : last + 1]
    for old, new in _ALTERNATIONS:
        root = old.sub(new, root)
    return word[:first], root


@cache
def shipped_tagger() -> tuple[dict[str, Floats], frozenset[str]]:
    with np.load(WEIGHTS) as stored:
        weights = {name: stored[name].astype(np.float32) for name in stored if name != "productive"}
        return weights, frozenset(stored["productive"].tolist())
