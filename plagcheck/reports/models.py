"""What is kept of a check and of its review. Every row goes when its submission does."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from plagcheck.submissions.models import Submission


class Report(models.Model):
    """The current report of a work. The columns before `content` sum it up after exclusions, for lists."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="report")
    revision = models.PositiveIntegerField(default=0)  # Grows with every check, exclusion and undoing.
    checked_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    words = models.PositiveIntegerField(default=0)
    disguised = models.BooleanField(default=False)
    partly_unread = models.BooleanField(default=False)
    # A status is empty for a detector that did not run, and a figure is null unless it was measured.
    reuse_status = models.CharField(max_length=20, blank=True)
    original = models.FloatField(null=True)
    matched = models.FloatField(null=True)
    cited = models.FloatField(null=True)
    self_cited = models.FloatField(null=True)
    generated_status = models.CharField(max_length=20, blank=True)
    generated_probability = models.FloatField(null=True)
    generated_flagged = models.BooleanField(null=True)
    grammar_status = models.CharField(max_length=20, blank=True)
    corrections = models.PositiveIntegerField(null=True)
    corrections_per_1000 = models.FloatField(null=True)
    coherence_status = models.CharField(max_length=20, blank=True)
    coherence_score = models.FloatField(null=True)
    coherence_level = models.CharField(max_length=20, blank=True)

    format = models.PositiveSmallIntegerField()
    # As the detectors left it, before exclusions. Last, so that SQLite reads the rest without walking through it.
    content = models.JSONField()

    def __str__(self) -> str:
        return f"Report {self.pk}"


class FrozenVersion(models.Model):
    """The report, with its exclusions, on which a decision or certificate rests. Only deleting a source changes it."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="frozen_versions")
    number = models.PositiveIntegerField()
    revision = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    format = models.PositiveSmallIntegerField()
    content = models.JSONField()

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=("submission", "number"), name="one_version_a_number"),)

    def __str__(self) -> str:
        return f"Version {self.number} of report {self.submission_id}"


class Mention(models.Model):
    """Some version of the work's report quotes the source. This is how a deletion finds its excerpts."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    source_id = models.BigIntegerField(db_index=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("submission", "source_id"), name="one_mention_a_source"),)

    def __str__(self) -> str:
        return f"Source {self.source_id} in report {self.submission_id}"


class Overlap(models.Model):
    """`share` of `work` counts as matched and is also in `other`, at `passages` of the other's text."""

    work = models.ForeignKey(Submission, models.CASCADE, related_name="overlaps")
    other = models.ForeignKey(Submission, models.CASCADE, related_name="overlapped_by")
    source_id = models.BigIntegerField(db_index=True)
    share = models.FloatField()
    unexplained_share = models.FloatField()  # The part of `share` that no document of a collection holds.
    passages = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("work", "other"), name="one_overlap_a_pair"),)

    def __str__(self) -> str:
        return f"Work {self.work_id} overlaps work {self.other_id}"


class Exclusion(models.Model):
    """A source or a passage that a reviewer took out of the count. Undoing it keeps the row."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="exclusions")
    source_id = models.BigIntegerField(null=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    reason = models.TextField()
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.CheckConstraint(
                condition=Q(source_id__isnull=False, start=None, end=None)
                | Q(source_id=None, start__isnull=False, end__isnull=False, end__gt=models.F("start")),
                name="excludes_source_or_passage",
            ),
        )

    def __str__(self) -> str:
        return f"Exclusion {self.pk}"


class Comment(models.Model):
    """A reviewer's comment or an author's answer, on the whole work or on `start` to `end` of its text."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="comments")
    written_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="report_comments")
    is_answer = models.BooleanField(default=False)
    shared = models.BooleanField(default=False)  # With the authors.
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"Comment {self.pk}"


class Outcome(models.TextChoices):
    ACCEPTED = "accepted", _("No concerns")
    DISCUSS = "discuss", _("To be discussed")
    REVISE = "revise", _("Revise and resubmit")
    REFERRED = "referred", _("Referred to the committee")


class Decision(models.Model):
    """The newest decision on a work stands, and the others are its history."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="decisions")
    version = models.ForeignKey(FrozenVersion, models.CASCADE, related_name="decisions")
    outcome = models.CharField(max_length=20, choices=Outcome)
    note = models.TextField(blank=True)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.outcome


class Certificate(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="certificates")
    version = models.ForeignKey(FrozenVersion, models.CASCADE, related_name="certificates")
    decision = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+")
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"Certificate {self.pk}"


class CachedPdf(models.Model):
    """Keyed by a digest of the page that it was drawn from, so no one is given a PDF of another viewer's page."""

    digest = models.CharField(max_length=64, primary_key=True)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest
