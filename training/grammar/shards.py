"""Examples encoded once by the frozen backbone and kept on disk, a few thousand to a file."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detectors.grammar.features import fact_buckets, token_states
from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.tags import RESPELL
from detectors.grammar.tokens import tokenize
from detectors.inference.arrays import Floats
from detectors.inference.backbone import encode
from training.grammar import corpora
from training.grammar.errors import Example

SENTENCES = 4000
STEPS_PER_DEVIATION = 24
"""States are standardised and kept as int8, which covers five standard deviations."""


@dataclass(frozen=True, slots=True)
class Shard:
    states: NDArray[np.int8]
    facts: NDArray[np.int16]
    tags: list[list[str]]
    """The gap tags and the token tags of all tokens."""
    lengths: list[int]


def encode_missing(data: Path, folder: Path, language: str, first_stage: int, second_stage: int) -> Iterator[str]:
    """Write the shards that are not there yet, yielding each one's name. The counts are of shards."""
    folder.mkdir(parents=True, exist_ok=True)
    stages = (("first", first_stage, corpora.first_stage), ("second", second_stage, corpora.second_stage))
    for stage, count, spoil in stages:
        clean = corpora.clean_stream(data, language, "train", backwards=stage == "second")
        passed = 0
        for number in range(count):
            name = f"{stage}-{number:03}"
            if not (folder / f"{name}.json").exists():
                skipped, passed = (number - passed) * SENTENCES, number + 1
                rng = random.Random(name)
                sentences = islice(clean, skipped, skipped + SENTENCES)
                _write(folder, name, [spoil(sentence, language, rng) for sentence in sentences], language)
                yield name
    if not (folder / "real-000.json").exists():
        _write(folder, "real-000", corpora.real_examples(data, language), language)
        yield "real-000"


def read(folder: Path, stage: str) -> list[Shard]:
    return [
        Shard(
            np.load(path.with_suffix(".states.npy"), mmap_mode="r"),
            np.load(path.with_suffix(".facts.npy")),
            **json.loads(path.read_text(encoding="utf-8")),
        )
        for path in sorted(folder.glob(f"{stage}-*.json"))
    ]


def scaling(folder: Path) -> Floats:
    """The mean and the standard deviation by which the folder's states are standardised."""
    return np.asarray(np.load(folder / "scaling.npy"), np.float32)


def _write(folder: Path, name: str, examples: Sequence[Example], language: str) -> None:
    states, facts = [], []
    for at in range(0, len(examples), 1000):
        texts = [example.text for example in examples[at : at + 1000]]
        tokens = [tokenize(text) for text in texts]
        exact = np.concatenate([token_states(*pair) for pair in zip(tokens, encode(texts), strict=True)])
        if not (folder / "scaling.npy").exists():
            np.save(folder / "scaling.npy", np.stack([exact.mean(0), exact.std(0)]))
        mean, deviation = scaling(folder)
        states.append(np.rint((exact - mean) * (STEPS_PER_DEVIATION / deviation)).clip(-127, 127).astype(np.int8))
        facts += [fact_buckets(sentence, lexicon_of(language)) for sentence in tokens]
    np.save(folder / f"{name}.states.npy", np.concatenate(states))
    np.save(folder / f"{name}.facts.npy", np.concatenate(facts))
    tags = [[_predicted(pair[slot]) for example in examples for pair in example.tags] for slot in range(2)]
    # The JSON file marks the shard as whole, so it appears last and at once.
    partial = folder / f"{name}.partial"
    partial.write_text(json.dumps({"tags": tags, "lengths": [len(example.tags) for example in examples]}))
    partial.replace(folder / f"{name}.json")


def _predicted(tag: str) -> str:
    return RESPELL if tag.startswith(RESPELL) else tag
