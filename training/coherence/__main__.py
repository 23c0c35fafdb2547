"""Rebuild detectors/weights/coherence, or write the documents that it never saw as a data folder."""

import argparse
import tempfile
from pathlib import Path

from training.coherence import fitting, roots, tables, texts
from training.coherence.thesauri import DEBIAN_WORDNET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, help="keeps encoder states, so that a second run skips encoding")
    parser.add_argument("--wordnet", type=Path, default=DEBIAN_WORDNET, help="WordNet 3.0's database files")
    parser.add_argument("--keep-lexicons", action="store_true", help="train only the pair model")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of sentences")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--write-test-split", type=Path, metavar="FOLDER", help="train nothing")
    args = parser.parse_args()
    if args.write_test_split:
        texts.write_test_split(args.data, args.write_test_split)
        return
    if not args.keep_lexicons:
        tables.build_english(args.wordnet)
        tables.build_russian()
        roots.build(args.data)
    with tempfile.TemporaryDirectory() as scratch:
        work = args.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        fitting.fit(args.data, work, args.scale, args.epochs)


if __name__ == "__main__":
    main()
