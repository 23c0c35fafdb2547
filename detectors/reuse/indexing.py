"""Turns sources into index entries. No model is needed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectors.reuse.fingerprints import fingerprints, word_hashes
from detectors.reuse.index.base import Index, SentenceEntry, SourceEntry
from detectors.reuse.keys import sounds_of, terms_of
from detectors.reuse.texts import Text


class Indexed(NamedTuple):
    language: str
    words: int
    sentences: int


def add_sources(index: Index, sources: Iterable[tuple[int, str, str]]) -> dict[int, Indexed]:
    """Index `(id, collection, text)` in one commit. A source with the same id is replaced."""
    indexed = {}

    def entries() -> Iterator[SourceEntry]:
        for number, collection, content in sources:
            text = Text.of_source(content)
            indexed[number] = Indexed(text.language, len(text.words), len(text.units))
            yield SourceEntry(number, collection, list(_sentences(text)), fingerprints(word_hashes(text.words))[1])

    index.add(entries())
    return indexed


def _sentences(text: Text) -> Iterator[SentenceEntry]:
    for unit, words in zip(text.units, text.unit_words, strict=True):
        if terms := terms_of(words, unit.language):
            start, end = unit.span
            yield SentenceEntry(start, end, unit.language, terms, sounds_of(terms.split()))
