"""Carries an `Import` forward, a batch at a time."""

from collections.abc import Iterator
from time import monotonic
from typing import IO, Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from detectors.errors import Refused
from plagcheck.sources import index, storing
from plagcheck.sources.bulk import files
from plagcheck.sources.bulk.entries import Loaded
from plagcheck.sources.models import Collection, Import, Source
from plagcheck.submissions import files as stored_files

PROBLEMS_KEPT = 50


class Reader:
    """An open file and the number of entries taken from it.

    It outlives a batch, because a compressed file can only be read again from its start.
    """

    def __init__(self, stream: IO[bytes], name: str, size: int) -> None:
        self.stream, self.size, self.position = stream, size, 0
        self._entries = files.entries(stream, name)

    def skip_to(self, position: int, seconds: float) -> bool:
        """Passes over entries that were imported before. False if it needs more time."""
        deadline = monotonic() + seconds
        while self.position < position:
            next(self._entries, None)
            self.position += 1
            if monotonic() > deadline:
                return False
        return True

    def loaded(self) -> Iterator[Loaded]:
        for entry in self._entries:
            self.position += 1
            yield entry.loaded()

    @property
    def percent(self) -> int:
        return 99 if self.stream.closed else min(99, 100 * self.stream.tell() // max(1, self.size))


def stored_upload(collection: Collection, upload: "File[Any]", name: str, variety: str) -> Import:
    """Not saved yet, so that the copying holds no lock on the database."""
    return Import(collection=collection, name=name, variety=variety, file=stored_files.store("imports", upload))


def advance(job: Import, reader: Reader, characters: int, seconds: float) -> list[tuple[str, Refused]]:
    """Imports one batch, and returns the entries of it that were refused.

    The sources and the new position are saved together, so a crash neither loses nor repeats an entry.
    """
    if not reader.skip_to(job.position, seconds):
        return []
    batch = storing.take(reader.loaded(), job.collection, job.variety, characters, seconds)
    if batch.last and not reader.position:
        batch.broken = batch.broken or Refused("no_text", _("The file holds no documents, lines or articles."))
    with transaction.atomic():
        if not Import.objects.select_for_update().filter(pk=job.pk, position=job.position).exists():
            raise Import.DoesNotExist  # Cancelled, or another worker has stored this batch.
        added = storing.store(job.collection, batch)
        job.status, job.position, job.percent = Import.Status.RUNNING, reader.position, reader.percent
        job.added += len(added)
        job.duplicates += batch.duplicates(len(added))
        job.filtered += batch.filtered
        job.refused += len(batch.refusals)
        job.problems += [_problem(*refusal) for refusal in batch.refusals[: PROBLEMS_KEPT - len(job.problems)]]
        job.save()
    index.index_sources(added)
    if batch.last:
        # What an interrupted run stored must be searchable too before this one counts as done.
        while index.catch_up(job.collection.sources.filter(state=Source.State.NEW), characters):
            pass
        finish(job, batch.broken)
    return batch.refusals + ([(job.name, batch.broken)] if batch.broken else [])


@transaction.atomic
def finish(job: Import, cause: Refused | None = None) -> None:
    job.status = Import.Status.FAILED if cause or job.position == job.refused else Import.Status.DONE
    job.percent = job.percent if cause else 100
    job.problems += [_problem(job.name, cause)] if cause else []
    discard_file(job)
    Import.objects.filter(pk=job.pk).update(
        status=job.status, percent=job.percent, problems=job.problems, file="", updated_at=timezone.now()
    )


def discard_file(job: Import) -> None:
    stored_files.discard(job.file.name or "")


def _problem(name: str, refusal: Refused) -> dict[str, str]:
    return {"name": name, "code": refusal.code, "message": refusal.message}
