"""Courses and their people."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from plagcheck import policy
from plagcheck.courses import forms, roster, services
from plagcheck.courses.models import Course
from plagcheck.forms import bind, confirm, flashing_rejection, matching, showing_rejection
from plagcheck.users import links, mail, throttle
from plagcheck.users.access import admin_required, teacher, viewer
from plagcheck.users.forms import SignUpForm
from plagcheck.users.models import User
from plagcheck.users.services import create_account


def taught_course(request: HttpRequest, pk: int) -> Course:
    return get_object_or_404(policy.taught_courses(viewer(request)), pk=pk)


def home(request: HttpRequest) -> HttpResponse:
    user = viewer(request)
    own = policy.courses_for(user).filter(Q(pk__in=user.taught_courses.all()) | Q(pk__in=user.attended_courses.all()))
    courses = list(own.annotate(assignment_count=Count("assignments")).order_by("-pk").prefetch_related("instructors"))
    context = {
        "active": [course for course in courses if not course.archived],
        "archived": [course for course in courses if course.archived],
        "upcoming": services.upcoming(user),
    }
    return render(request, "courses/home.html", context)


@admin_required
def all_courses(request: HttpRequest) -> HttpResponse:
    courses = matching(Course.objects.all(), request.GET.get("q", ""), "title", "term")
    courses = courses.annotate(student_count=Count("students")).order_by("archived", "-pk")
    page = Paginator(courses.prefetch_related("instructors"), 50).get_page(request.GET.get("page"))
    return render(request, "courses/all.html", {"page": page})


def create(request: HttpRequest) -> HttpResponse:
    user = teacher(request)
    form = bind(forms.CourseForm, request)
    if form.is_valid():
        return redirect(services.save_course(user, form.instance))
    return render(request, "courses/create.html", {"form": form})


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    user = viewer(request)
    course = get_object_or_404(policy.courses_for(user), pk=pk)
    handed_in = Count("submissions", filter=Q(submissions__is_current=True))
    assignments = course.assignments.defer("template_text").annotate(handed_in=handed_in)
    own = user.works.filter(assignment__course=course, is_current=True).order_by("pk")
    works = {work.assignment_id: work for work in own}
    context = {
        "course": course,
        "teaches": policy.teaches(user, course),
        "rows": [(one, works.get(one.pk)) for one in assignments.order_by(*assignments.model._meta.ordering or ())],
    }
    return render(request, "courses/detail.html", context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    form = bind(forms.CourseForm, request, instance=taught_course(request, pk))
    if form.is_valid():
        messages.success(request, _("The course is saved."))
        return redirect(services.save_course(viewer(request), form.instance))
    return render(request, "courses/edit.html", {"course": taught_course(request, pk), "form": form, "teaches": True})


@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    course = taught_course(request, pk)
    services.set_archived(viewer(request), course, request.POST.get("archived") == "1")
    return redirect(course)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    course = taught_course(request, pk)
    if request.method == "POST":
        services.delete_course(viewer(request), course)
        messages.success(request, _("The course is deleted."))
        return redirect("courses:home")
    warning = _("All its assignments, works and reports are deleted. This cannot be undone; archiving can.")
    question = _("Delete “%(title)s”?") % {"title": course.title}
    return confirm(request, question, warning, _("Delete"), back=reverse("courses:edit", args=[pk]))


def people(request: HttpRequest, pk: int) -> HttpResponse:
    course = taught_course(request, pk)
    context = {
        "course": course,
        "teaches": True,
        "students": course.students.all(),
        "invited": roster.awaiting_invitation(viewer(request), course).exists(),
        "join_link": links.absolute(reverse("courses:join", args=[course.join_code])),
        "student_form": forms.MemberForm(auto_id="student_%s"),
        "instructor_form": forms.MemberForm(auto_id="instructor_%s"),
    }
    return render(request, "courses/people.html", context)


@require_POST
def add_member(request: HttpRequest, pk: int) -> HttpResponse:
    course = taught_course(request, pk)
    form = bind(forms.MemberForm, request)
    add = services.add_instructor if request.POST.get("role") == "instructor" else services.add_student
    if form.is_valid():
        with flashing_rejection(request):
            add(viewer(request), course, form.cleaned_data["person"])
            messages.success(request, _("%(name)s is added.") % {"name": form.cleaned_data["person"]})
    else:
        messages.error(request, str(form.errors["person"][0]))
    return redirect("courses:people", pk)


@require_POST
def remove_member(request: HttpRequest, pk: int, member: int) -> HttpResponse:
    course = taught_course(request, pk)
    members = User.objects.filter(Q(pk__in=course.students.all()) | Q(pk__in=course.instructors.all()))
    person = get_object_or_404(members, pk=member)
    with flashing_rejection(request):
        services.remove_member(viewer(request), course, person)
        messages.success(request, _("%(name)s is removed from the course.") % {"name": person})
    return redirect("courses:people", pk) if policy.teaches(viewer(request), course) else redirect("courses:home")


@require_POST
def renew_link(request: HttpRequest, pk: int) -> HttpResponse:
    services.renew_join_code(viewer(request), taught_course(request, pk))
    messages.success(request, _("The course has a new link. The old one no longer works."))
    return redirect("courses:people", pk)


def import_roster(request: HttpRequest, pk: int) -> HttpResponse:
    course, result = taught_course(request, pk), None
    form = bind(forms.RosterForm, request)
    if form.is_valid():
        with showing_rejection(form):
            content = form.cleaned_data["file"].read(roster.MAX_BYTES + 1)
            result = roster.import_roster(viewer(request), course, content)
    context = {"course": course, "teaches": True, "form": form, "result": result, "has_mail": mail.is_configured()}
    return render(request, "courses/roster.html", context)


@require_POST
def invitations(request: HttpRequest, pk: int) -> HttpResponse:
    content = roster.invitation_links(viewer(request), taught_course(request, pk))
    disposition = 'attachment; filename="invitations.csv"'
    return HttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    course = get_object_or_404(Course, join_code=code)
    user = request.user if isinstance(request.user, User) else None
    if user and (user.attended_courses.filter(pk=course.pk) or user.taught_courses.filter(pk=course.pk)):
        return redirect(course)
    form = bind(SignUpForm, request)
    if request.method == "POST" and (user or form.is_valid()):
        with flashing_rejection(request):
            throttle.spend({f"join {course.pk} from {throttle.client_address(request)}": 500})
            with transaction.atomic():
                student = user or create_account(None, form.save(commit=False))
                services.join(student, course)
            if user is None:
                login(request, student)
            messages.success(request, _("You have joined the course."))
            return redirect(course)
    return render(request, "courses/join.html", {"course": course, "form": form})
