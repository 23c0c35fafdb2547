"""Whether works are being checked. It is quick enough to ask every few seconds."""

import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max, Min
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from plagcheck.submissions import queue
from plagcheck.submissions.models import Status, Submission, WorkerHeartbeat

LOW_DISK_BYTES = 500 * 2**20
LONG_WAIT = timedelta(hours=1)
EXPLANATIONS = {
    "no_worker": _("No worker is running. Uploads are kept, and are checked once one is started."),
    "disk_low": _("The disk is nearly full. Free some space, or uploads will be turned away."),
    "checks_blocked": _("Checks are waiting for a fault of the site to pass. They go on by themselves when it does."),
    "queue_slow": _("A work has waited for over an hour. More workers would shorten the queue."),
}


@dataclass(frozen=True, slots=True)
class Health:
    workers: int
    last_heartbeat: datetime | None
    waiting: int
    running: int
    oldest_queued: datetime | None
    obstacles: list[str]
    """What waiting works met on their last try. It may hold paths, so it is for administrators."""
    free_bytes: int

    @property
    def problems(self) -> list[str]:
        """Keys of `EXPLANATIONS`."""
        found = {
            "no_worker": not self.workers,
            "disk_low": self.free_bytes < LOW_DISK_BYTES,
            "checks_blocked": bool(self.obstacles),
            "queue_slow": bool(self.oldest_queued and timezone.now() - self.oldest_queued > LONG_WAIT),
        }
        return [code for code, present in found.items() if present]


def current() -> Health:
    waiting = queue.waiting().order_by()
    # A work that is being tried again still carries the reason why it had to wait.
    held_up = Submission.objects.filter(status__in=(Status.QUEUED, Status.RUNNING)).exclude(error_code="").order_by()
    return Health(
        workers=queue.live_workers().count(),
        last_heartbeat=WorkerHeartbeat.objects.aggregate(last=Max("seen_at"))["last"],
        waiting=waiting.count(),
        running=Submission.objects.filter(status=Status.RUNNING).count(),
        oldest_queued=waiting.aggregate(first=Min("queued_at"))["first"],
        obstacles=list(held_up.values_list("error_message", flat=True).distinct()[:5]),
        free_bytes=shutil.disk_usage(settings.PLAGCHECK_HOME).free,
    )


def seconds_since(moment: datetime | None) -> int | None:
    return None if moment is None else max(0, round((timezone.now() - moment).total_seconds()))
