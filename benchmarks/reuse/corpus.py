"""Makes works with known borrowed passages out of parallel documents."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from benchmarks.reuse.plagdet import Case
from detectors.documents import from_text
from detectors.reuse.detector import WHOLE_CASCADE, find_reuse
from detectors.reuse.library import Library
from detectors.reuse.search import Stages
from detectors.spans import Span
from training.corpus import Row, rows

POOLS = {"en": "wikipedia_en", "ru": "ru_news", "es": "wikipedia_es", "fr": "wikipedia_fr", "hy": "hy_theses"}


@dataclass
class Corpus:
    sources: dict[str, str]
    works: list[str] = field(default_factory=list)
    truth: list[Case] = field(default_factory=list)

    def detect(self, library: Library, stages: Stages = WHOLE_CASCADE) -> list[Case]:
        return [
            Case(
                number, m["source"]["name"], Span(m["start"], m["end"]), Span(m["source"]["start"], m["source"]["end"])
            )
            for number, work in enumerate(self.works)
            for m in find_reuse(from_text(work), library, stages)["matches"]
        ]


def distractors(data: Path, language: str, count: int | None = None) -> dict[str, str]:
    pool = rows(data, f"reuse/pool_{POOLS[language]}")[:count] if language in POOLS else []
    return {f"other-{row['id']}": row["text"] for row in pool}


def generate(
    documents: Sequence[Row], language: str, original: str, works: int, seed: int, copied_share: float = 0
) -> Corpus:
    """Half of the documents become sources in the language `original`. The works are written from the other half.

    Each work borrows five passages of one to four sentences, translated into `language` or, now and then, as they are.
    """
    rng = random.Random(seed)
    shuffled = [row["sentences"] for row in rng.sample(documents, len(documents))]
    own, lent = shuffled[::2], shuffled[1::2]
    corpus = Corpus({f"source-{number}": " ".join(versions[original]) for number, versions in enumerate(lent)})
    for work in range(works):
        units = [unit for versions in rng.sample(own, 3) for unit in versions[language.split("@")[0]]]
        places = rng.sample(range(len(units)), min(5, len(units)))
        lenders = dict(zip(places, rng.sample(range(len(lent)), len(places)), strict=True))
        text = ""
        for at, unit in enumerate(units):
            if (number := lenders.get(at)) is not None:
                version = lent[number][original if rng.random() < copied_share else language]
                first = rng.randrange(len(version))
                stop = min(len(version), first + rng.randint(1, 4))
                passage = " ".join(version[first:stop])
                if len(passage.split()) >= 15:
                    starts = list(accumulate((len(part) + 1 for part in lent[number][original]), initial=0))
                    here, there = Span(len(text), len(text) + len(passage)), Span(starts[first], starts[stop] - 1)
                    corpus.truth.append(Case(work, f"source-{number}", here, there))
                    text += passage + " "
            text += unit + rng.choice([" ", " ", " ", "\n\n"])
        corpus.works.append(text)
    return corpus
