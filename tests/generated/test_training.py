import gzip
import json

import numpy as np
import pytest

from tests.generated.samples import MACHINE_EN
from training.corpus import rows
from training.generated import ridge
from training.generated.corpora import Text, write_test_split
from training.generated.fitting import seen_by
from training.generated.sample import Excerpt, draw


def test_each_fold_is_the_exact_ridge_solution_without_the_rows_it_leaves_out(monkeypatch):
    monkeypatch.setattr(ridge, "TOLERANCE", 1e-5)
    authors = [("human", "human"), ("machine", "gpt-4o"), ("machine", "claude-3")]
    sources = [Text(f"en-{at % 2}", "en", f"topic {at // 4}", "", *authors[at % 3]) for at in range(36)]
    features = np.random.default_rng(0).normal(size=(36, 5)).astype(np.float32)
    seen = seen_by(["whole", "en-1", "anthropic"], sources)
    assert seen.sum(0).tolist() == [36, 18, 24]
    weights = ridge.fit_ridge(features, [Excerpt(source, [], [200]) for source in sources], seen)
    targets, topics = np.where(np.arange(36) % 3, 1.0, -1.0), np.arange(36) // 4
    for kept, found in zip(seen.T, weights.T, strict=True):
        x = features[kept]
        precision = np.linalg.inv(0.9 * np.eye(len(x)) + (topics[kept, None] == topics[kept]))
        exact = np.linalg.solve(x.T @ precision @ x + np.eye(5), x.T @ precision @ targets[kept])
        assert found == pytest.approx(exact, abs=1e-3)


def test_the_test_split_and_the_training_sample_share_no_group(tmp_path):
    (tmp_path / "generated").mkdir()
    texts = [Text(name, "en", f"group {at}", MACHINE_EN) for name in ("en-herbold", "en-ellipse") for at in range(40)]
    for name in ("en-herbold", "en-ellipse"):
        with gzip.open(tmp_path / "generated" / f"{name}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps({"group": text.group}) + "\n" for text in texts if text.corpus == name)
    write_test_split(tmp_path, tmp_path / "test")
    held = {row["group"] for row in rows(tmp_path / "test", "generated/en-herbold")}
    drawn = draw(texts)
    assert held and held.isdisjoint(excerpt.source.group for excerpt in drawn)
    assert {excerpt.source.corpus for excerpt in drawn} == {"en-herbold"}
    assert len(rows(tmp_path / "test", "generated/en-ellipse")) == 40
