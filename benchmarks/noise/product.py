"""Our own detectors against noise. A repeat is one document."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.noise.results import Point
from detectors.documents import from_text
from detectors.language.sentences import split
from detectors.language.words import TOKEN
from detectors.pipeline import Report, check
from detectors.reuse.index import open_index
from detectors.reuse.indexing import add_sources
from detectors.reuse.library import Library, Source
from training.coherence.texts import CORPORA, part_of
from training.corpus import rows
from training.rove.typos import noisy_text

LEVELS = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3)
_WORDS = 190
_GENERATED = {"ru": "generated/ru-qual", "en": "generated/en-argugpt"}


def reuse_points(data: Path, language: str, documents: int) -> Iterator[Point]:
    """News documents, copied or translated whole, against a collection of all of them in one language."""
    news, rng = [row["sentences"] for row in rows(data, "reuse/parallel_ntrex")], Random(0)
    other = "en" if language == "ru" else "ru"
    sources = {
        side * len(news) + at: Source(f"{at}.txt", " ".join(row[written_in]))
        for side, written_in in enumerate((language, other))
        for at, row in enumerate(news)
    }
    works = [_opening(row[language]) for row in rng.sample(news, documents)]
    with tempfile.TemporaryDirectory() as scratch:
        index = open_index(Path(scratch) / "index")
        add_sources(index, [(at, language if at < len(news) else other, one.text) for at, one in sources.items()])
        for panel, collection in (("Reuse: share of a copy found", language), ("Reuse: of a translation", other)):
            library = Library(index, [collection], lambda ids: {at: sources[at] for at in ids})
            for level in LEVELS:
                for work in works:
                    found = _check(noisy_text(work, level, rng), ["reuse"], library)["reuse"]
                    yield Point(panel, language, level, 1 - found["shares"]["original"] if "shares" in found else 0)


def writing_points(data: Path, language: str, documents: int) -> Iterator[Point]:
    """A detector that declines to measure counts as finding nothing, except that a score it withholds is left out."""
    rng = Random(0)
    corpus = next(corpus for corpus in CORPORA if corpus.language == language and corpus.test_share)
    news = [" ".join(row["paragraphs"][2:]) for row in rows(data, corpus.file) if part_of(row, corpus) == "test"]
    machine = [row["text"] for row in rows(data, _GENERATED[language])]
    chosen = [rng.sample([text for text in part if len(text.split()) > _WORDS], documents) for part in (news, machine)]
    for level in LEVELS:
        point = partial(_point, language, level)
        for human_text, machine_text in zip(*chosen, strict=True):
            clean = _opening([human_text[start:end] for start, end in split(human_text)])
            typed = noisy_text(clean, level, rng)
            human = _check(typed, ["generated", "grammar", "coherence"])
            imitation = _opening([machine_text[start:end] for start, end in split(machine_text)])
            generated = _check(noisy_text(imitation, level, rng), ["generated"])["generated"]
            yield point("Generated: probability of machine text", generated.get("probability", 0))
            yield point("Generated: probability of human text", human["generated"].get("probability", 0))
            if level:
                yield point("Grammar: share of typos mended", _mended(clean, typed, human))
            if (score := human["coherence"].get("score")) is not None:
                yield point("Coherence: score of edited prose", score)


def _check(text: str, detectors: Sequence[str], library: Library | None = None) -> Report:
    report = check(from_text(text), detectors, library)
    if failed := [name for name in detectors if report[name]["status"] == "failed"]:
        raise RuntimeError(f"Cannot measure detectors that fail: {', '.join(failed)}")
    return report


def _point(language: str, level: float, panel: str, value: float) -> Point:
    return Point(panel, language, level, value)


def _mended(clean: str, typed: str, report: Report) -> float:
    fixes = {(fix["start"], fix["replacement"]) for fix in report["grammar"].get("corrections", ())}
    words = zip(TOKEN.findall(clean), TOKEN.finditer(typed), strict=True)
    mended = [(seen.start(), meant) in fixes for meant, seen in words if meant != seen[0]]
    return sum(mended) / max(1, len(mended))


def _opening(sentences: Sequence[str]) -> str:
    taken: list[str] = []
    for sentence in sentences:
        if len(" ".join(taken).split()) < _WORDS:
            taken.append(sentence)
    return " ".join(taken)
