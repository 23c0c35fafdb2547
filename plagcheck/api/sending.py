"""Signs webhook notices and posts them, with retries."""

import hashlib
import hmac
import json
import logging
import time
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from plagcheck import policy
from plagcheck.api.models import Delivery, Event
from plagcheck.api.webhooks import is_allowed

logger = logging.getLogger(__name__)

PAUSES = [timedelta(seconds=seconds) for seconds in (15, 60, 300, 1800, 2 * 3600, 6 * 3600, 16 * 3600)]
TIMEOUT_SECONDS = 10
KEPT_FOR = timedelta(days=30)


def signature(secret: str, timestamp: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()


def deliver_in_background() -> None:
    try:
        deliver_due()
    except Exception:
        logger.exception("Webhooks could not be sent")
    finally:
        connection.close()


def deliver_due() -> None:
    """Oldest first. A receiver that gives no answer is tried once a round, so that it holds up no other."""
    silent: set[int] = set()
    while True:
        due = Delivery.objects.filter(status=Delivery.Status.PENDING, due_at__lte=timezone.now())
        delivery = due.exclude(webhook__in=silent).select_related("webhook__owner", "submission").order_by("pk").first()
        if delivery is None:
            break
        if not _attempt(delivery):
            silent.add(delivery.webhook_id)
    Delivery.objects.filter(due_at__lt=timezone.now() - KEPT_FOR).delete()


def _attempt(delivery: Delivery) -> bool:
    """False if the receiver did not answer."""
    hook, row = delivery.webhook, Delivery.objects.filter(pk=delivery.pk)
    # The next try is set before this one, which claims it from other hosts and covers a crash on the way.
    next_try = timezone.now() + PAUSES[min(delivery.attempts, len(PAUSES) - 1)]
    if not row.filter(attempts=delivery.attempts).update(attempts=delivery.attempts + 1, due_at=next_try):
        return True
    if not is_allowed(hook.url):
        row.update(status=Delivery.Status.FAILED, outcome="The address is no longer allowed")
        return True
    if not (hook.owner.is_active and policy.can_review(hook.owner, delivery.submission)):
        row.delete()
        return True
    try:
        code = _post(delivery)
        outcome = f"HTTP {code}"
    except (OSError, HTTPException) as error:
        code, outcome = 0, type(error).__name__
    if 200 <= code < 300:
        row.update(status=Delivery.Status.DELIVERED, outcome=outcome)
    else:
        last = delivery.attempts >= len(PAUSES)
        row.update(status=Delivery.Status.FAILED if last else Delivery.Status.PENDING, outcome=outcome)
    return bool(code)


def _post(delivery: Delivery) -> int:
    """http.client follows no redirect and uses no proxy, so the request goes to the allowed address or nowhere."""
    body, timestamp, address = _body(delivery), str(int(time.time())), urlsplit(delivery.webhook.url)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "plagcheck",
        "X-Plagcheck-Timestamp": timestamp,
        "X-Plagcheck-Signature": signature(delivery.webhook.secret, timestamp, body),
    }
    kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
    with closing(kind(address.netloc, timeout=TIMEOUT_SECONDS)) as link:
        link.request("POST", (address.path or "/") + (f"?{address.query}" if address.query else ""), body, headers)
        return link.getresponse().status


def _body(delivery: Delivery) -> bytes:
    """Only ids: names, text and scores are fetched with a token."""
    work = delivery.submission
    notice = {
        "id": str(delivery.message_id),
        "event": delivery.event,
        "created_at": delivery.created_at.isoformat(),
        "submission": {
            "id": work.pk,
            "external_id": work.external_id if work.uploaded_by_id == delivery.webhook.owner_id else "",
            "assignment": work.assignment_id,
            "error_code": work.error_code if delivery.event == Event.FAILED else "",
            "url": settings.SITE_URL + reverse("api:submissions-detail", args=[work.pk]),
        },
    }
    return json.dumps(notice).encode()
