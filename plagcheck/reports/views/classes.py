"""An assignment's works, for its instructors."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from plagcheck import policy
from plagcheck.courses.models import Assignment
from plagcheck.reports import classes, sharing
from plagcheck.reports.display import wording
from plagcheck.reports.display.table import table_rows
from plagcheck.reports.presentation import file_safe
from plagcheck.reports.stored import Json
from plagcheck.reports.views.responses import CSV, attachment, download
from plagcheck.reports.zones import in_zone_of
from plagcheck.users.access import viewer

DRAWN_GROUPS = 24
LISTED_PAIRS = 100


@require_safe
def class_table(request: HttpRequest, pk: int) -> HttpResponse:
    assignment, choice = _assignment(request, pk), _choice(request)
    everyone = classes.class_rows(assignment, viewer(request))
    rows = classes.select(everyone, **choice)
    detectors = [name for name in wording.LAYERS if name in assignment.detectors]
    counts = {name: sum(1 for row in everyone if test(row)) for name, (_label, test) in classes.FILTERS.items()}
    with in_zone_of(assignment):
        context = {
            "assignment": assignment,
            **choice,
            "total": len(everyone),
            "shown": len(rows),
            "counts": counts,
            # A count of none would read as a clean class, where the check has not measured any work.
            "measured": {name: any(row.figure(f"{name}_status") == "done" for row in everyone) for name in detectors},
            "labels": {name: label for name, (label, _test) in classes.FILTERS.items()},
            "filters": [(name, label, counts[name]) for name, (label, _test) in classes.FILTERS.items()],
            "columns": _columns(detectors, choice["sort"] or "author"),
            "rows": table_rows(rows, detectors),
            "missing": _without_work(assignment, everyone),
        }
        return render(request, "reports/class.html", context)


@require_safe
def shared_text(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = _assignment(request, pk)
    pairs = sharing.pairs(assignment, classes.class_rows(assignment, viewer(request)))
    groups = sharing.groups(pairs)
    with in_zone_of(assignment):
        context = {
            "assignment": assignment,
            "pictures": [sharing.picture(group) for group in groups[:DRAWN_GROUPS]],
            "more_groups": max(0, len(groups) - DRAWN_GROUPS),
            "pairs": pairs[:LISTED_PAIRS],
            "more_pairs": max(0, len(pairs) - LISTED_PAIRS),
        }
        return render(request, "reports/sharing.html", context)


@require_safe
def class_csv(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = _assignment(request, pk)
    rows = classes.class_rows(assignment, viewer(request), **_choice(request))
    return download(classes.class_csv(assignment, rows), _name(assignment, "works.csv"), CSV)


@require_safe
def pairs_csv(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = _assignment(request, pk)
    pairs = sharing.pairs(assignment, classes.class_rows(assignment, viewer(request)))
    return download(sharing.pairs_csv(assignment, pairs), _name(assignment, "pairs.csv"), CSV)


@require_safe
def class_pdfs(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    assignment, user = _assignment(request, pk), viewer(request)
    archive = classes.pdf_archive(assignment, user, classes.class_rows(assignment, user, **_choice(request)))
    # A proxy that buffered the archive would leave the browser waiting for its first byte.
    headers = attachment(_name(assignment, "reports.zip")) | {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(archive, content_type="application/zip", headers=headers)


def _assignment(request: HttpRequest, pk: int) -> Assignment:
    return get_object_or_404(policy.taught_assignments(viewer(request)), pk=pk)


def _choice(request: HttpRequest) -> dict[str, str]:
    return {name: request.GET.get(name, "") for name in ("query", "show", "sort")}


def _name(assignment: Assignment, ending: str) -> str:
    return f"{file_safe(assignment.title) or 'assignment'}-{ending}"


def _columns(detectors: list[str], sort: str) -> list[Json]:
    titles = {"author": _("Author"), "submitted": _("Submitted")}
    titles |= {name: str(wording.LAYERS[name]) for name in detectors} | {"decision": _("Decision")}
    units = {"generated": _("mean probability"), "grammar": _("per 1,000 words"), "coherence": _("from 0 to 1")}
    columns = []
    for name, title in titles.items():
        order = {name: "ascending", f"-{name}": "descending"}.get(sort, "")
        # The first click puts the works that most need a look at the top.
        descend = order == "ascending" or (not order and name in ("reuse", "generated", "grammar"))
        columns.append({"title": title, "unit": units.get(name), "order": order, "sort": "-" * descend + name})
    return columns


def _without_work(assignment: Assignment, rows: list[classes.Row]) -> Json:
    """Under blind marking only their number, since the last name to leave the list would belong to the newest work."""
    authors = {author.pk for row in rows for author in row.work.authors.all()}
    students = assignment.course.students.values_list("pk", "name", "username")
    names = [name or username for pk, name, username in students if pk not in authors]
    return {"count": len(names), "names": [] if assignment.blind_marking else names}
