"""The one shape of every error: {"error": {"code", "message"}}, with "fields" where input is invalid."""

import errno
import logging
from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response

from detectors.errors import Unavailable
from plagcheck.errors import Rejected
from plagcheck.submissions.services import not_stored

logger = logging.getLogger(__name__)

CODES_BY_STATUS = {
    403: "forbidden not_reviewer",
    404: "no_report unknown_collection unknown_comment unknown_exclusion",
    409: "external_id_conflict report_changed name_taken username_taken email_taken course_archived course_closed "
    "deadline_passed no_attempts_left last_admin last_instructor owns_collections author_has_work inactive",
    413: "too_large",
    429: "rate_limited",
    503: "storage_unavailable pdf_unavailable newer_format",
}
STATUS = {code: status for status, codes in CODES_BY_STATUS.items() for code in codes.split()}


def handle(error: Exception, context: Mapping[str, Any]) -> Response:
    match error:
        case Rejected():
            return _response(STATUS.get(error.code, 400), error.code, error.message)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):  # A large upload is spooled to disk before any view sees it.
            logger.error("A request met a full disk", exc_info=error)
            return handle(not_stored(), context)
        case Http404() | exceptions.NotFound():
            # The same words for what is hidden as for what does not exist.
            return _response(404, "not_found", _("There is nothing here that you may see."))
        case exceptions.ValidationError():
            details = error.detail if isinstance(error.detail, dict) else {"non_field_errors": error.detail}
            fields = {name: list(_messages(detail)) for name, detail in details.items()}
            message = " ".join(f"{name}: {text}" for name, texts in fields.items() for text in texts)
            return _response(400, "invalid", message.replace("non_field_errors: ", ""), fields=fields)
        case exceptions.APIException():
            response = _response(error.status_code, error.default_code, str(error.detail))
            if challenge := getattr(error, "auth_header", None):
                response["WWW-Authenticate"] = challenge
            return response
        case RequestDataTooBig():
            return _response(413, "too_large", _("The request is too large. Send long texts as files."))
        case SuspiciousOperation():
            return _response(400, "parse_error", str(error))
        case Unavailable() | OperationalError():
            logger.warning("A request could not be served", exc_info=error)
            return _response(503, "unavailable", _("The server cannot do this just now. Try again soon."))
    logger.error("A request failed", exc_info=error)
    return _response(500, "server_error", _("The server failed. Its log has the cause."))


def _response(status: int, code: str, message: str, **more: object) -> Response:
    # A message may quote input, and a lone surrogate in that cannot be encoded.
    return Response({"error": {"code": code, "message": _encodable(message), **more}}, status)


def _messages(detail: object) -> Iterator[str]:
    if isinstance(detail, dict | list):
        for part in detail.values() if isinstance(detail, dict) else detail:
            yield from _messages(part)
    else:
        yield _encodable(str(detail))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
