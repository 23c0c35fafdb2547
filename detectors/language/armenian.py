"""Tells Eastern, Western and Classical Armenian apart by character n-grams."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Literal, get_args
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Variety = Literal["eastern", "western", "classical"]
VARIETIES: tuple[Variety, ...] = get_args(Variety)
WEIGHTS = Path(__file__).parent.parent / "weights" / "armenian" / "varieties.npz"
BUCKETS = 1 << 17
WINDOW = 200
"""Characters that the classifier reads at a time."""

_MOST_WINDOWS = 5
_SEARCHED = 100 * WINDOW
_WORD = re.compile("[ա-և]+")
_IN_WORD_MARKS = re.compile("[՛՜՞\u00ad]")


def variety(text: str) -> Variety:
    """The variety of an Armenian text. A long one is sampled throughout, so that an epigraph does not decide."""
    weights, bias = _model()
    step = len(text) // min(_MOST_WINDOWS, max(1, len(text) // WINDOW)) + 1
    windows = [ngrams(text[at : at + step]) for at in range(0, len(text), step)]
    votes = [_softmax(weights[found].sum(0) / np.sqrt(len(found)) + bias) for found in windows if found]
    return VARIETIES[int(np.sum(votes, axis=0).argmax())] if votes else "eastern"


def ngrams(text: str) -> list[int]:
    """The buckets of the 1- to 5-grams in the first `WINDOW` characters of Armenian words."""
    plain = _IN_WORD_MARKS.sub("", unicodedata.normalize("NFC", text[:_SEARCHED]).lower())
    words = " ".join(_WORD.findall(plain))[:WINDOW]
    padded = f" {words} " if words else ""
    pieces = {padded[at : at + size] for size in range(1, 6) for at in range(len(padded) - size + 1)}
    return sorted({crc32(piece.encode()) % BUCKETS for piece in pieces})


def _softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(logits - logits.max())
    return np.asarray(raised / raised.sum())


@cache
def _model() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    with np.load(WEIGHTS) as stored:
        return stored["weights"].astype(np.float32), stored["bias"]
