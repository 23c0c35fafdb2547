from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from plagcheck.audit.models import AuditEntry
from plagcheck.forms import matching
from plagcheck.users.access import admin_required


@admin_required
def log(request: HttpRequest) -> HttpResponse:
    entries = AuditEntry.objects.select_related("actor")
    entries = matching(entries, request.GET.get("q", ""), "action", "actor__username", "actor__name", "target_id")
    return render(request, "audit/log.html", {"page": Paginator(entries, 100).get_page(request.GET.get("page"))})
