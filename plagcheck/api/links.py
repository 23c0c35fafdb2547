"""Expiring links that show one report, read-only, to whoever holds them."""

from datetime import datetime, timedelta

from django.core import signing
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from plagcheck import policy
from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.submissions.models import Submission
from plagcheck.users.links import absolute
from plagcheck.users.models import User

SALT = "plagcheck view link"


def view_link(actor: User, work: Submission, seconds: int, username: str = "") -> tuple[str, datetime]:
    """The link shows what `actor` sees. An administrator may name another viewer, as an LMS does for its users."""
    viewer = actor
    if username:
        # Under blind marking, an answer to "is this the author?" would already be too much.
        if not actor.is_admin or policy.is_blind(actor, work):
            raise Rejected("forbidden", _("Only an administrator can name a viewer, and not under blind marking."))
        named = User.objects.filter(username=User.normalize_username(username), is_active=True).first()
        if named is None or not policy.submissions_for(named).filter(pk=work.pk).exists():
            raise Rejected("unknown_viewer", _("This user may not see this work."))
        viewer = named
    if not Submission.objects.filter(pk=work.pk, report__isnull=False).exists():
        raise Rejected("no_report", _("This work has no report yet."))
    expires = timezone.now() + timedelta(seconds=seconds)
    # Signed, not secret: so it holds ids only.
    token = signing.dumps([work.pk, work.receipt, viewer.pk, actor.pk, expires.timestamp()], salt=SALT)
    if not policy.is_author(actor, work):  # The log must not tell who wrote a work that is marked blind.
        record(actor, "report.link_made", work, viewer=viewer.pk, expires=expires)
    return absolute(reverse("api:view", args=[token])), expires


def opened(token: str) -> tuple[Submission, User] | None:
    """Rights are checked again now, so a link dies with them."""
    try:
        pk, receipt, viewer_pk, actor_pk, expires = signing.loads(token, salt=SALT)
    except signing.BadSignature:
        return None
    people = User.objects.filter(is_active=True).in_bulk([viewer_pk, actor_pk])
    if timezone.now().timestamp() > expires or not {viewer_pk, actor_pk} <= people.keys():
        return None
    work = policy.submissions_for(people[viewer_pk]).filter(pk=pk, receipt=receipt).first()
    return (work, people[viewer_pk]) if work else None
