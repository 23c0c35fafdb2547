"""The passages that the pair model learns from, their split by document, and their cached encoder states."""

import gzip
import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from detectors.coherence.head import kept_tokens
from detectors.inference.backbone import encode
from detectors.language.folding import folded_text
from detectors.language.sentences import split
from training.corpus import Row, held_out, rows

Part = Literal["train", "dev", "test"]
LONGEST_PASSAGE = 25
_SHORTEST_PASSAGE = 5


@dataclass(frozen=True)
class Corpus:
    file: str
    language: str
    sentences: int
    """How many to take, test documents aside."""
    test_share: float = 0.0
    skipped_ids: str | None = None
    """What the ids of rows to leave out start with."""
    edited: bool = True
    """Published prose, which sets the typical range."""


CORPORA = (
    Corpus("coherence/ru_nerel", "ru", 9000, test_share=0.3),
    Corpus("reuse/pool_ru_news", "ru", 6000, skipped_ids="wikinews"),  # Its Wikinews half is NEREL again.
    Corpus("reuse/pool_ru_papers", "ru", 7000),
    Corpus("generated/ru-news", "ru", 4000),
    Corpus("generated/ru-essays", "ru", 2500, edited=False),
    Corpus("coherence/en_onestop", "en", 3000, test_share=0.5),
    Corpus("coherence/en_gum", "en", 3000),
    Corpus("reuse/pool_wikipedia_en", "en", 5000),
    Corpus("reuse/pool_acl_papers", "en", 4000),
    Corpus("generated/en-detectrl", "en", 4500),
    Corpus("generated/en-herbold", "en", 1200, edited=False),
)
TRANSLATIONS = "coherence/ru_rusltc"


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences of one document."""

    corpus: str
    language: str
    part: Part
    sentences: list[str]


def passages(data: Path, corpus: Corpus, scale: float = 1.0) -> list[Passage]:
    rng = Random(0)
    documents = [
        row
        for row in rows(data, corpus.file)
        if row.get("label", "human") == "human"
        and not (corpus.skipped_ids and row["id"].startswith(corpus.skipped_ids))
    ]
    rng.shuffle(documents)
    found: list[Passage] = []
    left = corpus.sentences * scale
    for row in documents:
        part = part_of(row, corpus)
        if left <= 0:
            break
        if part == "test":
            continue
        for sentences in _stretches(row, rng):
            found.append(Passage(corpus.file, corpus.language, part, sentences))
            left -= len(sentences)
    return found


def translations(data: Path, scale: float = 1.0) -> list[Passage]:
    """Student translations, split by their English original: a fifth for testing, as in the paper."""
    found = []
    for row in rows(data, TRANSLATIONS):
        sentences = [folded_text(segment["ru"]) for segment in row["segments"] if segment["ru"].strip()]
        found.append(Passage(TRANSLATIONS, "ru", "test" if held_out(f"test {row['doc']}", 0.2) else "train", sentences))
    return Random(0).sample(found, min(len(found), round(len(found) * scale)))


def cached_states(work: Path, texts: list[Passage]) -> list[NDArray[np.float16]]:
    """The states of every sentence of passages from one corpus, encoded on first use."""
    sentences = [sentence for passage in texts for sentence in passage.sentences]
    path = work / f"{texts[0].corpus.replace('/', '-')}-{len(sentences)}.npy"
    lengths_path = path.with_suffix(".lengths.npy")
    if not lengths_path.exists():
        chunks = (encode(sentences[at : at + 500]) for at in range(0, len(sentences), 500))
        states = [kept_tokens(text.states).astype(np.float16) for chunk in chunks for text in chunk]
        np.save(path, np.concatenate(states))
        np.save(lengths_path, [len(one) for one in states])
        print(f"Encoded {path.stem}", flush=True)
    return np.split(np.asarray(np.load(path, mmap_mode="r")), np.load(lengths_path).cumsum()[:-1])


def write_test_split(data: Path, folder: Path) -> None:
    """A data folder of only the documents that played no part in training or in setting a threshold."""
    (folder / "coherence").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(data / "coherence/en_ellipse.jsonl.gz", folder / "coherence/en_ellipse.jsonl.gz")
    for corpus in CORPORA:
        if corpus.test_share:
            with gzip.open(folder / f"{corpus.file}.jsonl.gz", "wt", encoding="utf-8") as lines:
                lines.writelines(json.dumps(r) + "\n" for r in rows(data, corpus.file) if part_of(r, corpus) == "test")


def part_of(row: Row, corpus: Corpus) -> Part:
    key = row.get("doc") or row.get("group") or row["id"]
    if held_out(f"test {key}", corpus.test_share):
        return "test"
    return "dev" if held_out(f"dev {key}", 0.2 if corpus.test_share else 0.1) else "train"


def _stretches(row: Row, rng: Random) -> Iterator[list[str]]:
    """The opening of a document and, of a long one, a stretch from further on. Titles and captions are left out."""
    paragraphs = row.get("paragraphs") or row["text"].split("\n")
    paragraphs = [" ".join(p) if isinstance(p, list) else p.strip() for p in paragraphs]
    prose = [folded_text(p) for p in paragraphs if p.rstrip("\"»”’')").endswith((".", "!", "?"))]
    sentences = [p[start:end] for p in prose for start, end in split(p)]
    starts = [0]
    if len(sentences) >= LONGEST_PASSAGE + _SHORTEST_PASSAGE:
        starts.append(rng.randint(LONGEST_PASSAGE, max(LONGEST_PASSAGE, len(sentences) - LONGEST_PASSAGE)))
    if len(sentences) >= _SHORTEST_PASSAGE:
        yield from (sentences[start : start + LONGEST_PASSAGE] for start in starts)
