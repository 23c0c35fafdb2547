"""The paper's method: add typos at set levels, train and test each system, and repeat."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from benchmarks.noise import datasets
from benchmarks.noise.datasets import Example
from benchmarks.noise.results import Point
from benchmarks.noise.tasks import Inputs, Task
from benchmarks.noise.vectors import System
from training.rove.typos import noisy_word

LEVELS = (0.0, 0.1, 0.2, 0.3)


@dataclass(frozen=True)
class Sizes:
    train: int
    test: int
    repeats: int


def compare(task: Task, data: Path, systems: Mapping[str, System], sizes: Sizes) -> Iterator[tuple[str, Point]]:
    """Points with typos in "both" parts, and in the "training" part only.

    A repeat draws its own test sample, test typos and initial weights. The training sample and its typos are drawn
    once a level, because encoding it is most of the cost.
    """
    rng = Random(0)
    train, test = datasets.load(data, task.dataset, task.read)
    train = rng.sample(train, min(len(train), round(sizes.train * task.training_share)))
    samples = [rng.sample(test, min(len(test), sizes.test)) for _ in range(sizes.repeats)]
    clean = [_views(systems, sample) for sample in samples]
    for level in LEVELS:
        taught = _views(systems, with_typos(train, level, rng))
        for repeat, sample in enumerate(samples):
            tested = {"both": _views(systems, with_typos(sample, level, rng)) if level else clean[repeat]}
            if train:
                tested["training"] = clean[repeat]
            for entrant in task.entrants:
                torch.manual_seed(repeat)
                predict = entrant.learn(taught[entrant.system], [example.label for example in train])
                for noisy_parts, views in tested.items():
                    with torch.no_grad():
                        value = task.score([example.label for example in sample], predict(views[entrant.system]))
                    yield noisy_parts, Point(task.title, entrant.name, level, float(value))


def with_typos(examples: Sequence[Example], level: float, rng: Random) -> list[Example]:
    return [
        Example(tuple([noisy_word(word, level, rng) for word in text] for text in texts), label)
        for texts, label in examples
    ]


def _views(systems: Mapping[str, System], examples: Sequence[Example]) -> dict[str, Inputs]:
    sides = list(zip(*(example.texts for example in examples), strict=True))
    return {name: list(zip(*map(system, sides), strict=True)) for name, system in systems.items()}
