"""Turns sources into index entries. No model is needed."""

import gc
import marshal
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from detectors.reuse.fingerprints import fingerprints, word_hashes
from detectors.reuse.index.base import Index, SentenceEntry, SourceEntry
from detectors.reuse.keys import sounds_of, terms_of
from detectors.reuse.texts import Text

SOURCES_A_TASK = 20

_Analysis = tuple[tuple[str, int, int], list[tuple[int, int, str, str, str]], str]


class Indexed(NamedTuple):
    language: str
    words: int
    sentences: int


def add_sources(index: Index, sources: Iterable[tuple[int, str, str]], processes: int = 1) -> dict[int, Indexed]:
    """Index `(id, collection, text)` in one commit. A source with the same id is replaced.

    Several `processes` pay off from a few million characters. They import the main module, as `multiprocessing` does.
    """
    batch = list(sources)
    indexed = {}

    def entries() -> Iterator[SourceEntry]:
        analyses = _analyses([content for _, _, content in batch], processes)
        for (number, collection, _), (summary, sentences, marks) in zip(batch, analyses, strict=True):
            indexed[number] = Indexed(*summary)
            yield SourceEntry(number, collection, list(map(SentenceEntry._make, sentences)), marks)

    index.add(entries())
    return indexed


def _analyses(contents: list[str], processes: int) -> Iterator[_Analysis]:
    if processes == 1 or multiprocessing.current_process().daemon:
        yield from map(_analyse, contents)
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_helper)
    try:
        yield from map(marshal.loads, pool.map(_analyse_packed, contents, chunksize=SOURCES_A_TASK))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_helper() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)


def _analyse_packed(content: str) -> bytes:
    """Results wait in the parent for their turn, and bytes take the least room there."""
    return marshal.dumps(_analyse(content))


def _analyse(content: str) -> _Analysis:
    text = Text.of_source(content)
    sentences = [
        (*unit.span, unit.language, terms, sounds_of(terms.split()))
        for unit, words in zip(text.units, text.unit_words, strict=True)
        if (terms := terms_of(words, unit.language))
    ]
    return (text.language, len(text.words), len(text.units)), sentences, fingerprints(word_hashes(text.words))[1]
