"""Measure quality against the level of typos. Results are kept in the work folder, and a second run resumes."""

import argparse
from functools import cache, partial
from pathlib import Path

import torch

from benchmarks.noise import product, results, vectors
from benchmarks.noise.comparison import Sizes, compare
from benchmarks.noise.restoring import compare_restorers
from benchmarks.noise.tasks import TASKS
from training.rove.texts import LANGUAGES

PARTS = ("tasks", "restoring", "detectors")
_COLUMNS = {"both": 3, "training": 3, "restoring": 4, "detectors": 3}


def measure(args: argparse.Namespace) -> None:
    torch.set_num_threads(1)  # The task models are too small to gain from more.
    systems = cache(partial(vectors.systems, args.data, args.work, words=args.words))
    for number, task in enumerate(TASKS if "tasks" in args.parts else ()):
        if task.language in args.languages and not (args.work / f"both-{number}.json").exists():
            points = list(compare(task, args.data, systems(task.language), Sizes(args.train, args.test, args.repeats)))
            for noisy_parts in ("training", "both"):
                results.store(args.work / f"{noisy_parts}-{number}.json", [p for n, p in points if n == noisy_parts])
            print(f"Measured {task.title}", flush=True)
    for language in args.languages:
        lazily_measured = {
            "restoring-": compare_restorers(args.data, args.work, language, args.restored_words, args.repeats),
            "detectors-reuse-": product.reuse_points(args.data, language, args.documents),
            "detectors-writing-": product.writing_points(args.data, language, args.documents),
        }
        for name, measured in lazily_measured.items():
            path = args.work / f"{name}{language}.json"
            if name.split("-")[0] in args.parts and not path.exists():
                results.store(path, measured)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="the folder that training.rove wrote to")
    parser.add_argument("--plots", type=Path, help="where the plots go (default: the work folder)")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--words", type=int, default=1_500_000, help="of text for word2vec and fastText")
    parser.add_argument("--train", type=int, default=2000, help="examples that a task model learns from")
    parser.add_argument("--test", type=int, default=300, help="examples that a repeat is scored on")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--restored-words", type=int, default=1000, help="words in a repeat of the restoring part")
    parser.add_argument("--documents", type=int, default=30, help="for each detector and language")
    args = parser.parse_args()
    if min(args.repeats, args.documents) < 2:
        parser.error("an interval needs at least two repeats and two documents")
    measure(args)
    for name, columns in _COLUMNS.items():
        if panels := results.gather(sorted(args.work.glob(f"{name}-*.json"))):
            results.plot(panels, (args.plots or args.work) / f"noise-{name}.png", columns)
            print(f"\nnoise-{name}.png\n\n{results.table(panels)}")


if __name__ == "__main__":
    main()
