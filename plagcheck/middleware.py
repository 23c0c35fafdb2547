import logging
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from detectors.documents.limits import MAX_BYTES
from plagcheck.errors import Rejected
from plagcheck.submissions.services import not_stored, too_large
from plagcheck.users.models import User
from plagcheck.users.tokens import user_for_token

logger = logging.getLogger(__name__)

FORM_OVERHEAD = 2**20

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def security_headers(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Computers in a library are shared: the Back button must not show a report after signing out.
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return respond


def upload_limits(get_response: View) -> View:
    """Refuses a body by its stated length, before Django writes it to a temporary file."""

    def respond(request: HttpRequest) -> HttpResponse:
        stated = request.headers.get("Content-Length", "")
        size = int(stated) - FORM_OVERHEAD if stated.isdecimal() else 0
        if size > MAX_BYTES and not _is_staff(request):
            return _refuse(request, too_large(), 413)
        if size > max(MAX_BYTES, settings.MAX_ARCHIVE_BYTES):
            message = _("The upload is larger than %(size)d MB. Send it in several parts.")
            return _refuse(request, Rejected("too_large", message % {"size": settings.MAX_ARCHIVE_BYTES >> 20}), 413)
        if request.content_type == "multipart/form-data" and request.user.is_authenticated and not _is_api(request):
            try:
                request.FILES  # noqa: B018 - reading the body here is what lets a full disk be explained
            except OSError:
                logger.exception("An upload could not be received")
                request._mark_post_parse_error()  # type: ignore[attr-defined]
                return _refuse(request, not_stored(), 503)
        return get_response(request)

    return respond


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _is_staff(request: HttpRequest) -> bool:
    user = user_for_token(request.headers.get("Authorization", "").rpartition(" ")[2]) or request.user
    return isinstance(user, User) and user.can_teach


def _refuse(request: HttpRequest, rejection: Rejected, status: int) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"error": {"code": rejection.code, "message": rejection.message}}, status=status)
    return render(request, "partials/refused.html", {"message": rejection.message}, status=status)
