"""Which work is checked next, by whom, and what happens when its worker dies.

The rows of `Submission` are the queue. A django-q2 task only says "check the next work", so one that is
delivered twice or lost does no harm, and works are taken in the order in which they came.
"""

import logging
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from plagcheck.submissions import attempts, problems
from plagcheck.submissions.models import Stage, Status, Submission, WorkerHeartbeat

logger = logging.getLogger(__name__)

TASK = "plagcheck.submissions.checking.check_next"
MAX_TRIES = 3
# Rechecks wait behind uploads for this long, so that redoing a class does not hold up a student.
RECHECK_DELAY = timedelta(minutes=10)
USUAL_READING_TIME = timedelta(seconds=10)
IDLE: dict[str, Any] = {"stage": "", "lease": None, "worker": "", "lease_until": None}


class LeaseLost(Exception):
    """The work was deleted, or given to another check, while this one ran."""


def worker_name(process_group: int) -> str:
    return f"{socket.gethostname()}:{process_group}"


def wake_worker() -> None:
    async_task(TASK)


def waiting() -> QuerySet[Submission]:
    return Submission.objects.filter(status=Status.QUEUED).order_by("turn", "pk")


def due() -> QuerySet[Submission]:
    return waiting().filter(not_before__lte=timezone.now())


def requeue(works: QuerySet[Submission]) -> int:
    """A check that is running loses its lease, because it may have read the settings before they changed."""
    now = timezone.now()
    turn = now + RECHECK_DELAY if works.count() > 1 else now
    count = works.update(
        status=Status.QUEUED, tries=0, error_code="", error_message="", queued_at=now, turn=turn, not_before=now, **IDLE
    )
    wake_worker()
    return count


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def claim_next() -> Submission | None:
    """Takes the first work in line. The try is counted now, since a crash leaves no chance to count it later."""
    while (pk := due().values_list("pk", flat=True).first()) is not None:
        lease = uuid.uuid4()
        due().filter(pk=pk).update(
            status=Status.RUNNING,
            stage=Stage.READING,
            tries=F("tries") + 1,
            lease=lease,
            worker=worker_name(os.getpgrp()),
            lease_until=_lease_end(),
            started_at=timezone.now(),
        )
        if work := Submission.objects.select_related("assignment__course").filter(pk=pk, lease=lease).first():
            return work
    return None


def let_earlier_works_be_indexed(work: Submission) -> None:
    """Waits briefly for a classmate's work that another worker is reading: missing it means a second check."""
    if work.assignment and work.assignment.keep_works:
        earlier = work.assignment.submissions.filter(
            status=Status.RUNNING, stage=Stage.READING, created_at__lt=work.created_at
        )
        while earlier.filter(started_at__gt=timezone.now() - USUAL_READING_TIME).exists():
            time.sleep(0.05)


def update_held(work: Submission, **fields: Any) -> None:
    """Writes `fields` only if this check still holds the work."""
    if not Submission.objects.filter(pk=work.pk, lease=work.lease, status=Status.RUNNING).update(**fields):
        raise LeaseLost


@contextmanager
def heartbeat(work: Submission) -> Iterator[None]:
    """Renews the lease from a thread for as long as this process lives and works."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.LEASE_SECONDS / 5):
            try:
                update_held(work, lease_until=_lease_end())
            except LeaseLost:
                break
            except DatabaseError:
                logger.warning("The lease on work %s could not be renewed", work.pk, exc_info=True)
                connection.close()
        connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


@transaction.atomic
def finish(work: Submission, status: Status, code: str = "", message: str = "") -> None:
    from plagcheck.api.webhooks import notify

    update_held(work, status=status, error_code=code, error_message=message, finished_at=timezone.now(), **IDLE)
    work.refresh_from_db()
    if work.assignment:
        attempts.refresh_current(work.assignment, list(work.authors.all()), work.author_name)
    notify(work, "done" if status == Status.DONE else "failed")


def postpone(work: Submission, code: str, message: str) -> None:
    """For a fault of the site, not of the work: the try does not count, and there is no last one."""
    lease = timedelta(seconds=settings.LEASE_SECONDS)
    pause = min(max((timezone.now() - work.queued_at) / 4, lease / 4), lease * 2)
    update_held(
        work,
        status=Status.QUEUED,
        tries=F("tries") - 1,
        error_code=code,
        error_message=message,
        not_before=timezone.now() + pause,
        **IDLE,
    )


def give_up_or_retry(work: Submission) -> None:
    """After a crash. The work goes behind those that are waiting, so that a bad file holds up nobody."""
    if work.tries >= MAX_TRIES:
        finish(work, Status.FAILED, "check_failed", problems.in_english("check_failed"))
    else:
        update_held(work, status=Status.QUEUED, turn=timezone.now(), **IDLE)


def release(worker: str, crashed: bool) -> None:
    """For a worker that is known to be gone, so that its work need not wait for the lease to run out."""
    held = Submission.objects.filter(status=Status.RUNNING, worker=worker)
    if crashed:
        held.update(lease_until=timezone.now())
    else:
        held.update(status=Status.QUEUED, tries=F("tries") - 1, **IDLE)
    WorkerHeartbeat.objects.filter(name=worker).delete()


def sweep() -> None:
    """Takes back works whose worker has died, and replaces the tasks that died with it."""
    expired = Submission.objects.filter(status=Status.RUNNING, lease_until__lt=timezone.now())
    for pk in list(expired.values_list("pk", flat=True)):
        with transaction.atomic():
            if work := expired.select_for_update().filter(pk=pk).first():
                logger.warning("The check of work %s stopped on try %s", work.pk, work.tries)
                give_up_or_retry(work)
    replace_lost_tasks()


def replace_lost_tasks() -> None:
    if wanted := due()[:20].count():
        unclaimed = OrmQ.objects.filter(lock__lte=timezone.now()).order_by("-pk")[:200]
        for _task in range(wanted - sum(task.func() == TASK for task in unclaimed)):
            wake_worker()


def live_workers() -> QuerySet[WorkerHeartbeat]:
    return WorkerHeartbeat.objects.filter(seen_at__gt=timezone.now() - timedelta(minutes=1))


def beat() -> None:
    now = timezone.now()
    WorkerHeartbeat.objects.update_or_create(name=worker_name(os.getpgrp()), defaults={"seen_at": now})
    WorkerHeartbeat.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
