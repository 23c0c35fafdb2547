"""The integrations' pages: the API browser, view links and webhooks."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from plagcheck.api import links, webhooks
from plagcheck.api.models import AllowedOrigin, Event, Webhook
from plagcheck.forms import bind, flashing_rejection, showing_rejection
from plagcheck.reports.pdf import report_pdf
from plagcheck.reports.presentation import download_name
from plagcheck.reports.views.report import read_only_page
from plagcheck.reports.views.responses import download, explains_refusals
from plagcheck.users.access import admin_required, teacher, viewer


class WebhookForm(forms.Form):
    url = forms.CharField(label=gettext_lazy("URL"), max_length=2000, widget=forms.URLInput)
    events = forms.MultipleChoiceField(
        label=gettext_lazy("Events"), choices=Event.choices, initial=Event.values, widget=forms.CheckboxSelectMultiple
    )


@login_not_required
@require_safe
def browser(request: HttpRequest) -> HttpResponse:
    return render(request, "api/browser.html")


@login_not_required
@require_safe
def view(request: HttpRequest, token: str) -> HttpResponse:
    if found := links.opened(token):
        response = read_only_page(request, *found, pdf_url=reverse("api:view_pdf", args=[token]))
    else:
        response = render(request, "api/expired.html", status=404)
    response["X-Robots-Tag"] = "noindex"
    return response


@login_not_required
@require_safe
@explains_refusals
def view_pdf(request: HttpRequest, token: str) -> HttpResponse:
    if found := links.opened(token):
        return download(report_pdf(*found), download_name(*found, "pdf"), "application/pdf")
    return render(request, "api/expired.html", status=404)


def webhook_list(request: HttpRequest) -> HttpResponse:
    user, created = teacher(request), None
    form = bind(WebhookForm, request)
    if form.is_valid():
        with showing_rejection(form):
            created, form = webhooks.create(user, **form.cleaned_data), WebhookForm()
    hooks = (Webhook.objects.all() if user.is_admin else user.webhooks.all()).select_related("owner")
    context = {
        "form": form,
        "created": created,
        "hooks": [(hook, hook.deliveries.first()) for hook in hooks],
        "origins": AllowedOrigin.objects.all(),
    }
    return render(request, "api/webhooks.html", context)


@require_POST
def delete_webhook(request: HttpRequest, pk: int) -> HttpResponse:
    user = teacher(request)
    webhooks.delete(user, get_object_or_404(Webhook.objects.all() if user.is_admin else user.webhooks.all(), pk=pk))
    messages.success(request, _("The webhook is deleted."))
    return redirect("api:webhooks")


@admin_required
@require_POST
def allow_address(request: HttpRequest) -> HttpResponse:
    with flashing_rejection(request):
        webhooks.allow(viewer(request), request.POST.get("origin", "").strip())
    return redirect("api:webhooks")


@admin_required
@require_POST
def disallow_address(request: HttpRequest, pk: int) -> HttpResponse:
    webhooks.disallow(viewer(request), get_object_or_404(AllowedOrigin, pk=pk))
    return redirect("api:webhooks")
