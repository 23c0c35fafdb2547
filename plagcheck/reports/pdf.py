"""Reports and certificates as PDF. They are drawn in the process that asks, so they never wait behind checks."""

import hashlib
from contextlib import suppress
from datetime import timedelta
from functools import cache

from django.conf import settings
from django.db import DatabaseError, transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from plagcheck.errors import Rejected
from plagcheck.reports.display.context import report_context, text_html
from plagcheck.reports.models import CachedPdf, Certificate, Outcome, Report
from plagcheck.reports.presentation import report_for
from plagcheck.reports.stored import Json
from plagcheck.reports.zones import in_zone_of
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User

KEPT_FOR = timedelta(days=14)
# WeasyPrint holds every page in memory. The PDF says so wherever one of these limits leaves something out.
LIMITS = {"characters": 600_000, "passages": 500, "corrections": 500}


def report_pdf(submission: Submission, user: User, version: int | None = None) -> bytes:
    last_change = Report.objects.filter(pk=submission.pk).values_list("updated_at", flat=True)
    as_of = last_change.first()
    html = report_html(submission, user, version)
    digest = hashlib.sha256((_stylesheet() + html).encode()).hexdigest()
    if cached := CachedPdf.objects.filter(pk=digest).first():
        return bytes(cached.content)
    pdf = draw(html)
    # The reader gets the PDF even if the disk is too full to keep it.
    with suppress(DatabaseError), transaction.atomic():
        # A source deleted while the PDF was being drawn must not live on in the cache.
        if last_change.select_for_update().first() == as_of:
            CachedPdf.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
            CachedPdf.objects.bulk_create([CachedPdf(digest, submission.pk, content=pdf)], ignore_conflicts=True)
    return pdf


def report_html(submission: Submission, user: User, version: int | None = None) -> str:
    with in_zone_of(submission.assignment):
        context = _context(submission, user, version)
        if len(context["report"]["text"]) <= LIMITS["characters"]:
            context["text"] = text_html(context, context["layers"].values())
        return render_to_string("reports/print/report.html", context | {"limits": LIMITS})


def certificate_pdf(certificate: Certificate, user: User) -> bytes:
    submission, number = certificate.submission, certificate.version.number
    with in_zone_of(submission.assignment):
        context = _context(submission, user, number)
        issued = next(one for one in context["review"]["certificates"] if one["id"] == certificate.pk)
        decision = next(
            (one for one in context["report"]["review"]["decisions"] if one["id"] == issued["decision"]), None
        )
        context |= {
            "certificate": issued,
            "decision": decision and decision | {"name": Outcome(decision["outcome"]).label},
            "address": f"{settings.SITE_URL}{reverse('reports:report', args=[submission.pk])}?version={number}",
        }
        return draw(render_to_string("reports/print/certificate.html", context), one_page=True)


def draw(html: str, *, one_page: bool = False) -> bytes:
    # Imported here, so that the site starts, and checks run, on a machine that lacks Pango.
    try:
        from weasyprint import CSS, HTML
        from weasyprint.urls import URLFetcher
    except OSError as error:
        message = _("This server cannot draw PDFs until an administrator installs Pango.")
        raise Rejected("pdf_unavailable", message) from error

    fetch_nothing = URLFetcher(allowed_protocols=())
    # What overflows its one page is laid out on a larger sheet, which is then scaled down to A4.
    for scale in (1, 1.1, 1.25, 1.5) if one_page else (1,):
        sheet = f"@page {{ size: {210 * scale}mm {297 * scale}mm; margin: 16mm {105 * scale - 87}mm 18mm }}"
        stylesheet = CSS(string=_stylesheet() + sheet, url_fetcher=fetch_nothing)
        document = HTML(string=html, url_fetcher=fetch_nothing).render(stylesheets=[stylesheet])
        if len(document.pages) == 1:
            break
    pdf: bytes = document.write_pdf(zoom=1 / scale)
    return pdf


def _context(submission: Submission, user: User, version: int | None) -> Json:
    report = report_for(submission, user, version)
    if report is None:
        raise Rejected("no_report", _("This work has no report yet."))
    return report_context(report, printed=True) | {"LANGUAGE_CODE": get_language()}


@cache
def _stylesheet() -> str:
    folder = settings.ASSETS_DIR / "static" / "reports"
    return "".join((folder / name).read_text(encoding="utf-8") for name in ("colours.css", "print.css"))
