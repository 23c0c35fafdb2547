import secrets

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from plagcheck.courses.models import Assignment, all_detectors

RECEIPT_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # No characters that are read as one another.


def new_receipt() -> str:
    return "-".join("".join(secrets.choice(RECEIPT_ALPHABET) for _letter in range(4)) for _group in range(3))


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Checking")
    DONE = "done", _("Checked")
    FAILED = "failed", _("Not checked")


class Stage(models.TextChoices):
    READING = "reading", _("Reading the file")
    REUSE = "reuse", _("Comparing with sources")
    WRITING = "writing", _("Analysing the writing")
    REPORT = "report", _("Preparing the report")


class Submission(models.Model):
    """One uploaded file and the state of its check. With no assignment, it is an instructor's own check."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, blank=True, related_name="submissions")
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="uploads")
    authors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="works", blank=True)
    author_name = models.CharField(max_length=200, blank=True, db_index=True)  # For an author with no account.
    title = models.CharField(max_length=255)
    file_name = models.CharField(max_length=255)
    file = models.FileField()
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    receipt = models.CharField(max_length=14, unique=True, default=new_receipt)
    external_id = models.CharField(max_length=200, blank=True)
    attempt = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)  # The attempt that stands for one of its authors.
    late = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    stage = models.CharField(max_length=10, choices=Stage, blank=True)
    error_code = models.CharField(max_length=30, blank=True)  # On a queued work, why it is waiting.
    error_message = models.TextField(blank=True)
    queued_at = models.DateTimeField(default=timezone.now)
    turn = models.DateTimeField(default=timezone.now)  # Queued works are taken in this order.
    not_before = models.DateTimeField(default=timezone.now)
    tries = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    worker = models.CharField(max_length=200, blank=True)
    lease_until = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-pk",)
        indexes = (models.Index(fields=("status", "turn")),)
        constraints = (
            models.UniqueConstraint(
                fields=("uploaded_by", "external_id"), condition=~Q(external_id=""), name="one_work_an_external_id"
            ),
        )

    def __str__(self) -> str:
        return self.receipt

    def get_absolute_url(self) -> str:
        return reverse("submissions:detail", args=[self.pk])

    @property
    def detectors(self) -> list[str]:
        return list(self.assignment.detectors) if self.assignment else all_detectors()

    @property
    def is_pending(self) -> bool:
        return self.status in (Status.QUEUED, Status.RUNNING)

    def by_same_authors(self) -> "models.QuerySet[Submission]":
        """Other works that share an author with this one. Those in its assignment are its drafts."""
        shared = Submission.authors.through.objects.filter(user__in=self.authors.all()).values("submission")
        same = Q(pk__in=shared)
        if self.assignment:
            # A bare name identifies someone only within one course. They may have got an account since.
            in_course = Submission.objects.filter(assignment__course=self.assignment.course_id)
            if self.author_name:
                named = in_course.filter(Q(author_name=self.author_name) | Q(authors__name=self.author_name))
            else:
                named = in_course.filter(author_name__in=self.authors.exclude(name="").values("name"))
            same |= Q(pk__in=named.values("pk"))
        return Submission.objects.filter(same).exclude(pk=self.pk)


class LooseFile(models.Model):
    """A stored file that no other row names: its upload is under way, or its row has just been deleted."""

    name = models.CharField(max_length=100, primary_key=True)
    delete_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class WorkerHeartbeat(models.Model):
    """Each running `worker` command renews its row every few seconds."""

    name = models.CharField(max_length=200, unique=True)
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
