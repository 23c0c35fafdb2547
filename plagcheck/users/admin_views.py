"""The administrators' pages for accounts and retention."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from plagcheck.forms import bind, confirm, flashing_rejection, matching, showing_rejection
from plagcheck.submissions.retention import older_than
from plagcheck.users import forms, mail, privacy, services
from plagcheck.users.access import admin_required, viewer
from plagcheck.users.models import Role, SitePolicy, User


@admin_required
def user_list(request: HttpRequest) -> HttpResponse:
    users = matching(User.objects.all(), request.GET.get("q", ""), "name", "username", "email")
    if (role := request.GET.get("role")) in Role.values:
        users = users.filter(role=role)
    page = Paginator(users, 50).get_page(request.GET.get("page"))
    return render(request, "users/list.html", {"page": page, "roles": Role.choices})


@admin_required
def invite(request: HttpRequest) -> HttpResponse:
    form = bind(forms.InviteForm, request)
    if form.is_valid():
        with showing_rejection(form):
            link = services.invite(viewer(request), form.instance)
            context = {"person": form.instance, "link": link, "mailed": mail.can_reach(form.instance)}
            return render(request, "users/link.html", context)
    return render(request, "users/invite.html", {"form": form})


@admin_required
def user_detail(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = bind(forms.UserForm, request, instance=User.objects.get(pk=pk))
    if form.is_valid():
        with showing_rejection(form):
            services.update_user(viewer(request), form.instance)
            messages.success(request, _("The account is saved."))
            return redirect("users:detail", pk)
    courses = [*person.taught_courses.all(), *person.attended_courses.all()]
    return render(request, "users/detail.html", {"person": person, "form": form, "courses": courses})


@admin_required
@require_POST
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    with flashing_rejection(request):
        link = services.reset_link(viewer(request), person)
        return render(request, "users/link.html", {"person": person, "link": link})
    return redirect("users:detail", pk)


@admin_required
def export(request: HttpRequest, pk: int) -> FileResponse:
    person = get_object_or_404(User, pk=pk)
    return FileResponse(privacy.export_user(viewer(request), person), as_attachment=True, filename=f"user-{pk}.zip")


@admin_required
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    if request.method == "POST":
        with flashing_rejection(request):
            privacy.erase_user(viewer(request), person)
            messages.success(request, _("The account and its works are erased."))
            return redirect("users:list")
    return confirm(
        request,
        _("Erase %(name)s?") % {"name": person.display_name},
        _(
            "The account is deleted with its works, reports and answers, and its text is removed from other reports. "
            "Group works stay with their other authors. This cannot be undone."
        ),
        _("Erase"),
        back=person.get_absolute_url(),
    )


@admin_required
def retention(request: HttpRequest) -> HttpResponse:
    form = bind(forms.RetentionForm, request, initial={"days": SitePolicy.load().retention_days})
    if form.is_valid():
        days = form.cleaned_data["days"]
        doomed = older_than(days).count() if days else 0
        if doomed and "confirmed" not in request.POST:
            warning = ngettext(
                "%(count)d work is older than that, and will be deleted now. This cannot be undone.",
                "%(count)d works are older than that, and will be deleted now. This cannot be undone.",
                doomed,
            )
            question = _("Change the retention period?")
            return confirm(request, question, warning % {"count": doomed}, _("Delete"), request.path, days=days)
        services.set_retention(viewer(request), days)
        messages.success(request, _("The retention period is saved."))
        return redirect("users:retention")
    return render(request, "users/retention.html", {"form": form})
