"""Rebuilds detectors/weights/grammar. Run it again after a stop, and it goes on from where it was."""

import argparse
import math
import sys
import time
from pathlib import Path
from typing import NamedTuple

from detectors.grammar.corrector import WEIGHTS
from detectors.grammar.lexicon import LANGUAGES
from training.grammar import shards, thresholds
from training.grammar.fitting import Stage, fit


class Plan(NamedTuple):
    first_shards: int
    second_shards: int
    stages: tuple[Stage, ...]


_MIXED = {"second": 1, "real": 1}
PLANS = {
    "ru": Plan(
        5,
        1,
        (Stage("first", {"first": 1}, 3, 2e-3), Stage("real", {"real": 1}, 2, 5e-4), Stage("second", _MIXED, 2, 4e-4)),
    ),
    "en": Plan(21, 1, (Stage("first", {"first": 1}, 3, 2e-3), Stage("second", _MIXED, 1, 3e-4))),
}


def train(data: Path, work: Path, out: Path, language: str, deadline: float) -> bool:
    """Whether it finished before the deadline."""
    plan, folder = PLANS[language], work / language
    for name in shards.encode_missing(data, folder, language, plan.first_shards, plan.second_shards):
        print(f"{language}: encoded {name}")
        if time.monotonic() > deadline:
            return False
    network = fit(folder, plan.stages, deadline)
    if network is None:
        return False
    out.mkdir(parents=True, exist_ok=True)
    network.export(out / f"{language}.safetensors", shards.scaling(folder))
    thresholds.choose(data, language, out)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.grammar", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--work", type=Path, required=True, help="for encoded sentences (about 4 GB) and checkpoints")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--language", choices=LANGUAGES, help="both by default")
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop at a checkpoint after about this long")
    options = parser.parse_args()
    deadline = time.monotonic() + 60 * options.minutes
    for language in [options.language] if options.language else LANGUAGES:
        if not train(options.data, options.work, options.out, language, deadline):
            sys.exit("Out of time. Run the same command again to go on.")


if __name__ == "__main__":
    main()
