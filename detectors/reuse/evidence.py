"""The log-odds that a piece of a work was made from a piece of a source, from ever costlier evidence.

Each stage is a logistic regression, fitted apart for pairs in one language and in two.
"""

import json
import math
import re
from functools import cache
from pathlib import Path
from typing import Literal

from detectors.reuse.bags import Overlap

FOLDER = Path(__file__).parent.parent / "weights" / "reuse"
Stage = Literal["words", "meaning"]

CHANCE_OVERLAP = 0.5
_NUMBER = re.compile(r"\d+")


def word_features(overlap: Overlap) -> list[float]:
    # Likeness above or below chance tells more the more the sentences say.
    size = min(overlap.weight / max(overlap.mutual, 0.01), 120)
    return [1, min(overlap.ours, overlap.theirs), (overlap.mutual - CHANCE_OVERLAP) * math.sqrt(size)]


def meaning_features(overlap: Overlap, cosine: float, ours: str, theirs: str) -> list[float]:
    our_numbers, their_numbers = set(_NUMBER.findall(ours)), set(_NUMBER.findall(theirs))
    # Numbers that one side lacks may have been spelled out or dropped. Different ones on both sides tell more.
    clash = min(len(our_numbers - their_numbers), len(their_numbers - our_numbers), 2)
    stretch = abs(math.log((len(ours) + 20) / (len(theirs) + 20)))
    return [*word_features(overlap), cosine, clash, stretch]


def log_odds(stage: Stage, translated: bool, features: list[float]) -> float:
    return sum(map(float.__mul__, _weights()[model_name(stage, translated)], map(float, features)))


def model_name(stage: Stage, translated: bool) -> str:
    return f"{stage}/{'two languages' if translated else 'one language'}"


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads((FOLDER / "evidence.json").read_text("utf-8"))
    return weights
