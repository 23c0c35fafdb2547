"""Webhooks: where they may go, who wants them, and what is still to be sent."""

import secrets
import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Event(models.TextChoices):
    DONE = "done", _("A report is ready")
    FAILED = "failed", _("A work could not be checked")
    UPDATED = "updated", _("A report has changed")


def new_secret() -> str:
    return secrets.token_hex(32)


class AllowedOrigin(models.Model):
    """A scheme, host and port to which an administrator lets webhooks go."""

    origin = models.CharField(_("Address"), max_length=300, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("origin",)

    def __str__(self) -> str:
        return self.origin


class Webhook(models.Model):
    """It hears of the works that its owner may review."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="webhooks")
    url = models.CharField(_("URL"), max_length=2000)
    events = models.JSONField(_("Events"))
    secret = models.CharField(max_length=64, default=new_secret)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")

    message_id = models.UUIDField(default=uuid.uuid4)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    submission = models.ForeignKey("submissions.Submission", models.CASCADE, related_name="+")
    event = models.CharField(max_length=10, choices=Event)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=200, blank=True)
    """What the last attempt met, such as "HTTP 503"."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-pk",)
        indexes = (models.Index(fields=("status", "due_at")),)

    def __str__(self) -> str:
        return str(self.message_id)
