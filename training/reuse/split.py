"""Write a data folder without the PAN pairs that training saw: `python -m training.reuse.split --data DIR --to DIR`."""

import argparse
import gzip
import json
from pathlib import Path

from training.corpus import rows
from training.reuse.examples import is_pan_test


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--to", type=Path, required=True)
    args = parser.parse_args()
    (args.to / "reuse").mkdir(parents=True, exist_ok=True)
    for path in args.data.glob("reuse/cases_pan13_*.jsonl.gz"):
        pairs = rows(args.data, f"reuse/{path.name.removesuffix('.jsonl.gz')}")
        with gzip.open(args.to / "reuse" / path.name, "wt", compresslevel=1, encoding="utf-8") as file:
            file.writelines(json.dumps(pair) + "\n" for pair in pairs if is_pan_test(pair["suspicious"]))


if __name__ == "__main__":
    main()
