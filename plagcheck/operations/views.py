import logging
from datetime import timedelta

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.db.models import Avg, Count, F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from plagcheck.operations import health
from plagcheck.sources.models import Import
from plagcheck.submissions import problems, queue
from plagcheck.submissions.models import Status, Submission, WorkerHeartbeat
from plagcheck.users.access import admin_required

logger = logging.getLogger(__name__)

ROWS_SHOWN = 20


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """A site with no worker still takes uploads, so a load balancer gets 200 from it; `?strict` is for monitors."""
    try:
        state = health.current()
    except (DatabaseError, OSError):
        logger.exception("The site's health cannot be read")
        return JsonResponse({"status": "down", "problems": ["storage"]}, status=503)
    answer = {
        "status": "degraded" if state.problems else "ok",
        "problems": state.problems,
        "workers": {"alive": state.workers, "heartbeat_seconds": health.seconds_since(state.last_heartbeat)},
        "queue": {
            "waiting": state.waiting,
            "running": state.running,
            "oldest_seconds": health.seconds_since(state.oldest_queued),
        },
    }
    return JsonResponse(answer, status=503 if state.problems and "strict" in request.GET else 200)


@admin_required
@require_safe
def queue_page(request: HttpRequest) -> HttpResponse:
    state, live = health.current(), set(queue.live_workers())
    checked = Submission.objects.filter(status=Status.DONE, finished_at__gt=timezone.now() - timedelta(days=1))
    day = checked.aggregate(
        works=Count("pk"), wait=Avg(F("started_at") - F("queued_at")), check=Avg(F("finished_at") - F("started_at"))
    )
    failed = Submission.objects.filter(status=Status.FAILED).exclude(error_code__in=problems.OF_THE_FILE)
    imports = Import.objects.filter(status__in=(Import.Status.QUEUED, Import.Status.RUNNING), collection__deleted=False)
    context = {
        "state": state,
        "problems": [health.EXPLANATIONS[code] for code in state.problems],
        "workers": [
            (worker, worker in live, health.seconds_since(worker.seen_at))
            for worker in WorkerHeartbeat.objects.order_by("-seen_at")
        ],
        "day": day | {name: round(day[name].total_seconds()) if day[name] else 0 for name in ("wait", "check")},
        "works": [*Submission.objects.filter(status=Status.RUNNING), *queue.waiting()[:ROWS_SHOWN]],
        "more": max(0, state.waiting - ROWS_SHOWN),
        "failed": [(work, problems.advice(work)) for work in failed.order_by("-finished_at")[:ROWS_SHOWN]],
        "imports": imports.select_related("collection")[:ROWS_SHOWN],
    }
    return render(request, "operations/queue.html", context)
