"""Reads many files on all cores, and gives their texts in order."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from threading import Thread
from typing import Generic, TypeVar

from detectors.cores import threads
from detectors.documents.model import Extraction
from detectors.documents.reading import File, read
from detectors.errors import Refused

Item = TypeVar("Item")


class ReadAhead(Generic[Item]):
    """Reading one of `items` also begins the next few, each in a process of its own. Any may be passed over."""

    def __init__(self, items: Sequence[Item], fetch: Callable[[Item], File]) -> None:
        self._items, self._fetch = items, fetch
        self._begun: dict[int, Future[Extraction]] = {}

    def read(self, number: int) -> Extraction:
        for at in range(number, min(len(self._items), number + threads() + 1)):
            if at not in self._begun:
                self._begun[at] = self._begin(self._items[at])
        return self._begun.pop(number).result()

    def _begin(self, item: Item) -> Future[Extraction]:
        outcome = Future[Extraction]()

        def settle(file: File) -> None:
            try:
                outcome.set_result(read(file))
            except Exception as error:
                outcome.set_exception(error)

        try:
            # An executor's threads would keep an interrupted command alive until a long scan had been read.
            Thread(target=settle, args=(self._fetch(item),), daemon=True).start()
        except Refused as refusal:
            outcome.set_exception(refusal)
        return outcome


def read_many(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Extraction | Refused]:
    """One result for each path, in order. The next files are read while the caller handles this one."""
    listed = list(paths)
    ahead = ReadAhead(listed, os.fspath)
    for number in range(len(listed)):
        try:
            yield ahead.read(number)
        except Refused as refusal:
            yield refusal
