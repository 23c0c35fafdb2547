"""Measure reuse detection and print Markdown tables."""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.reuse import classes, engines, recall
from benchmarks.reuse.corpus import Corpus, distractors, generate
from benchmarks.reuse.plagdet import score
from detectors.documents import from_text
from detectors.reuse import meaning
from detectors.reuse.detector import find_reuse, warm_up
from detectors.reuse.library import Library
from detectors.reuse.search import Stages
from training.corpus import rows

ABLATIONS = {
    "Fingerprints alone": Stages(retrieval=False),
    "Words alone, sentence by sentence": Stages(fingerprints=False, meaning=False, neighbours=False),
    "Words and LaBSE, sentence by sentence": Stages(fingerprints=False, classifier=False, neighbours=False),
    "Words, LaBSE and classifier, sentence by sentence": Stages(fingerprints=False, neighbours=False),
    "Fused, without models": Stages(meaning=False),
    "Fused, without the classifier": Stages(classifier=False),
    **{f"Fused, k = {k}": Stages(candidates=k) for k in (1, 3, 10, 50)},
}
HEADER = "| Precision | Recall | Granularity | Plagdet |"


def ablations(data: Path, scratch: Path) -> Iterator[str]:
    """Russian works with translated and, one in five, copied English passages."""
    corpus = generate(rows(data, "reuse/parallel_ntrex"), "ru", "en", works=30, seed=7, copied_share=0.2)
    library = Library.of_texts(corpus.sources | distractors(data, "en"), scratch / "index")
    yield f"{len(corpus.truth)} passages\n| Stages {HEADER}"
    for name, stages in ABLATIONS.items():
        yield f"| {name} | {score(corpus.truth, corpus.detect(library, stages))} |"


def baselines(data: Path, scratch: Path) -> Iterator[str]:
    """A small collection, since the nearest-neighbour search must encode all of it first."""
    from benchmarks.reuse.baselines import NearestNeighbour, thesis_pipeline

    corpus = generate(rows(data, "reuse/parallel_ntrex"), "ru", "en", works=10, seed=8)
    corpus.sources |= distractors(data, "en", 20)
    library = Library.of_texts(corpus.sources, scratch / "index")
    warm_up()
    meaning.forget()
    started = time.perf_counter()
    found = corpus.detect(library)
    results = {"plagcheck": (score(corpus.truth, found), time.perf_counter() - started)}
    results["LaBSE nearest neighbour"] = NearestNeighbour(corpus).run()
    results["The thesis's pipeline, with a perfect verifier"] = thesis_pipeline(corpus, data, scratch)
    words = sum(len(work.split()) for work in corpus.works)
    yield f"{len(corpus.truth)} passages, {words} words\n| System {HEADER} Seconds for 5,000 words |"
    for name, (result, seconds) in results.items():
        yield f"| {name} | {result} | {seconds * 5000 / words:.1f} |"


def free_translation(data: Path, scratch: Path) -> Iterator[str]:
    """Authors' own French and English abstracts, all in one field. Half have their source in the collection."""
    abstracts = [row["sentences"] for row in rows(data, "reuse/parallel_taln_abstracts")]
    abstracts = [a for a in abstracts if len(a["fr"][0].split()) >= 15]
    random.Random(9).shuffle(abstracts)
    lent, honest = abstracts[::2], abstracts[1::2]
    sources = {f"source-{n}": abstract["en"][0] for n, abstract in enumerate(lent)} | distractors(data, "en")
    library = Library.of_texts(sources, scratch / "index")
    found = Corpus(sources, [abstract["fr"][0] for abstract in lent[:150]]).detect(library)
    yield f"Traced to their source: {len({c.work for c in found if c.source == f'source-{c.work}'}) / 150:.3f}"
    shares = [find_reuse(from_text(abstract["fr"][0]), library)["shares"]["matched"] for abstract in honest[:150]]
    yield f"Others: {sum(map(bool, shares)) / 150:.3f} have a match; mean matched share {sum(shares) / 150:.3f}"


TABLES = {
    "ablations": ablations,
    "recall": recall.table,
    "baselines": baselines,
    "free": free_translation,
    "classes": classes.table,
    "engines": engines.table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    args = parser.parse_args()
    for name in args.only:
        with tempfile.TemporaryDirectory() as scratch:
            for line in TABLES[name](args.data, Path(scratch)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
