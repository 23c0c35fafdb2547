"""Reading the corpora of a `--data` folder, and splitting them the same way on every run."""

import gzip
import hashlib
import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def rows(data: Path, name: str) -> list[Row]:
    """The rows of a file such as `clean/en_peps`."""
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def held_out(key: str, share: float) -> bool:
    """Whether the document or group `key` is among the `share` that training must not see."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) < share * 2**32
