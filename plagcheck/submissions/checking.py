"""The background task: a stored file in, a stored report out."""

import errno
import logging
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError, OperationalError, transaction
from django.utils import timezone, translation
from django_q.exceptions import TimeoutException

from detectors.errors import Refused, Unavailable
from plagcheck.reports.services import store_report
from plagcheck.sources.services import keep_work, library_for
from plagcheck.submissions import problems, queue
from plagcheck.submissions.models import Stage, Status, Submission

logger = logging.getLogger(__name__)


class FileMissing(Exception):
    pass


def check_next() -> None:
    if work := queue.claim_next():
        # Stored messages are in English; pages translate them by their codes.
        with suppress(queue.LeaseLost), translation.override("en"), queue.heartbeat(work):
            _check(work)
        if queue.due().exists():
            queue.replace_lost_tasks()


def _check(work: Submission) -> None:
    try:
        report = _build_report(work)
        with transaction.atomic():
            queue.update_held(work, stage=Stage.REPORT)
            store_report(work, report)
            queue.finish(work, Status.DONE)
    except queue.LeaseLost:
        raise
    except Refused as refusal:
        queue.finish(work, Status.FAILED, refusal.code, refusal.message)
    except FileMissing:
        queue.finish(work, Status.FAILED, "file_missing", problems.in_english("file_missing"))
    except TimeoutException:
        logger.exception("The check of work %s ran out of time", work.pk)
        queue.give_up_or_retry(work)
        raise  # django-q2 then replaces this process.
    except Exception as error:
        if code := _passing_fault(error):
            logger.warning("Work %s must wait: %s", work.pk, error)
            with suppress(DatabaseError):  # If not even this can be written, the lease runs out.
                queue.postpone(work, code, str(error))
        else:
            logger.exception("The check of work %s failed", work.pk)
            queue.give_up_or_retry(work)


def _passing_fault(error: Exception) -> str | None:
    full_database = isinstance(error, OperationalError) and any(word in str(error) for word in ("full", "No space"))
    if full_database or (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)):
        return "disk_full"
    return "unavailable" if isinstance(error, Unavailable | OperationalError) else None


def _build_report(work: Submission) -> dict[str, Any]:
    from detectors import documents, pipeline

    document = documents.analyse(documents.read(_content(work)))
    # Indexed before searching, so that of two works checked at once at least one finds the other.
    keep_work(work, document.text)
    queue.let_earlier_works_be_indexed(work)
    queue.update_held(work, stage=Stage.REUSE)
    library, collections = library_for(work) if "reuse" in work.detectors else (None, [])
    searched = {"date": timezone.now().isoformat(), "collections": collections}
    report = pipeline.check(
        document,
        only=work.detectors,
        library=library,
        calibration=settings.PLAGCHECK_CALIBRATION,
        on_stage=lambda stage: queue.update_held(work, stage=stage),
    )
    return {"file": work.file_name, **report, "searched": searched}


def _content(work: Submission) -> bytes:
    try:
        with work.file.open() as stored:
            return bytes(stored.read())
    except FileNotFoundError as error:
        raise FileMissing from error
    except Exception as error:  # Each storage has errors of its own.
        raise Unavailable(f"The file storage cannot be read: {error}") from error
