"""Deleting works that are older than the site's retention period, and sessions that have ended."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from plagcheck.submissions.models import Submission
from plagcheck.submissions.services import purge
from plagcheck.users.models import SitePolicy

BATCH = 10  # Few enough to leave the other sweepers their turn.


def older_than(days: int) -> QuerySet[Submission]:
    return Submission.objects.filter(created_at__lt=timezone.now() - timedelta(days=days))


def sweep() -> None:
    if (ended := Session.objects.filter(expire_date__lt=timezone.now())).exists():
        ended.delete()
    if days := SitePolicy.load().retention_days:
        purge(None, older_than(days).order_by("pk")[:BATCH])
