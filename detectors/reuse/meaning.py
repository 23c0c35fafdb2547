"""LaBSE's view of sentences, remembered, so that a source that a whole class draws on is encoded once."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detectors.inference.arrays import Floats
from detectors.inference.embedding import pool, token_states

REMEMBERED_SENTENCES = 3000  # about 150 MB


class Meaning(NamedTuple):
    vector: Floats
    states: NDArray[np.float16]


_remembered: OrderedDict[str, Meaning] = OrderedDict()


def meanings(texts: Iterable[str]) -> dict[str, Meaning]:
    wanted = list(dict.fromkeys(texts))
    found = {text: _remembered.pop(text) for text in wanted if text in _remembered}
    if new := [text for text in wanted if text not in found]:
        states = token_states(new)
        found.update(zip(new, map(Meaning, pool(states), (rows.astype(np.float16) for rows in states)), strict=True))
    _remembered.update(found)
    while len(_remembered) > REMEMBERED_SENTENCES:
        _remembered.popitem(last=False)
    return found


def forget() -> None:
    _remembered.clear()


def cosine(ours: Sequence[Meaning], theirs: Sequence[Meaning]) -> float:
    """Between two runs of sentences. The mean vector stands in for encoding a run as a whole."""
    first, second = (np.sum([part.vector * len(part.states) for part in side], axis=0) for side in (ours, theirs))
    return float(first @ second / np.sqrt((first @ first) * (second @ second)))
