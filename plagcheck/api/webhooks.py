"""Webhooks and the addresses that they may have. `sending` delivers what `notify` records."""

import re
import threading
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from plagcheck import policy
from plagcheck.api.models import AllowedOrigin, Delivery, Event, Webhook
from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User
from plagcheck.users.services import ensure_admin

# Narrower than what URLs allow: with no user name, backslash or space, every parser reads the same host.
ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>(?:[a-z0-9_-]{1,63}\.){0,20}[a-z0-9_-]{1,63}|\[[0-9a-f:]{2,39}\])"
    r"(?::(?P<port>[1-9][0-9]{0,4}))?(?P<path>[/?][!\"$-~]*)?",
    re.IGNORECASE | re.ASCII,
)
MOST_WEBHOOKS = 20

_sender: threading.Thread | None = None


def origin_of(url: str) -> str:
    """Such as "https://lms.example.edu:443"."""
    parts = ADDRESS.fullmatch(url)
    if parts is None or int(parts["port"] or 0) > 65535 or len(parts["host"]) > 253:
        raise Rejected("invalid_address", _("Give an address such as https://lms.example.edu, with no user name."))
    scheme = parts["scheme"].lower()
    return f"{scheme}://{parts['host'].lower()}:{parts['port'] or (443 if scheme == 'https' else 80)}"


def is_allowed(url: str) -> bool:
    return AllowedOrigin.objects.filter(origin=origin_of(url)).exists()


@transaction.atomic
def allow(actor: User, address: str) -> AllowedOrigin:
    ensure_admin(actor)
    allowed, created = AllowedOrigin.objects.get_or_create(origin=origin_of(address))
    if created:
        record(actor, "webhook.address_allowed", allowed, origin=allowed.origin)
    return allowed


@transaction.atomic
def disallow(actor: User, allowed: AllowedOrigin) -> None:
    """Also stops the webhooks that already go there."""
    ensure_admin(actor)
    record(actor, "webhook.address_disallowed", allowed, origin=allowed.origin)
    allowed.delete()


@transaction.atomic
def create(actor: User, url: str, events: Sequence[str]) -> Webhook:
    if not actor.can_teach:
        raise Rejected("forbidden", _("Only instructors can make webhooks."))
    if not is_allowed(url):
        raise Rejected("address_not_allowed", _("An administrator must allow this address first."))
    if actor.webhooks.count() >= MOST_WEBHOOKS:
        raise Rejected("too_many_webhooks", _("You have too many webhooks. Delete one first."))
    hook = Webhook.objects.create(owner=actor, url=url, events=[event for event in Event.values if event in events])
    record(actor, "webhook.created", hook, origin=origin_of(url))
    return hook


@transaction.atomic
def delete(actor: User, hook: Webhook) -> None:
    if hook.owner_id != actor.pk:
        ensure_admin(actor)
    record(actor, "webhook.deleted", hook)
    hook.delete()


def notify(submission: Submission, event: str) -> None:
    """Call it in the transaction that makes the change, so that no notice is lost or sent too early."""
    for hook in Webhook.objects.filter(owner__is_active=True).select_related("owner"):
        if event in hook.events and policy.can_review(hook.owner, submission):
            Delivery.objects.create(webhook=hook, submission=submission, event=event)


def on_report_updated(submission: Submission, **_signal: Any) -> None:
    notify(submission, Event.UPDATED)


def send_due() -> None:
    """Called every few seconds. It sends from a thread, so that notices and checks never wait for each other."""
    global _sender
    due = Delivery.objects.filter(status=Delivery.Status.PENDING, due_at__lte=timezone.now())
    if not (_sender and _sender.is_alive()) and due.exists():
        from plagcheck.api.sending import deliver_in_background

        _sender = threading.Thread(target=deliver_in_background, daemon=True)
        _sender.start()
