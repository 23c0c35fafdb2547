"""The stress test of pair models, and the table to choose one by."""

import argparse
import json
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

from rapidfuzz.distance import Levenshtein
from scipy.stats import binomtest

from benchmarks.stress.models import MODELS, PairModel, with_decoys
from benchmarks.stress.pairs import Case, cases
from benchmarks.stress.search import Outcome, at_random, search
from benchmarks.stress.synonyms import inflected_synonyms
from detectors.inference.embedding import embed

_COLUMNS = (
    "Accuracy",
    "Translations kept / decoys refused",
    "Pairs a CPU second",
    "Changes",
    "Flipped",
    "Words changed",
    "Edit distance",
    "Similarity",
)


def measure(model: PairModel, test: Sequence[Case], attacked: int) -> list[list[str]]:
    """A row for the search and one for random typos. Only translations that the model finds are attacked."""
    model.margins([case._replace(work=case.work + " 1", source=case.decoy) for case in test[:4]])  # Loads what is lazy.
    started = time.process_time()
    true = model.margins(test)
    speed = len(test) / (time.process_time() - started)
    kept = sum(margin > 0 for margin in true)
    refused = sum(margin <= 0 for margin in model.margins(with_decoys(test)))
    found = [case for case, margin in zip(test, true, strict=True) if margin > 0][:attacked]

    def margins(case: Case, versions: Sequence[str]) -> list[float]:
        return model.margins([case._replace(work=version) for version in versions])

    rng = Random(0)
    searched = [
        search(case.work, partial(margins, case), model.pieces, partial(inflected_synonyms, language=case.language))
        for case in found
    ]
    random = [at_random(case.work, partial(margins, case), rng) for case in found]
    return [
        [
            _share(kept + refused, 2 * len(test)),
            f"{kept / len(test):.0%} / {refused / len(test):.0%}",
            f"{speed:.0f}",
            "searched",
            *_summary(found, searched),
        ],
        ["", "", "", "random", *_summary(found, random)],
    ]


def _summary(found: Sequence[Case], outcomes: Sequence[Outcome]) -> list[str]:
    """After the flip rate come means over the flipped sentences. Similarity is LaBSE's cosine to the unchanged one."""
    flips = [(case.work, outcome) for case, outcome in zip(found, outcomes, strict=True) if outcome.flipped]
    rate = _share(len(flips), len(found))
    if not flips:
        return [rate, "", "", ""]
    before, after = [work for work, _ in flips], [outcome.text for _, outcome in flips]
    return [
        rate,
        f"{fmean(outcome.changed_share for _, outcome in flips):.0%}",
        f"{fmean(map(Levenshtein.distance, before, after)):.1f}",
        f"{(embed(before) * embed(after)).sum(1).mean():.2f}",
    ]


def _share(count: int, total: int) -> str:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count / total:.1%} ({100 * low:.0f}-{100 * high:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps each model's rows, so that a run resumes")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--train", type=int, default=150, help="translations that a frozen encoder's head learns from")
    parser.add_argument("--test", type=int, default=300, help="translations, each with a decoy, for accuracy and speed")
    parser.add_argument("--attacked", type=int, default=100, help="translations to search changes for")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    training, test = cases(args.data, test=False)[: args.train], cases(args.data, test=True)[: args.test]
    print(f"{len(training)} training and {len(test)} test translations\n")
    print(f"| Model | {' | '.join(_COLUMNS)} |\n{'| --- ' * (1 + len(_COLUMNS))}|")
    for name in args.models:
        path = args.work / f"stress-{name}-{len(training)}-{len(test)}-{args.attacked}.json"
        if not path.exists():
            path.write_text(json.dumps(measure(MODELS[name](training), test, args.attacked)))
        for label, row in zip((name, ""), json.loads(path.read_text()), strict=True):
            print(f"| {label} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
