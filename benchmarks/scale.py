"""Indexing rate, disk, memory, check time and recall as the index grows.

The first 200,000 or so sentences are real English. The rest is synthetic: each sentence joins thirds of three real
ones, so word frequencies are natural but no new words appear, and rare words are less rare than in a real archive.
"""

import argparse
import random
import resource
import tempfile
import time
from collections.abc import Collection
from pathlib import Path

import urllib3

from benchmarks.reuse.corpus import Corpus, generate
from benchmarks.reuse.plagdet import score
from detectors.cores import threads
from detectors.reuse import meaning
from detectors.reuse.detector import warm_up
from detectors.reuse.index import open_index
from detectors.reuse.indexing import add_sources
from detectors.reuse.library import Library, Source
from detectors.reuse.texts import Text
from training.corpus import rows

SENTENCES_A_DOCUMENT = 100
DOCUMENTS_A_COMMIT = 5000


class Archive:
    """Sources by number. A synthetic one is made anew from its number, so millions of sentences need no storage."""

    def __init__(self, data: Path, corpus: Corpus) -> None:
        self._planted = [Source(name, text) for name, text in corpus.sources.items()]
        pools = [row["text"] for name in ("wikipedia_en", "acl_papers") for row in rows(data, f"reuse/pool_{name}")]
        self._real = [unit.text for text in pools for unit in Text.of_source(text).units]
        words = [sentence.split() for sentence in self._real]
        self._thirds = [
            [" ".join(w[len(w) * n // 3 : len(w) * (n + 1) // 3]) for w in words if len(w) > 8] for n in range(3)
        ]

    def source(self, number: int) -> Source:
        if number < len(self._planted):
            return self._planted[number]
        first = (number - len(self._planted)) * SENTENCES_A_DOCUMENT
        sentences = self._real[first : first + SENTENCES_A_DOCUMENT]
        if not sentences:
            rng = random.Random(number)
            drawn = (rng.choices(parts, k=SENTENCES_A_DOCUMENT) for parts in self._thirds)
            sentences = list(map(" ".join, zip(*drawn, strict=True)))
        paragraphs = (" ".join(sentences[at : at + 10]) for at in range(0, len(sentences), 10))
        return Source(f"filler-{number}", "\n\n".join(paragraphs))

    def load(self, ids: Collection[int]) -> dict[int, Source]:
        return {number: self.source(number) for number in ids}


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def _bytes_at(url: str) -> int:
    return int(urllib3.request("GET", f"{url}/_stats/store").json()["_all"]["primaries"]["store"]["size_in_bytes"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 500_000, 5_000_000])
    parser.add_argument("--index", help="the URL of an OpenSearch index, which is replaced; else an embedded one")
    args = parser.parse_args()
    corpus = generate(rows(args.data, "reuse/parallel_ntrex"), "ru", "en", works=16, seed=10)
    archive = Archive(args.data, corpus)
    words = sum(len(work.split()) for work in corpus.works)
    warm_up()
    print("| Sentences | Words indexed a second | Disk, MB | Memory, MB | Seconds for 5,000 words | P | R |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "index"
        index = open_index(args.index or folder, reset=True)
        library = Library(index, ["archive"], archive.load)
        for size in sorted(set(args.sizes)):
            indexed, indexing = 0, 0.0
            documents = size // SENTENCES_A_DOCUMENT + len(corpus.sources)
            for first in range(index.count(["archive"]), documents, DOCUMENTS_A_COMMIT):
                numbers = range(first, min(documents, first + DOCUMENTS_A_COMMIT))
                batch = [(number, "archive", archive.source(number).text) for number in numbers]
                started = time.perf_counter()
                indexed += sum(summary.words for summary in add_sources(index, batch, threads()).values())
                indexing += time.perf_counter() - started
            Corpus({}, corpus.works[:1]).detect(library)
            meaning.forget()
            started = time.perf_counter()
            result = score(corpus.truth, corpus.detect(library))
            seconds = (time.perf_counter() - started) * 5000 / words
            disk = (_bytes_at(args.index) if args.index else _bytes_in(folder)) / 1e6
            memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
            print(
                f"| {size:,} | {indexed / indexing:,.0f} | {disk:,.0f} | {memory:,.0f} | {seconds:.2f} "
                f"| {result.precision:.3f} | {result.recall:.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
