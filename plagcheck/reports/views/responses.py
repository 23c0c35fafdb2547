from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from plagcheck.errors import Rejected

Arguments = ParamSpec("Arguments")
CSV = "text/csv; charset=utf-8"


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or "attachment"}


def download(content: bytes | None, name: str, content_type: str) -> HttpResponse:
    if content is None:
        raise Http404
    return HttpResponse(content, content_type=content_type, headers=attachment(name))


def number_in(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string. Anything else there names nothing that exists."""
    value = request.GET.get(name, "")
    if value and not (value.isascii() and value.isdigit() and len(value) < 10):
        raise Http404
    return int(value) if value else None


def explains_refusals(
    view: Callable[Concatenate[HttpRequest, Arguments], HttpResponse],
) -> Callable[Concatenate[HttpRequest, Arguments], HttpResponse]:
    @wraps(view)
    def explained(request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except Rejected as refusal:
            if refusal.code == "no_report":
                raise Http404 from refusal
            return render(request, "reports/unavailable.html", {"reason": refusal.message}, status=503)

    return explained
