"""The sentence-pair classifier: LaBSE's top two layers, adapted, reading both sentences at once.

The lower layers have already run on each sentence for its vector, so a pair costs a fifth of a sentence more.
It corrects the log-odds that the cheaper evidence gave.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from detectors.inference.adapters import UpperLayers
from detectors.inference.models import LABSE
from detectors.reuse.evidence import FOLDER
from detectors.reuse.meaning import Meaning

WEIGHTS = FOLDER / "classifier.safetensors"


class Pair(NamedTuple):
    ours: Sequence[Meaning]
    theirs: Sequence[Meaning]
    odds: float


def judge(pairs: Sequence[Pair]) -> list[float]:
    if not pairs:
        return []
    layers = load()
    sides, head, (prior, bias) = (layers.weights[name] for name in ("sides", "head", "calibration"))
    joined = [
        np.concatenate([part.states + sides[side] for side, parts in enumerate(pair[:2]) for part in parts])
        for pair in pairs
    ]
    odds = np.concatenate(layers.run(joined)) @ head + prior * np.array([pair.odds for pair in pairs]) + bias
    return list(map(float, odds))


@cache
def load() -> UpperLayers:
    return UpperLayers(LABSE, WEIGHTS, first_token_only=True)
