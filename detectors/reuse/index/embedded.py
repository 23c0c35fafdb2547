"""The index in a local folder, on tantivy. It holds a document for each sentence and one for each source."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import tantivy
from filelock import FileLock
from tantivy import DocAddress, Document, Occur, Searcher

from detectors.cores import threads
from detectors.errors import Unavailable
from detectors.language.data import LANGUAGES, UNDETERMINED
from detectors.reuse.index.base import INDEX_VERSION, Clause, Field, Hit, IndexOutdated, Query, Scope, SourceEntry
from detectors.reuse.index.sifting import sifted

WRITER_MEMORY = 256_000_000
# A document's "shelves" are its language and collection. A source's own document has this in place of a language.
SOURCES = "source"

Ranked = tuple[int, float, DocAddress]
"""A document's source, score and address."""


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("source", indexed=True, fast=True)
    builder.add_unsigned_field("span", fast=True)
    builder.add_text_field("shelf", tokenizer_name="raw", index_option="basic")
    # The default tokeniser would drop long Cyrillic words, and ours has already done its work.
    builder.add_text_field("terms", stored=True, tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("sounds", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("fingerprints", tokenizer_name="whitespace", index_option="basic")
    return builder.build()


SCHEMA = _schema()


class EmbeddedIndex:
    def __init__(self, folder: Path, reset: bool = False) -> None:
        self._folder = folder
        # tantivy refuses a second writer at once. This lock makes it wait, and dies with a killed process.
        self._lock = FileLock(folder.with_name(f"{folder.name}.lock"))
        version = folder / "VERSION"
        if reset or not version.exists():
            with self._writable(), self._lock:
                if reset or not version.exists():
                    folder.mkdir(parents=True, exist_ok=True)
                    _remove_index_files(folder)
                    tantivy.Index(SCHEMA, str(folder))
                    (folder / "draft").write_text(str(INDEX_VERSION))
                    (folder / "draft").replace(version)
        with self._readable():
            if version.read_text().strip() != str(INDEX_VERSION):
                raise IndexOutdated(f"The index in {folder} is of another version and must be rebuilt.")
            self._index = tantivy.Index.open(str(folder))
            self._index.config_reader("manual")

    def add(self, entries: Iterable[SourceEntry]) -> None:
        with self._writer() as writer:
            searcher = self._searcher()
            for entry in entries:
                if searcher.doc_freq("source", entry.id):
                    writer.delete_documents_by_query(tantivy.Query.term_query(SCHEMA, "source", entry.id))
                collections = entry.collections
                for start, end, language, terms, sounds in entry.sentences:
                    document = _document(entry.id, language, collections)
                    document.add_unsigned("span", start << 32 | end)
                    document.add_text("terms", terms)
                    document.add_text("sounds", sounds)
                    writer.add_document(document)
                document = _document(entry.id, SOURCES, collections)
                document.add_text("fingerprints", entry.fingerprints)
                writer.add_document(document)

    def delete(self, ids: Iterable[int]) -> None:
        with self._writer() as writer:
            writer.delete_documents_by_query(tantivy.Query.term_set_query(SCHEMA, "source", list(ids)))

    def source_ids(self) -> set[int]:
        searcher = self._searcher()
        query = tantivy.Query.regex_query(SCHEMA, "shelf", f"{SOURCES} (?s:.*)")
        with self._readable():
            count = _count(searcher, query)
            return {source for source, _, _ in _ranked(searcher, query, count)} if count else set()

    def count(self, collections: Sequence[str]) -> int:
        with self._readable():
            return _count(self._searcher(), _shelves(SOURCES, collections))

    def languages(self, collections: Sequence[str]) -> dict[str, int]:
        searcher = self._searcher()
        sizes = {
            language: sum(searcher.doc_freq("shelf", f"{language} {name}") for name in collections)
            for language in (*LANGUAGES, UNDETERMINED)
        }
        return {language: size for language, size in sizes.items() if size}

    def frequencies(self, field: Field, tokens: Sequence[str]) -> list[int]:
        searcher = self._searcher()
        return [searcher.doc_freq(field, token) for token in tokens]

    def search(self, queries: Sequence[Query], scope: Scope, limit: int) -> list[list[Hit]]:
        searcher, clause_query = self._searcher(), cache(_clause_query)

        def hits(best: list[Ranked]) -> list[Hit]:
            spans: list[Any] = searcher.fast_field_values("span", [address for _, _, address in best])
            return [
                Hit(source, span >> 32, span & 0xFFFFFFFF, searcher.doc(address)["terms"][0])
                for (source, _, address), span in zip(best, spans, strict=True)
            ]

        with self._readable():
            asked = [(query.language, [clause_query(clause) for clause in query.clauses]) for query in queries]
            return list(map(hits, sifted(partial(_best, searcher), asked, scope, limit)))

    def holders(self, groups: Sequence[Sequence[str]], scope: Scope, limit: int) -> list[dict[int, int]]:
        searcher = self._searcher()
        asked = [
            (SOURCES, [tantivy.Query.const_score_query(_term("fingerprints", token), 1) for token in group])
            for group in groups
        ]
        with self._readable():
            found = sifted(partial(_best, searcher), asked, scope, limit)
        return [{source: round(count) for source, count, _ in best} for best in found]

    def _searcher(self) -> Searcher:
        with self._readable():
            self._index.reload()
            return self._index.searcher()

    @contextmanager
    def _writer(self) -> Iterator[tantivy.IndexWriter]:
        """Commits only if the block ends well."""
        with self._writable(), self._lock:
            self._searcher()  # finds damage before anything is written
            writer = self._index.writer(WRITER_MEMORY, 1)
            try:
                yield writer
                writer.commit()
            finally:
                writer.wait_merging_threads()

    @contextmanager
    def _writable(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            raise Unavailable(f"The index in {self._folder} could not be written: {error}") from error

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # A cut-off file makes tantivy panic, and PyO3's class for that is no Exception and cannot be imported.
            if not isinstance(error, OSError | ValueError) and type(error).__name__ != "PanicException":
                raise
            raise IndexOutdated(f"The index in {self._folder} is damaged and must be rebuilt: {error}") from error


def _remove_index_files(folder: Path) -> None:
    """Only those: the folder is named by a setting, and may by mistake hold something else."""
    for path in folder.iterdir():
        if re.fullmatch(r"VERSION|meta\.json|\.managed\.json|[0-9a-f]{32}\..+", path.name):
            path.unlink()


def _document(source: int, language: str, collections: Sequence[str]) -> Document:
    document = Document()
    document.add_unsigned("source", source)
    for name in collections:
        document.add_text("shelf", f"{language} {name}")
    return document


def _term(field: str, token: str) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, field, token, "freq" if field in ("terms", "sounds") else "basic")


def _any(queries: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])


def _shelves(language: str, collections: Sequence[str]) -> tantivy.Query:
    return tantivy.Query.const_score_query(_any(_term("shelf", f"{language} {name}") for name in collections), 0)


def _clause_query(clause: Clause) -> tantivy.Query:
    choices = [tantivy.Query.boost_query(_term(field, token), weight) for field, token, weight in clause]
    return choices[0] if len(choices) == 1 else tantivy.Query.disjunction_max_query(choices)


def _count(searcher: Searcher, query: tantivy.Query) -> int:
    return int(searcher.search(query, 1).count)  # type: ignore[attr-defined]


def _ranked(searcher: Searcher, query: tantivy.Query, limit: int) -> list[Ranked]:
    hits = searcher.search(query, limit, count=False).hits
    sources: list[Any] = searcher.fast_field_values("source", [address for _, address in hits])
    return [(source, score, address) for source, (score, address) in zip(sources, hits, strict=True)]


def _best(
    searcher: Searcher, queries: Sequence[tuple[str, list[tantivy.Query]]], scope: Scope, limit: int
) -> list[list[Ranked]]:
    """Each query is a language and the words to look for in it."""
    shelves = {language: _shelves(language, scope.collections) for language in {language for language, _ in queries}}
    ignored = tantivy.Query.term_set_query(SCHEMA, "source", list(scope.ignored))

    def best(query: tuple[str, list[tantivy.Query]]) -> list[Ranked]:
        language, words = query
        parts = [(Occur.Must, _any(words)), (Occur.Must, shelves[language])]
        parts += [(Occur.MustNot, ignored)] if scope.ignored else []
        return _ranked(searcher, tantivy.Query.boolean_query(parts), limit) if words else []

    with ThreadPoolExecutor(threads()) as pool:
        return list(pool.map(best, queries))
