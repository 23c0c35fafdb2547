"""An assignment's settings and the actions on it. Its works are in `submissions` and `reports`."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from plagcheck import policy
from plagcheck.courses import services
from plagcheck.courses.forms import AssignmentForm
from plagcheck.courses.models import Assignment
from plagcheck.courses.views import taught_course
from plagcheck.forms import bind, confirm, showing_rejection
from plagcheck.submissions.services import recheck_assignment
from plagcheck.users.access import viewer

AFFECT_REPORTS = {"instructions", "template_text", "detectors", "collections", "compare_with", "keep_works"}


def taught_assignment(request: HttpRequest, pk: int) -> Assignment:
    return get_object_or_404(policy.taught_assignments(viewer(request)), pk=pk)


def create(request: HttpRequest, pk: int) -> HttpResponse:
    course = taught_course(request, pk)
    draft = Assignment(course=course)
    if previous := course.assignments.order_by("pk").last():
        draft.time_zone = previous.time_zone
    form = bind(AssignmentForm, request, instance=draft, user=viewer(request))
    if not form.is_bound and previous is None and draft.time_zone == "UTC":
        form.fields["time_zone"].widget.attrs["data-local-zone"] = True
    if form.is_valid():
        with showing_rejection(form):
            return redirect(services.save_assignment(viewer(request), draft, form.cleaned_data["collections"]))
    return render(request, "courses/assignment_form.html", {"course": course, "form": form})


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = taught_assignment(request, pk)
    form = bind(AssignmentForm, request, instance=taught_assignment(request, pk), user=viewer(request))
    if form.is_valid():
        with showing_rejection(form):
            outdated = AFFECT_REPORTS.intersection(form.changed_data) and assignment.submissions.exists()
            services.save_assignment(viewer(request), form.instance, form.cleaned_data["collections"])
            messages.success(request, _("The assignment is saved."))
            return redirect("courses:recheck", pk) if outdated else redirect(assignment)
    context = {"course": assignment.course, "assignment": assignment, "form": form}
    return render(request, "courses/assignment_form.html", context)


@require_POST
def release(request: HttpRequest, pk: int) -> HttpResponse:
    assignment, released = taught_assignment(request, pk), request.POST.get("released") == "1"
    services.set_released(viewer(request), assignment, released)
    messages.success(request, _("Students now see their full reports.") if released else _("The results are withheld."))
    return redirect(assignment)


def recheck(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = taught_assignment(request, pk)
    if request.method == "POST":
        count = recheck_assignment(viewer(request), assignment)
        queued = ngettext("%(count)d work will be checked again.", "%(count)d works will be checked again.", count)
        messages.success(request, queued % {"count": count})
        return redirect(assignment)
    return render(request, "courses/recheck.html", {"assignment": assignment})


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = taught_assignment(request, pk)
    if request.method == "POST":
        services.delete_assignment(viewer(request), assignment)
        messages.success(request, _("The assignment is deleted."))
        return redirect(assignment.course)
    question = _("Delete “%(title)s”?") % {"title": assignment.title}
    warning = _("All its works and reports are deleted. This cannot be undone.")
    return confirm(request, question, warning, _("Delete"), back=reverse("courses:edit_assignment", args=[pk]))
