import gzip
import json
from dataclasses import replace
from random import Random
from zlib import crc32

import numpy as np
import pytest

pytest.importorskip("gensim", reason="only the benchmarks' requirements install it")

from benchmarks.noise import results
from benchmarks.noise.comparison import Sizes, compare
from benchmarks.noise.tasks import TASKS
from benchmarks.noise.vectors import View

TOPICS = ["pasta soup salad bread", "waiter manager hostess staff", "music lighting decor terrace"]


def by_spelling(texts):
    """A system that a typo blinds completely."""
    words = [np.float32([np.random.default_rng(crc32(w.encode())).normal(size=24) for w in text]) for text in texts]
    return [View(text, own, own.mean(0)) for text, own in zip(texts, words, strict=True)]


def row(dataset, rng):
    topic, other = rng.sample(range(3), 2)
    words = rng.choices(TOPICS[topic].split(), k=5)
    if dataset == "en_wnut17":
        return {"tokens": [*words, "Oslo"], "tags": ["O"] * 5 + ["B-location"]}
    if dataset in ("en_airline", "en_citysearch"):
        return {"text": " ".join(words), "label": topic}
    same = rng.random() < 0.5
    label = int(same) if dataset == "en_mrpc" else "entailment" if same else "contradiction"
    return {"a": " ".join(words), "b": " ".join(words) if same else TOPICS[other], "label": label}


@pytest.mark.parametrize("task", [task for task in TASKS if task.language == "en"], ids=lambda task: task.dataset)
def test_each_task_is_learnt_from_clean_text(task, tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.noise.comparison.LEVELS", (0,))
    (tmp_path / "noise").mkdir()
    rng = Random(0)
    for part in ("train", "dev"):
        with gzip.open(tmp_path / f"noise/{task.dataset}.{part}.jsonl.gz", "wt") as lines:
            lines.writelines(json.dumps(row(task.dataset, rng)) + "\n" for _ in range(300))
    task = replace(task, entrants=[entrant for entrant in task.entrants if entrant.system == "word2vec"])

    points = [point for _, point in compare(task, tmp_path, {"word2vec": by_spelling}, Sizes(300, 40, 1))]

    assert {point.line for point in points} == {entrant.name for entrant in task.entrants}
    assert min(point.value for point in points) > 0.9


def test_results_give_students_interval_and_a_plot(tmp_path):
    results.store(tmp_path / "a.json", [results.Point("Task", "System", 0.1, value) for value in (0.5, 0.6, 0.7)])
    panels = results.gather([tmp_path / "a.json"])
    results.plot(panels, tmp_path / "a.png")
    assert results.table(panels).endswith("| Task | System | 0.60 ± 0.25 |")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
