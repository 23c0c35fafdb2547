"""Keeps the search index in step with the database.

A source is stored first and marked as indexed last, and is deleted from the database before the index. So the
index always holds at least what the database marks, whenever a process dies; if it holds less, it is damaged.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from detectors.cores import threads
from detectors.errors import Unavailable
from plagcheck.sources.models import Collection, Removal, Source
from plagcheck.sources.varieties import variety_of
from plagcheck.submissions.models import WorkerHeartbeat

# The detectors are imported where they are used, so that pages and commands that need no index start without them.
if TYPE_CHECKING:
    from detectors.reuse.index import Index

logger = logging.getLogger(__name__)

SHORT_BATCH = 4_000_000
"""Characters that a worker indexes before it lets the next check go ahead."""
LONG_BATCH = 64_000_000
"""Characters that a command indexes at once on an idle site. Larger batches cost fewer commits."""
IDS_AT_ONCE = 5000
WORKS = "works"


@dataclass(frozen=True, slots=True)
class Size:
    sources: int = 0
    words: int = 0

    def __sub__(self, other: "Size") -> "Size":
        return Size(max(0, self.sources - other.sources), max(0, self.words - other.words))


def command_batch() -> int:
    """A check needs the index's one writer to keep its work, so beside a live worker nobody holds it for long."""
    lately = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    return SHORT_BATCH if WorkerHeartbeat.objects.filter(seen_at__gt=lately).exists() else LONG_BATCH


def key_of(collection_id: int | None, course_id: int | None = None) -> str:
    return f"collection-{collection_id}" if collection_id else f"{WORKS}/{course_id}"


class Part(NamedTuple):
    """Sources that are searched together, and their key in the index."""

    key: str
    sources: QuerySet[Source]

    @classmethod
    def of_collection(cls, pk: int) -> "Part":
        return cls(key_of(pk), Source.objects.filter(collection=pk))

    @classmethod
    def of_course(cls, pk: int) -> "Part":
        return cls(key_of(None, pk), Source.objects.filter(course=pk))

    @classmethod
    def of_all_works(cls) -> "Part":
        return cls(WORKS, Source.objects.filter(course__isnull=False))


def size_of(sources: QuerySet[Source]) -> Size:
    """Of the searchable part."""
    counted = sources.exclude(state=Source.State.NEW)
    return Size(**counted.aggregate(sources=Count("pk"), words=Sum("words", default=0)))


def sizes(collections: Iterable[Collection]) -> dict[int, Size]:
    """Of the searchable part of each collection that has one."""
    counted = Source.objects.filter(collection__in=list(collections)).exclude(state=Source.State.NEW)
    rows = counted.values_list("collection").annotate(Count("pk"), Sum("words"))
    return {collection: Size(count, words) for collection, count, words in rows}


def opened() -> "Index":
    """The index, which is begun afresh if this release cannot read it."""
    from detectors.reuse.index import IndexOutdated

    try:
        index = _open()
    except IndexOutdated:
        with _alone():
            try:
                index = _open()
            except IndexOutdated as reason:
                logger.warning("%s", reason)
                index = _reset()
    return cast("Index", _Watched(index))


class _Watched:
    """Some damage shows only when the index is read. It is then emptied, so that the next try rebuilds it."""

    def __init__(self, index: "Index") -> None:
        self._index = index

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(self._call, getattr(self._index, name))

    def _call(self, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        from detectors.reuse.index import IndexOutdated

        try:
            return method(*arguments, **options)
        except IndexOutdated as reason:
            logger.warning("%s", reason)
            with _alone():
                _reset()
            raise


def index_sources(sources: Sequence[Source]) -> None:
    if not sources:
        return
    from detectors.reuse.indexing import add_sources

    index = opened()
    processes = threads() if sum(len(source.text) for source in sources) > 2 * SHORT_BATCH else 1
    found = add_sources(index, [(s.pk, key_of(s.collection_id, s.course_id), s.text) for s in sources], processes)
    rows = []
    for source in sources:
        language, words = found[source.pk].language, found[source.pk].words
        rows.append((Source.State.INDEXED.value, words, language, variety_of(source.text, language), source.pk))
    with transaction.atomic(), connection.cursor() as cursor:
        # bulk_update builds an expression for each value, which takes longer than storing the texts did.
        cursor.executemany(
            f"UPDATE {Source._meta.db_table} SET state = %s, words = %s, language = %s, variety = %s WHERE id = %s",
            rows,
        )
        all_there = cursor.rowcount == len(rows)
    if not all_there:  # Deleted meanwhile.
        index.delete(found.keys() - set(Source.objects.filter(pk__in=found).values_list("pk", flat=True)))


def catch_up(sources: QuerySet[Source], characters: int = SHORT_BATCH) -> int:
    """Indexes one batch of those that the index lacks, and returns how many."""
    waiting = sources.filter(state__in=(Source.State.NEW, Source.State.LOST))
    ids = list(waiting.values_list("pk", flat=True)[:IDS_AT_ONCE])
    batch = []
    for some in _chunks(ids, 20):
        batch += (taken := list(Source.objects.filter(pk__in=some)))
        characters -= sum(len(source.text) for source in taken)
        if characters <= 0:
            break
    index_sources(batch)
    return len(batch)


def flush_removals() -> None:
    while ids := list(Removal.objects.values_list("pk", flat=True)[:IDS_AT_ONCE]):
        opened().delete(ids)
        Removal.objects.filter(pk__in=ids).delete()


def complete_index(parts: Sequence[Part], patience: float | None, counted: int | None = None) -> "Index":
    """The index, once it holds every source of these parts. `counted` is their number, if the caller has just got it.

    It repairs what is missing, for `patience` seconds or to the end, and raises `Unavailable` if that is not enough.
    """
    keys, started = [part.key for part in parts], time.monotonic()
    lost = [part.sources.filter(state=Source.State.LOST) for part in parts]
    for _repair in range(4):
        # The database is asked first, since a new source reaches the index before it is marked there.
        expected = sum(size_of(part.sources).sources for part in parts) if counted is None else counted
        index = opened()
        if not any(sources.exists() for sources in lost):
            if index.count(keys) >= expected:
                return index
            if counted is None:  # Else a source may only have been deleted since.
                reconcile()
        counted = None
        for sources in lost:
            while catch_up(sources, SHORT_BATCH if patience else command_batch()):
                if patience and time.monotonic() - started > patience:
                    raise Unavailable("The search index is being rebuilt. The check can run when it is complete.")
    raise Unavailable("The search index does not agree with the database. Run `reindex` to make it anew.")


def reconcile() -> None:
    """Marks the sources that the index has lost, and drops from it those that no longer exist."""
    with _alone():
        marked = set(Source.objects.filter(state=Source.State.INDEXED).values_list("pk", flat=True))
        index = opened()
        held = index.source_ids()
        if lost := sorted(marked - held):
            logger.warning("The search index lacks %d sources, which will be indexed again.", len(lost))
        for some in _chunks(lost, IDS_AT_ONCE):
            Source.objects.filter(pk__in=some).update(state=Source.State.LOST)
        if stale := held - set(Source.objects.values_list("pk", flat=True)):
            index.delete(stale)


def rebuild_index(progress: Callable[[int, int], None] | None = None) -> int:
    """Makes the index anew from the database. `progress` gets the sources done and their total."""
    with _alone():
        _reset()
    done, total = 0, Source.objects.count()
    while count := catch_up(Source.objects.all(), command_batch()):
        done += count
        if progress:
            progress(done, max(done, total))
    return done


def index_problem() -> str | None:
    """What is wrong with the index, if anything. It changes nothing."""
    expected = Source.objects.exclude(state=Source.State.NEW)
    ids = set(expected.values_list("pk", flat=True))
    try:
        missing = len(ids - _open().source_ids())
    except Unavailable as reason:
        return str(reason)
    if not missing:
        return None
    return _("The search index lacks %(missing)d of %(total)d sources. The next check restores them.") % {
        "missing": missing,
        "total": len(ids),
    }


def _open(reset: bool = False) -> "Index":
    from detectors.reuse.index import open_index

    return open_index(settings.PLAGCHECK_INDEX, reset=reset)


def _reset() -> "Index":
    index = _open(reset=True)
    marked = list(Source.objects.filter(state=Source.State.INDEXED).values_list("pk", flat=True))
    for some in _chunks(marked, IDS_AT_ONCE):  # Short transactions, so that uploads go on.
        Source.objects.filter(pk__in=some).update(state=Source.State.LOST)
    return index


@contextmanager
def _alone() -> Iterator[None]:
    """Keeps two processes that notice the same damage from undoing each other's repair."""
    with FileLock(settings.PLAGCHECK_HOME / "index-repair.lock", is_singleton=True):
        yield


def _chunks(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[at : at + size] for at in range(0, len(items), size))
