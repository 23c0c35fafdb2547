"""What human works score in each language, the level that follows from it, and the false alarms measured there."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import sqrt
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import numpy as np

from detectors.generated.findings import FalseAlarms
from detectors.generated.significance import Floats, HumanScores, adjusted

VERSION = 1
# Half of the 1% that is promised, since a sample never holds every kind of writer.
AIMED_RATE = 0.005
HIGHEST_LEVEL = 0.01
FOLDS = 10

logger = logging.getLogger(__name__)


class ScoredWork(NamedTuple):
    """The score and the number of words of each fragment."""

    scores: Floats
    words: Floats


@dataclass(frozen=True)
class Rule:
    """Decides which fragments of a work are flagged."""

    human: HumanScores
    level: float

    @classmethod
    def fit(cls, works: Sequence[ScoredWork]) -> "Rule":
        human = HumanScores.fit(np.concatenate([w.scores for w in works]), np.concatenate([w.words for w in works]))
        lowest = sorted(adjusted(human.p_values(*work)).min() for work in works)
        # A new work falls below the k-th lowest of n with probability k / (n + 1).
        allowed = AIMED_RATE * (len(works) + 1)
        level = lowest[int(allowed) - 1] if allowed >= 1 else lowest[0] * allowed
        return cls(human, float(min(level, HIGHEST_LEVEL)))

    def flags(self, work: ScoredWork) -> bool:
        return bool(adjusted(self.human.p_values(*work)).min() <= self.level)


@dataclass(frozen=True)
class Reference:
    rule: Rule
    false_alarms: FalseAlarms


def false_alarms(flags: Sequence[bool], collection: str | None = None) -> FalseAlarms:
    """The share flagged, with the upper end of its 95% Wilson interval."""
    count, rate, z = len(flags), sum(flags) / len(flags), 1.96
    bound = (rate + z * z / (2 * count) + z * sqrt(rate * (1 - rate) / count + (z / (2 * count)) ** 2)) / (
        1 + z * z / count
    )
    return FalseAlarms(
        rate=round(rate, 4),
        at_most=round(bound, 4),
        works=count,
        basis="shipped" if collection is None else "institution",
        collection=collection,
    )


def calibrate(works: Sequence[ScoredWork], collection: str) -> Reference:
    """Fit a rule to human works. Each work counts towards the measured rate under a rule fitted without it."""
    flags = []
    for fold in range(FOLDS):
        rule = Rule.fit([work for at, work in enumerate(works) if at % FOLDS != fold])
        flags += [rule.flags(work) for work in works[fold::FOLDS]]
    return Reference(Rule.fit(works), false_alarms(flags, collection))


def save(references: dict[str, Reference], model: str, path: Path) -> None:
    """Replace the file in one step, since running workers read it for every check."""
    content = {"version": VERSION, "model": model, "languages": {k: asdict(v) for k, v in references.items()}}
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(json.dumps(content, indent=1, ensure_ascii=False) + "\n")
    Path(file.name).chmod(0o644)
    Path(file.name).replace(path)


def load(path: Path, model: str) -> dict[str, Reference]:
    """References by language; none if the file is missing, or was made for other weights, whose scores differ."""
    if not path.exists():
        return {}
    try:
        content = json.loads(path.read_bytes())
        if (content["version"], content["model"]) != (VERSION, model):
            logger.warning("%s was made for another model and is not used. Run `recalibrate` again.", path)
            return {}
        return {
            language: Reference(
                Rule(HumanScores(**entry["rule"]["human"]), entry["rule"]["level"]), entry["false_alarms"]
            )
            for language, entry in content["languages"].items()
        }
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged. Delete it, or run `recalibrate` again.") from error
