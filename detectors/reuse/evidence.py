"""The log-odds that a piece of a work was made from a piece of a source, from ever costlier evidence.

Each stage is a logistic regression, fitted apart for pairs in one language and in two.
"""

import json
import math
import operator
import re
from functools import cache
from pathlib import Path
from typing import Literal

from detectors.reuse.bags import Overlap

FOLDER = Path(__file__).parent.parent / "weights" / "reuse"
Stage = Literal["words", "meaning"]

CHANCE_OVERLAP = 0.5
TELLING_WEIGHT = 25
"""About four content words. Shorter sentences are alike by chance, so they count only beside others."""
TELLING_CHARACTERS = 50
_NUMBER = re.compile(r"\d+")


def word_features(overlap: Overlap) -> list[float]:
    # Likeness above or below chance tells more the more the sentences say.
    size = min(max(overlap.weight, TELLING_WEIGHT), 120)
    return [1, min(overlap.ours, overlap.theirs), (overlap.mutual - CHANCE_OVERLAP) * math.sqrt(size), overlap.order]


def meaning_features(overlap: Overlap, cosine: float, ours: str, theirs: str, translated: bool) -> list[float]:
    our_numbers, their_numbers = set(_NUMBER.findall(ours)), set(_NUMBER.findall(theirs))
    # Numbers that one side lacks may have been spelled out or dropped. Different ones on both sides tell more.
    clash = min(len(our_numbers - their_numbers), len(their_numbers - our_numbers), 2)
    # A translation is about as long as its original, while a paraphrase may be of any length.
    stretch = abs(math.log((len(ours) + 20) / (len(theirs) + 20))) if translated else 0
    return [*word_features(overlap), cosine, clash, stretch]


def log_odds(stage: Stage, translated: bool, features: list[float], telling: float) -> float:
    """`telling` is the size of the smaller side, where 1 is just enough to be evidence on its own."""
    odds: float = sum(map(operator.mul, _weights(stage, translated), features))
    return odds if telling >= 1 else min(odds, 5 * telling - 2)


def model_name(stage: Stage, translated: bool) -> str:
    return f"{stage}/{'two languages' if translated else 'one language'}"


@cache
def _weights(stage: Stage, translated: bool) -> list[float]:
    weights: dict[str, list[float]] = json.loads((FOLDER / "evidence.json").read_text("utf-8"))
    return weights[model_name(stage, translated)]
