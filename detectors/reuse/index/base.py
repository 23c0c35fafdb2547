"""What reuse detection needs from a search engine."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple, Protocol

from detectors.errors import Unavailable

INDEX_VERSION = 2
"""Raise it when terms, sounds, fingerprints or the stored fields change. Sites then rebuild their index."""

Field = Literal["terms", "sounds", "fingerprints"]


class IndexOutdated(Unavailable):
    """The index is damaged or of another version, and must be rebuilt from the sources."""


class SentenceEntry(NamedTuple):
    """`terms` and `sounds` are tokens parted by spaces, to be indexed as they are."""

    start: int
    end: int
    language: str
    terms: str
    sounds: str


class SourceEntry(NamedTuple):
    id: int
    collection: str
    sentences: list[SentenceEntry]
    fingerprints: str

    @property
    def collections(self) -> list[str]:
        """A source of "works/7" is in "works" too, so a search of thousands of collections can name just one."""
        return list(accumulate(self.collection.split("/"), "{}/{}".format))


class Alternative(NamedTuple):
    field: Field
    token: str
    weight: float


Clause = tuple[Alternative, ...]
"""One word of a query. It scores as its best alternative: weight times BM25."""


class Query(NamedTuple):
    """Sentences of one language, ranked by the sum of the clauses' scores."""

    language: str
    clauses: Sequence[Clause]


class Hit(NamedTuple):
    source: int
    start: int
    end: int
    terms: str


@dataclass(frozen=True, slots=True)
class Scope:
    collections: Sequence[str]
    ignored: Collection[int] = frozenset()


class Index(Protocol):
    """Every change is durable and visible to all processes on return."""

    def add(self, entries: Iterable[SourceEntry]) -> None:
        """Add sources, replacing any that have the same id."""

    def delete(self, ids: Iterable[int]) -> None: ...

    def source_ids(self) -> set[int]: ...

    def count(self, collections: Sequence[str]) -> int:
        """How many sources these collections hold."""

    def languages(self, collections: Sequence[str]) -> dict[str, int]:
        """About how many sentences these collections hold in each language that they hold at all."""

    def frequencies(self, field: Field, tokens: Sequence[str]) -> list[int]:
        """About how many entries of the whole index have each token. Zero means none."""

    def search(self, queries: Sequence[Query], scope: Scope, limit: int) -> list[list[Hit]]:
        """The best sentences for each query, best first."""

    def holders(self, groups: Sequence[Sequence[str]], scope: Scope, limit: int) -> list[dict[int, int]]:
        """For each group of fingerprints, the sources that hold most of them, and how many each holds."""
