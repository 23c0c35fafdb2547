"""The worker's share: imports, deletions and repairs of the index, in turns of a few seconds."""

import logging
from datetime import timedelta
from time import monotonic

from django.conf import settings
from django.db import OperationalError
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from detectors.errors import Refused, Unavailable
from plagcheck.sources import chores, deleting, importing, index
from plagcheck.sources.models import Collection, Import, Removal, Source

logger = logging.getLogger(__name__)

TASK = "plagcheck.sources.tasks.take_turn"
TURN_SECONDS = 2.0
MAX_CRASHES = 3

_readers: dict[int, importing.Reader] = {}


def wake() -> None:
    chores.ask(TASK)


def recover() -> None:
    """Called every few seconds, so that work goes on after its task has died."""
    if any(rows.exists() for rows in (_uploads(), _unindexed(), Removal.objects.all(), _deleted_collections())):
        wake()


def take_turn() -> None:
    with chores.turn(TASK) as ours, translation.override("en"):
        if not ours:
            return
        deadline = monotonic() + TURN_SECONDS
        index.flush_removals()
        while monotonic() < deadline and _step():
            pass
    recover()


def _step() -> bool:
    if index.catch_up(_unindexed()):
        return True
    if collection := _deleted_collections().first():
        deleting.empty_some(collection)
        return True
    # The one that has waited longest, so that a dump does not hold up a colleague's three files.
    if job := _uploads().select_related("collection").order_by("updated_at", "pk").first():
        _import_batch(job)
        return True
    return False


def _import_batch(job: Import) -> None:
    if job.unfinished_batches >= MAX_CRASHES:
        cause = _("The import stopped unexpectedly at the same place each time. Split the file and upload the parts.")
        importing.finish(job, Refused("corrupt_file", cause))
        return
    row = Import.objects.filter(pk=job.pk)
    row.update(unfinished_batches=F("unfinished_batches") + 1, updated_at=timezone.now())
    reader = _readers.pop(job.pk, None)
    for stale in _readers.keys() - set(_uploads().filter(pk__in=_readers).values_list("pk", flat=True)):
        _readers.pop(stale).stream.close()
    try:
        if reader is None or reader.position > job.position:
            reader = importing.Reader(job.file.storage.open(job.file.name or ""), job.name, job.file.size)
        importing.advance(job, reader, index.SHORT_BATCH, TURN_SECONDS)
        if job.active:
            _readers[job.pk], reader = reader, None
    except FileNotFoundError:
        importing.finish(job, Refused("corrupt_file", _("The uploaded file is gone. Upload it again.")))
    except (Import.DoesNotExist, Collection.DoesNotExist):
        pass
    except (Unavailable, OperationalError, OSError):
        row.update(unfinished_batches=0)  # The site's fault, so the import waits for as long as it lasts.
        raise
    finally:
        if reader:
            reader.stream.close()
    row.update(unfinished_batches=0)


def _uploads() -> QuerySet[Import]:
    active = (Import.Status.QUEUED, Import.Status.RUNNING)
    return Import.objects.filter(status__in=active, collection__deleted=False).exclude(file="")


def _unindexed() -> QuerySet[Source]:
    """A source that is new is left for a while to the process that stored it."""
    abandoned = Q(state=Source.State.NEW, created_at__lt=timezone.now() - timedelta(seconds=2 * settings.LEASE_SECONDS))
    return Source.objects.filter(Q(state=Source.State.LOST) | abandoned)


def _deleted_collections() -> QuerySet[Collection]:
    return Collection.objects.filter(deleted=True)
