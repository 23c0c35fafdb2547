"""One work: its receipt, its progress and the actions on it."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from plagcheck import policy
from plagcheck.forms import confirm
from plagcheck.submissions import downloads, problems, queue, services
from plagcheck.submissions.models import Stage, Status, Submission
from plagcheck.users.access import viewer


def _visible(request: HttpRequest, pk: int) -> Submission:
    return get_object_or_404(policy.submissions_for(viewer(request)).prefetch_related("authors"), pk=pk)


def _reviewable(request: HttpRequest, pk: int) -> Submission:
    return get_object_or_404(policy.reviewable_submissions(viewer(request)), pk=pk)


def _progress(request: HttpRequest, work: Submission) -> dict[str, Any]:
    user = viewer(request)
    reached = Stage.values.index(work.stage) if work.stage else -1
    shown = policy.visible_detectors(user, work)
    return {
        "work": work,
        "steps": [(stage.label, at < reached, at == reached) for at, stage in enumerate(Stage)],
        "ahead": queue.due().filter(turn__lt=work.turn).count() if work.status == Status.QUEUED else 0,
        "no_worker": work.status == Status.QUEUED and not queue.live_workers().exists(),
        "advice": problems.advice(work),
        # A reader's own words name the exact limit or fault. Those of the site are for its administrators.
        "cause": work.error_message if work.error_code in problems.OF_THE_FILE or user.is_admin else "",
        "shown": shown.intersection(work.detectors),
        "withheld": not shown.issuperset(work.detectors),
    }


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    user, work = viewer(request), _visible(request, pk)
    context = {
        **_progress(request, work),
        "title": policy.title_label(user, work),
        "authors": policy.author_label(user, work),
        "file_name": policy.file_label(user, work),
        "can_review": policy.can_review(user, work),
        "attempts": policy.submissions_for(user).filter(assignment=work.assignment, pk__in=work.by_same_authors()),
    }
    return render(request, "submissions/detail.html", context)


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "submissions/_progress.html", _progress(request, _visible(request, pk)))


def download(request: HttpRequest, pk: int) -> FileResponse:
    return downloads.file_response(viewer(request), _visible(request, pk))


@require_POST
def recheck(request: HttpRequest, pk: int) -> HttpResponse:
    work = _reviewable(request, pk)
    services.recheck(viewer(request), work)
    return redirect(work)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    work = _reviewable(request, pk)
    if request.method == "POST":
        services.delete(viewer(request), work)
        messages.success(request, _("The work is deleted."))
        return redirect(work.assignment or "submissions:check")
    question = _("Delete “%(title)s”?") % {"title": policy.title_label(viewer(request), work)}
    warning = _(
        "The file and its report are deleted, and its text is removed from other reports. This cannot be undone."
    )
    return confirm(request, question, warning, _("Delete"), back=work.get_absolute_url())
