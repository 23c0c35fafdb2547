"""The labelled sets of `noise/`, as words with labels, each with a training and a test part."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from detectors.language.sentences import split
from detectors.language.words import TOKEN
from training.corpus import Row, held_out, rows

LONGEST = 32
"""Words in a text. Longer ones are left out."""


class Example(NamedTuple):
    texts: tuple[list[str], ...]
    label: Any


Parts = tuple[list[Example], list[Example]]
Reader = Callable[[Row], Iterator[Example]]


def load(data: Path, name: str, read: Reader) -> Parts:
    """The published development file is the test part. Without one, three in ten documents or texts are."""
    if (data / f"noise/{name}.dev.jsonl.gz").exists():
        parts = rows(data, f"noise/{name}.train"), rows(data, f"noise/{name}.dev")
    else:
        parts = [], []
        for row in rows(data, f"noise/{name}"):
            parts[held_out(str(row.get("doc") or row.get("text") or row["a"]), 0.3)].append(row)
    train, test = ([example for row in part for example in read(row) if _fits(example)] for part in parts)
    return train, test


def sentence_pairs(true: object, false: object) -> Reader:
    """As in the paper, only the two clear classes are kept."""

    def read(row: Row) -> Iterator[Example]:
        if row["label"] in (true, false):
            yield Example((TOKEN.findall(row["a"]), TOKEN.findall(row["b"])), int(row["label"] == true))

    return read


def labelled_text(row: Row) -> Iterator[Example]:
    yield Example((TOKEN.findall(row["text"]),), str(row["label"]))


def named_entities(row: Row) -> Iterator[Example]:
    """Only sentences that hold an entity, so that a small sample has something to learn from."""
    tags = row.get("tags") or _outermost(row)
    if set(tags) != {"O"}:
        yield Example((row["tokens"],), tags)


def restaurant_sentences(row: Row) -> Iterator[Example]:
    """Sentences on exactly one of the three aspects that the English set has."""
    for start, end in split(row["text"]):
        aspects = {aspect["category"] for aspect in row["aspects"] if start <= int(aspect["from"]) < end}
        if len(aspects) == 1 and aspects <= {"Food", "Service", "Interior"}:
            yield Example((TOKEN.findall(row["text"][start:end]),), aspects.pop())


def _outermost(row: Row) -> list[str]:
    tags = ["O"] * len(row["tokens"])
    for start, end, kind in sorted(row["entities"], key=lambda entity: entity[0] - entity[1]):
        if set(tags[start:end]) == {"O"}:
            tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags


def _fits(example: Example) -> bool:
    return all(0 < len(text) <= LONGEST for text in example.texts)
