"""The pages on which works come in."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from plagcheck import policy
from plagcheck.courses.models import Detector
from plagcheck.errors import Rejected
from plagcheck.forms import bind, showing_rejection
from plagcheck.submissions import attempts, bulk, forms, services
from plagcheck.users.access import teacher, viewer


def hand_in(request: HttpRequest, pk: int) -> HttpResponse:
    user = viewer(request)
    assignment = get_object_or_404(policy.assignments_for(user), pk=pk)
    if policy.teaches(user, assignment.course):
        return redirect("reports:class", pk)
    form = bind(forms.HandInForm, request, assignment=assignment, student=user)
    if form.is_valid():
        with showing_rejection(form):
            authors, title = list(form.cleaned_data.get("authors", ())), form.cleaned_data["title"]
            return redirect(
                services.submit(user, form.upload(), assignment=assignment, authors=authors, title=title)[0]
            )
    group, closed = [user, *attempts.group_of(assignment, user)], None
    try:
        attempts.ensure_open(assignment, [user])
    except Rejected as rejection:
        closed = rejection.message
    shown = policy.detectors_shown_to_authors(assignment)
    context = {
        "assignment": assignment,
        "form": form,
        "closed": closed,
        "works": attempts.works_by(assignment, [user]),
        "used": attempts.attempts_used(assignment, group),
        "shown": [Detector(name).label for name in assignment.detectors if name in shown],
        "withheld": [Detector(name).label for name in assignment.detectors if name not in shown],
    }
    return render(request, "submissions/hand_in.html", context)


def upload_for_student(request: HttpRequest, pk: int) -> HttpResponse:
    user = viewer(request)
    assignment = get_object_or_404(policy.taught_assignments(user), pk=pk)
    form = bind(forms.UploadForStudentForm, request, assignment=assignment)
    if form.is_valid():
        with showing_rejection(form):
            details = {name: form.cleaned_data[name] for name in ("authors", "author_name", "title")}
            return redirect(services.submit(user, form.upload(), assignment=assignment, **details)[0])
    context = {"assignment": assignment, "form": form, "archive_form": forms.ArchiveForm()}
    return render(request, "submissions/upload.html", context)


def upload_archive(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = get_object_or_404(policy.taught_assignments(viewer(request)), pk=pk)
    archive_form = bind(forms.ArchiveForm, request)
    if archive_form.is_valid():
        with showing_rejection(archive_form):
            result = bulk.submit_archive(viewer(request), assignment, archive_form.cleaned_data["archive"])
            return render(request, "submissions/archive_result.html", {"assignment": assignment, "result": result})
    form = forms.UploadForStudentForm(assignment=assignment)
    context = {"assignment": assignment, "form": form, "archive_form": archive_form}
    return render(request, "submissions/upload.html", context)


def check(request: HttpRequest) -> HttpResponse:
    user = teacher(request)
    form = bind(forms.CheckForm, request, user=user)
    if form.is_valid():
        with showing_rejection(form):
            collections, title = list(form.cleaned_data["collections"]), form.cleaned_data["title"]
            return redirect(services.submit(user, form.upload(), collections=collections, title=title)[0])
    page = Paginator(user.uploads.filter(assignment=None), 25).get_page(request.GET.get("page"))
    return render(request, "submissions/check.html", {"form": form, "page": page})
