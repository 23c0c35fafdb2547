"""Rebuilds detectors/weights/generated and the figures of its model card. Run it again to resume."""

import argparse
from math import inf
from pathlib import Path

from detectors.generated.model import FOLDER
from training.generated.corpora import write_test_split
from training.generated.measure import measure
from training.generated.rebuild import cached_sample, rebuild
from training.generated.rivals import rival_table
from training.generated.states import encode_sample, load_states


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.generated", description=__doc__)
    parser.add_argument("step", nargs="?", default="train", choices=["train", "rivals", "measure", "test-split"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, help="train, rivals: where the sample and its states are cached")
    parser.add_argument("--out", type=Path, help="the weights' folder, the curve's image, or the test split's folder")
    parser.add_argument("--minutes", type=float, default=inf, help="stop encoding after this long")
    parser.add_argument("--each", type=int, default=30, help="measure: texts of each corpus and kind")
    options = parser.parse_args()
    if options.step == "measure":
        measure(options.data, options.each, options.out or Path("docs/generated-reliability.png"))
    elif options.step == "test-split":
        write_test_split(options.data, options.out or parser.error("test-split needs --out"))
    else:
        work = options.work or parser.error(f"{options.step} needs --work")
        excerpts = cached_sample(options.data, work)
        if not encode_sample(excerpts, work, options.minutes * 60):
            parser.exit(1, "Encoding is not finished. Run the same command again.\n")
        if options.step == "rivals":
            print(rival_table(excerpts, load_states(excerpts, work)))
        else:
            rebuild(options.data, work, options.out or FOLDER)


if __name__ == "__main__":
    main()
