"""A class that answers one question: honest works must stay apart, and those who reword one passage must not."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from detectors.documents import from_text
from detectors.reuse.detector import find_reuse
from detectors.reuse.library import Library
from detectors.reuse.search import Stages
from training.corpus import rows

WORKS = 100
STAGES = (Stages(crowding=False), Stages())


def table(data: Path, scratch: Path) -> Iterator[str]:
    yield "| Mean matched share | Without allowing for crowding | As shipped |"
    essays = [row["text"] for row in rows(data, "generated/en-ellipse")]
    random.Random(11).shuffle(essays)
    yield _row("Learners' essays, among the others", essays[:WORKS], dict(enumerate(essays[WORKS:])), scratch)
    versions = rows(data, "generated/en-polished")
    rewritten = [row for row in versions if row["generator"] == "deepseek-chat+rewrite"][-WORKS:]
    others = {number: row["text"] for number, row in enumerate(versions) if row not in rewritten}
    yield _row("A model's rewrites, among other rewordings", [row["text"] for row in rewritten], others, scratch)


def _row(name: str, works: Sequence[str], sources: Mapping[int, str], scratch: Path) -> str:
    library = Library.of_texts({str(number): text for number, text in sources.items()}, scratch / "index")
    documents = [from_text(work) for work in works]
    shares = [fmean(find_reuse(one, library, stages)["shares"]["matched"] for one in documents) for stages in STAGES]
    return f"| {name} | {shares[0]:.1%} | {shares[1]:.1%} |"
