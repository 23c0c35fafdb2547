"""Fit the sentence-pair models of reuse detection: `python -m training.reuse --data DIR --work DIR`.

A run that is stopped goes on from what is already in the work folder.
"""

import argparse
import json
import shelve
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_recall_curve

from detectors.reuse import evidence
from detectors.reuse.classifier import WEIGHTS
from detectors.reuse.meaning import Meaning, cosine, meanings
from detectors.reuse.verification import STILL_IN_DOUBT
from training.corpus import held_out
from training.reuse.examples import Example, Side, examples

Values = NDArray[np.float64]
# The classifier also sees pairs a little outside the band that it will judge, of which there are too few.
TRAINING_MARGIN = 2.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=3, help="of the classifier; 0 fits only the regressions")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    evidence.FOLDER.mkdir(exist_ok=True)

    pairs = _examples(args.data, args.work / "examples.json")
    known = _encode({side.text for pair in pairs for side in pair[:2]}, args.work / "meanings")
    labels = np.array([pair.related for pair in pairs])
    # A tenth of the documents is for the test, and another tenth for calibration and the threshold.
    part = np.array([sum(held_out(pair.group, share) for share in (0.1, 0.2)) for pair in pairs])
    training, validation, test = (part == number for number in range(3))
    print(f"{len(pairs)} pairs, {labels.sum()} related, {test.sum()} in the test")

    odds = _fit_regressions(pairs, known, labels, training)
    if args.epochs:
        odds["classifier"] = _fit_classifier(pairs, known, labels, odds["meaning"], training, validation, args)
    for stage, values in odds.items():
        threshold = _best_threshold(values[validation], labels[validation])
        said, truth = values[test] >= threshold, labels[test]
        precision, recall = truth[said].mean(), said[truth].mean()
        loss = log_loss(truth, 1 / (1 + np.exp(-values[test])))
        print(f"{stage}: F0.25 threshold {threshold:.2f}; test P {precision:.3f}, R {recall:.3f}, log loss {loss:.3f}")


def _examples(data: Path, path: Path) -> list[Example]:
    if not path.exists():
        path.write_text(json.dumps(examples(data)))
    return [Example(Side(*ours), Side(*theirs), *rest) for ours, theirs, *rest in json.loads(path.read_text())]


def _encode(texts: set[str], path: Path) -> dict[str, Meaning]:
    with shelve.open(str(path)) as store:
        missing = [text for text in texts if text not in store]
        for start in range(0, len(missing), 1000):
            print(f"Encoding {start} of {len(missing)} sentences", flush=True)
            store.update(meanings(missing[start : start + 1000]))
            store.sync()
        return {text: store[text] for text in texts}


def _fit_regressions(
    pairs: Sequence[Example], known: dict[str, Meaning], labels: NDArray[np.bool], training: NDArray[np.bool]
) -> dict[str, Values]:
    features: dict[evidence.Stage, list[list[float]]] = {"words": [], "meaning": []}
    for pair in pairs:
        overlap, ours, theirs = pair.overlap, pair.ours.text, pair.theirs.text
        features["words"].append(evidence.word_features(overlap))
        features["meaning"].append(
            evidence.meaning_features(overlap, cosine([known[ours]], [known[theirs]]), ours, theirs, pair.translated)
        )
    is_translated = np.array([pair.translated for pair in pairs])
    weights = {}
    odds: dict[str, Values] = {stage: np.zeros(len(pairs)) for stage in features}
    for stage, rows in features.items():
        table = np.array(rows)
        for translated in (False, True):
            own = is_translated == translated
            model = LogisticRegression(C=30, fit_intercept=False, class_weight="balanced", max_iter=2000)
            model.fit(table[own & training], labels[own & training])
            weights[evidence.model_name(stage, translated)] = model.coef_[0].round(3).tolist()
            odds[stage][own] = model.decision_function(table[own])
    lines = [f"  {json.dumps(name)}: {values}" for name, values in weights.items()]
    (evidence.FOLDER / "evidence.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return odds


def _fit_classifier(
    pairs: Sequence[Example],
    known: dict[str, Meaning],
    labels: NDArray[np.bool],
    prior: Values,
    training: NDArray[np.bool],
    validation: NDArray[np.bool],
    args: argparse.Namespace,
) -> Values:
    import torch

    from training.pairs import Pair, focal_loss, predict, train
    from training.reuse.classifier import CrossEncoder

    torch.manual_seed(0)
    numbers = {text: number for number, text in enumerate(known)}
    states = [meaning.states for meaning in known.values()]

    def chosen(mask: NDArray[np.bool]) -> list[Pair]:
        return [
            Pair(numbers[pairs[at].ours.text], numbers[pairs[at].theirs.text], labels[at], [prior[at]])
            for at in np.flatnonzero(mask).tolist()
        ]

    lowest, highest = STILL_IN_DOUBT
    near = (prior > lowest - TRAINING_MARGIN) & (prior < highest + TRAINING_MARGIN)
    doubtful = (prior > lowest) & (prior < highest)
    model = CrossEncoder()
    groups = [[pair] for pair in chosen(near & training)]
    print(f"Training the classifier on {len(groups)} pairs", flush=True)
    options = {"epochs": args.epochs, "groups_per_batch": 16, "learning_rate": 5e-4, "cycles": 2}
    train(model, states, groups, focal_loss(), checkpoint=args.work / "classifier.safetensors", **options)

    # Focal loss gives timid scores, which must be stretched before they can be added up as log-odds.
    odds = prior.copy()
    judged = doubtful & ~training
    odds[judged] = predict(model, states, chosen(judged), 32)[:, 1]
    fit = LogisticRegression(C=100).fit(odds[doubtful & validation, None], labels[doubtful & validation])
    scale, shift = float(fit.coef_[0, 0]), float(fit.intercept_[0])
    odds[judged] = odds[judged] * scale + shift
    calibration = model.calibration * scale + torch.tensor([0, shift])
    model.layers.save(WEIGHTS, {"sides": model.sides, "head": model.head * scale, "calibration": calibration})
    return odds


def _best_threshold(odds: Values, labels: NDArray[np.bool], beta: float = 0.25) -> float:
    precision, recall, thresholds = precision_recall_curve(labels, odds)
    return float(thresholds[np.argmax((precision * recall / (beta**2 * precision + recall + 1e-12))[:-1])])


if __name__ == "__main__":
    main()
