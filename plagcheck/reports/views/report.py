"""Reading one report: its page and its files."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from plagcheck import policy
from plagcheck.reports import downloads, pdf
from plagcheck.reports.display.coherence import pair_card
from plagcheck.reports.display.context import report_context, text_html
from plagcheck.reports.models import Certificate
from plagcheck.reports.presentation import download_name, report_for
from plagcheck.reports.stored import Json, measured
from plagcheck.reports.views.responses import CSV, download, explains_refusals, number_in
from plagcheck.reports.zones import in_zone_of
from plagcheck.submissions.models import Submission
from plagcheck.users.access import viewer
from plagcheck.users.models import User


@require_safe
def report(request: HttpRequest, pk: int) -> HttpResponse:
    submission = _submission(request, pk)
    if not Submission.objects.filter(pk=pk, report__isnull=False).exists():
        return redirect(submission)
    return _page(request, submission, viewer(request), reverse("reports:pdf", args=[pk]), read_only=False)


def read_only_page(request: HttpRequest, submission: Submission, user: User, pdf_url: str) -> HttpResponse:
    """The page as `user` sees it, for a browser with no session: it has no forms and no links into the site."""
    return _page(request, submission, user, pdf_url, read_only=True)


@explains_refusals
def _page(request: HttpRequest, submission: Submission, user: User, pdf_url: str, *, read_only: bool) -> HttpResponse:
    shown = _report(submission, user, None if read_only else number_in(request, "version"))
    if (index := number_in(request, "pair")) is not None:
        # A thesis has thousands of pairs of sentences, so the page asks for each as it is selected.
        if index >= len(measured(shown, "coherence").get("pairs", ())):
            raise Http404
        return render(request, "reports/cards/pair.html", {"pair": pair_card(shown, index), "report": shown})
    with in_zone_of(submission.assignment):
        context = report_context(shown)
        layers = context["layers"]
        chosen = request.GET.get("layer", "")
        if chosen not in (*layers, "review"):
            chosen = next((name for name, layer in layers.items() if not layer.why_not), next(iter(layers), "review"))
        active = not read_only and not shown["frozen_version"]
        context |= {
            "submission": submission,
            "text": text_html(context, layers.values()),
            "chosen": chosen,
            "pdf_url": pdf_url,
            "linked": not read_only,
            "can_comment": active,
            "can_review": active and shown["review"]["can_review"],
            "next_work": _next_undecided(submission) if active and shown["review"]["can_review"] else None,
            "is_author": policy.is_author(user, submission),
            "version_query": f"?version={shown['frozen_version']}" if shown["frozen_version"] else "",
        }
        return render(request, "reports/report.html", context)


@require_safe
@explains_refusals
def report_pdf(request: HttpRequest, pk: int) -> HttpResponse:
    submission, user, version = _submission(request, pk), viewer(request), number_in(request, "version")
    name = download_name(submission, user, "pdf", f"report-v{version}" if version else "report")
    return download(pdf.report_pdf(submission, user, version), name, "application/pdf")


@require_safe
@explains_refusals
def certificate(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    submission, user = _submission(request, pk), viewer(request)
    issued = get_object_or_404(Certificate, submission=submission, pk=number)
    name = download_name(submission, user, "pdf", "certificate")
    return download(pdf.certificate_pdf(issued, user), name, "application/pdf")


@require_safe
@explains_refusals
def corrected_text(request: HttpRequest, pk: int) -> HttpResponse:
    submission, user = _submission(request, pk), viewer(request)
    content = downloads.corrected_text_file(_report(submission, user, number_in(request, "version")))
    return download(content, download_name(submission, user, "txt", "corrected"), "text/plain; charset=utf-8")


@require_safe
@explains_refusals
def coherence_csv(request: HttpRequest, pk: int) -> HttpResponse:
    submission, user = _submission(request, pk), viewer(request)
    content = downloads.coherence_csv(_report(submission, user, number_in(request, "version")))
    return download(content, download_name(submission, user, "csv", "coherence"), CSV)


def _next_undecided(submission: Submission) -> int | None:
    """In order of arrival, going round to the start."""
    if submission.assignment is None:
        return None
    waiting = submission.assignment.submissions.filter(is_current=True, report__isnull=False, decisions=None)
    others = waiting.exclude(pk=submission.pk).alias(passed=Q(pk__lt=submission.pk)).order_by("passed", "pk")
    return others.values_list("pk", flat=True).first()


def _submission(request: HttpRequest, pk: int) -> Submission:
    return get_object_or_404(policy.submissions_for(viewer(request)).prefetch_related("authors"), pk=pk)


def _report(submission: Submission, user: User, version: int | None) -> Json:
    shown = report_for(submission, user, version)
    if shown is None:
        raise Http404
    return shown
