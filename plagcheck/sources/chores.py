"""Background work that keeps one task in the queue at a time, so that it takes turns with checks."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Q
from django.utils import timezone
from django_q.tasks import async_task

from plagcheck.sources.models import Chore

logger = logging.getLogger(__name__)


def ask(task: str) -> None:
    """Queues `task` unless it is running or was queued just now. One queued long ago may have been lost."""
    now = timezone.now()
    Chore.objects.get_or_create(name=task)
    idle = Chore.objects.filter(_free(now), Q(queued_at=None) | Q(queued_at__lt=now - _lease()), name=task)
    if idle.exists():  # The usual answer is no, and that needs no write lock.
        with transaction.atomic():
            if idle.update(queued_at=now):
                async_task(task)


@contextmanager
def turn(task: str) -> Iterator[bool]:
    """True if no other worker runs `task`. The claim is renewed from a thread, and so lapses if this one dies."""
    chore = Chore.objects.filter(name=task)
    if not chore.filter(_free(timezone.now())).update(queued_at=None, held_until=timezone.now() + _lease()):
        yield False
        return
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.LEASE_SECONDS / 5):
            try:
                chore.exclude(held_until=None).update(held_until=timezone.now() + _lease())
            except DatabaseError:
                logger.warning("The claim on %s could not be renewed", task, exc_info=True)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield True
    finally:
        finished.set()
    # Not reached after an error: the claim then lapses, which spaces out the tries.
    chore.update(held_until=None)


def _lease() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


def _free(now: datetime) -> Q:
    return Q(held_until=None) | Q(held_until__lt=now)
