"""Collections and their sources in the browser."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from detectors.errors import Unavailable
from plagcheck.forms import bind, confirm, showing_rejection
from plagcheck.sources import index, services
from plagcheck.sources.forms import CollectionForm, SourceForm, UploadForm
from plagcheck.sources.models import Collection, Import, Source
from plagcheck.sources.search import Hit, search
from plagcheck.users.access import teacher

SOURCES_A_PAGE = 50
IMPORTS_SHOWN = 6
STALLED_AFTER = timedelta(minutes=5)


def _usable(request: HttpRequest, pk: int) -> Collection:
    return get_object_or_404(services.collections_for(teacher(request)), pk=pk)


def _editable(request: HttpRequest, pk: int) -> Collection:
    return get_object_or_404(Collection.objects.editable_by(teacher(request)), pk=pk)


def _editable_source(request: HttpRequest, pk: int) -> Source:
    editable = Collection.objects.editable_by(teacher(request))
    return get_object_or_404(Source.objects.filter(collection__in=editable).defer("text"), pk=pk)


def collections(request: HttpRequest) -> HttpResponse:
    usable = services.collections_for(teacher(request)).select_related("owner")
    page = Paginator(usable, 100).get_page(request.GET.get("page"))
    sizes = index.sizes(page)
    rows = [(each, sizes.get(each.pk, index.Size())) for each in page]
    return render(request, "sources/collections.html", {"page": page, "rows": rows})


def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user, existing = teacher(request), None if pk is None else _editable(request, pk)
    form = bind(
        CollectionForm, request, instance=Collection(shared=user.is_admin) if pk is None else _editable(request, pk)
    )
    if form.is_valid():
        with showing_rejection(form):
            return redirect(services.save_collection(user, form.instance))
    return render(request, "sources/collection_form.html", {"form": form, "collection": existing})


def collection(request: HttpRequest, pk: int) -> HttpResponse:
    shown = (_editable if request.method == "POST" else _usable)(request, pk)
    form = bind(UploadForm, request)
    if form.is_valid():
        with showing_rejection(form):
            services.upload(teacher(request), shown, form.cleaned_data["files"], form.cleaned_data["variety"])
            return redirect(shown)
    context = _contents(request, shown) | {"form": form}
    if query := request.GET.get("q", "").strip():
        try:
            context |= {"query": query, "hits": search(shown, query)}
        except Unavailable:
            messages.error(request, _("The search index cannot be used just now. Try again in a few minutes."))
    return render(request, "sources/collection.html", context)


def contents(request: HttpRequest, pk: int) -> HttpResponse:
    """The part of the collection's page that changes while it imports."""
    return render(request, "sources/_contents.html", _contents(request, _usable(request, pk)))


def _contents(request: HttpRequest, shown: Collection) -> dict[str, Any]:
    editable = services.can_edit(teacher(request), shown)
    # Ids first: they come from an index, however many rows lie before the page.
    ids = shown.sources.order_by("-pk").values_list("pk", flat=True)
    page = Paginator(ids, SOURCES_A_PAGE).get_page(request.GET.get("page"))
    imports = shown.imports.all() if editable else shown.imports.none()
    waiting = imports.filter(status__in=(Import.Status.QUEUED, Import.Status.RUNNING))
    urgency = Case(When(status=Import.Status.RUNNING, then=0), When(refused__gt=0, then=1), default=2)
    notable = imports.filter(refused__gt=0) | imports.filter(status__in=(Import.Status.RUNNING, Import.Status.FAILED))
    listed = {*notable.order_by(urgency, "-pk")[:100], *imports[:IMPORTS_SHOWN]}
    return {
        "collection": shown,
        "editable": editable,
        "size": index.size_of(shown.sources.all()),
        "page": page,
        "hits": [Hit(each) for each in Source.objects.filter(pk__in=list(page)).defer("text").order_by("-pk")],
        "imports": sorted(listed, key=lambda job: (not job.active, -job.pk)),
        "waiting": (count := waiting.count()),
        "stalled": count and not Import.objects.filter(updated_at__gt=timezone.now() - STALLED_AFTER).exists(),
    }


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = _editable(request, pk)
    if request.method == "POST":
        services.delete_collection(teacher(request), doomed)
        messages.success(request, _("The collection is deleted."))
        return redirect("sources:list")
    question = _("Delete “%(title)s”?") % {"title": doomed.name}
    warning = _(
        "All its sources are deleted, and reports that quote them lose those excerpts. "
        "Assignments that use it stop searching it. This cannot be undone."
    )
    return confirm(request, question, warning, _("Delete"), back=doomed.get_absolute_url())


@require_POST
def remove_import(request: HttpRequest, pk: int) -> HttpResponse:
    editable = Collection.objects.editable_by(teacher(request))
    job = get_object_or_404(Import.objects.filter(collection__in=editable), pk=pk)
    services.remove_import(teacher(request), job)
    return redirect(job.collection)


def source(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(services.sources_for(teacher(request)), pk=pk)
    start, end = (_offset(request, name) for name in ("start", "end"))
    end = max(start, end)
    context = {
        "source": shown,
        "editable": shown.collection and services.can_edit(teacher(request), shown.collection),
        "before": shown.text[:start],
        "passage": shown.text[start:end],
        "after": shown.text[end:],
    }
    return render(request, "sources/source.html", context)


def _offset(request: HttpRequest, name: str) -> int:
    value = request.GET.get(name, "")
    return int(value[:9]) if value.isdecimal() else 0


def edit_source(request: HttpRequest, pk: int) -> HttpResponse:
    form = bind(SourceForm, request, instance=_editable_source(request, pk))
    if form.is_valid():
        services.describe_source(teacher(request), form.instance)
        return redirect(form.instance)
    return render(request, "sources/source_form.html", {"form": form, "source": form.instance})


def delete_source(request: HttpRequest, pk: int) -> HttpResponse:
    doomed = _editable_source(request, pk)
    if request.method == "POST":
        services.delete_source(teacher(request), doomed)
        messages.success(request, _("The source is deleted."))
        return redirect("sources:collection", doomed.collection_id)
    question = _("Delete “%(title)s”?") % {"title": doomed}
    warning = _("Reports that quote it lose those excerpts. This cannot be undone.")
    return confirm(request, question, warning, _("Delete"), back=doomed.get_absolute_url())
