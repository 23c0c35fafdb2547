"""Measures the shipped detector, through the whole pipeline, on texts that shaped neither weights nor thresholds."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from detectors import pipeline
from detectors.documents import from_text
from detectors.generated.findings import GeneratedFindings
from detectors.generated.prose import LANGUAGES
from training.generated.corpora import Text, read_texts
from training.generated.sample import flatten
from training.generated.tables import balanced_f1, flagged_of, table

FEWEST_WORDS, MOST_WORDS = 180, 400
KINDS = ("human", "machine", "reworded", "mixed")
BINS = np.array([0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.001])

Measured = Sequence[tuple[Text, GeneratedFindings]]


def measure(data: Path, each: int, curve: Path) -> None:
    """Check up to `each` texts of every corpus and kind, print the figures, and draw the reliability curve."""
    pools = defaultdict(list)
    for text in read_texts(data):
        if text.is_test and len(flatten(text.text).split()) >= FEWEST_WORDS:
            pools[text.corpus, text.kind].append(text)
    rng, measured = random.Random(0), []
    for pool in pools.values():
        for text in rng.sample(pool, min(each, len(pool))):
            document = from_text(" ".join(flatten(text.text).split()[:MOST_WORDS]))
            findings = pipeline.check(document, ["generated"])["generated"]
            if findings["status"] == "done":
                measured.append((text, findings))
    by_language = {language: [one for one in measured if one[0].language == language] for language in LANGUAGES}
    rows = [[language, *_figures(own)] for language, own in by_language.items()]
    print(table("Test split", ["Language", *(f"{kind} flagged" for kind in KINDS), "F1", "F1 at 0.5"], rows))
    _draw_reliability(by_language, curve)


def _figures(measured: Measured) -> list[str]:
    shares = [flagged_of([found["flagged"] for text, found in measured if text.kind == kind]) for kind in KINDS]
    clear = [(text, found) for text, found in measured if text.kind != "mixed"]
    machine = np.array([text.kind != "human" for text, _ in clear])
    decisions = [found["flagged"] for _, found in clear], [found["probability"] >= 0.5 for _, found in clear]
    return [*shares, *(f"{balanced_f1(np.array(flags), machine):.3f}" for flags in decisions)]


def _draw_reliability(by_language: dict[str, list[tuple[Text, GeneratedFindings]]], path: Path) -> None:
    figure = Figure(figsize=(5, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    for language, measured in by_language.items():
        pairs = [
            (f["probability"], t.kind != "human") for t, r in measured if t.kind != "mixed" for f in r["fragments"]
        ]
        stated, machine = np.array(pairs).T
        weights = np.where(machine, 1 / machine.sum(), 1 / (1 - machine).sum())
        bins = np.digitize(stated, BINS)
        mass, claimed, seen = (np.bincount(bins, weights * values)[np.unique(bins)] for values in (1, stated, machine))
        error = np.abs(claimed - seen).sum() / mass.sum()
        axes.plot(claimed / mass, seen / mass, "o-", label=f"{language}: {len(pairs)} fragments, mean gap {error:.2f}")
    axes.set(xlabel="Stated probability", ylabel="Share that a model wrote")
    axes.legend()
    figure.savefig(path, dpi=110)
