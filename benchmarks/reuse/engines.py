"""The embedded index against Whoosh, given the same terms of the same sentences and the same queries."""

import time
from collections.abc import Iterator
from pathlib import Path

from whoosh import fields, index, query

from benchmarks.reuse.corpus import distractors
from benchmarks.reuse.recall import keys_of
from detectors.reuse.index import open_index
from detectors.reuse.index.base import Alternative, Query, Scope, SentenceEntry, SourceEntry
from detectors.reuse.texts import Text
from training.corpus import rows

SENTENCES = 50_000
QUERIES = 200
LIMIT = 10


def table(data: Path, scratch: Path) -> Iterator[str]:
    units = (unit for text in distractors(data, "en").values() for unit in Text.of_source(text).units)
    sentences = [" ".join(keys_of(unit.text, "en")) for unit in units][:SENTENCES]
    asked = [keys_of(text, "en") for row in rows(data, "reuse/parallel_ntrex") for text in row["sentences"]["en"]]
    yield "| Engine | Sentences indexed a second | Milliseconds a query |"
    for name, run in (("tantivy", _tantivy), ("Whoosh", _whoosh)):
        started, indexed, searched = run(sentences, asked[:QUERIES], scratch)
        yield f"| {name} | {len(sentences) / (indexed - started):,.0f} | {(searched - indexed) * 1000 / QUERIES:.2f} |"


def _tantivy(sentences: list[str], asked: list[list[str]], scratch: Path) -> Iterator[float]:
    yield time.perf_counter()
    ours = open_index(scratch / "tantivy")
    ours.add([SourceEntry(0, "all", [SentenceEntry(0, 0, "en", terms, "") for terms in sentences], "")])
    yield time.perf_counter()
    ours.search(
        [Query("en", [(Alternative("terms", key, 1),) for key in keys]) for keys in asked], Scope(["all"]), LIMIT
    )
    yield time.perf_counter()


def _whoosh(sentences: list[str], asked: list[list[str]], scratch: Path) -> Iterator[float]:
    yield time.perf_counter()
    theirs = index.create_in(str(scratch), fields.Schema(terms=fields.KEYWORD(stored=True, scorable=True)))
    with theirs.writer() as writer:
        for terms in sentences:
            writer.add_document(terms=terms)
    yield time.perf_counter()
    with theirs.searcher() as searcher:
        for keys in asked:
            for hit in searcher.search(query.Or([query.Term("terms", key) for key in keys]), limit=LIMIT):
                hit.fields()
    yield time.perf_counter()
