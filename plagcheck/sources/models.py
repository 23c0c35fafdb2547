"""The texts that works are compared with. These rows are the truth; the search index is derived from them."""

from typing import Any

from django.conf import settings
from django.conf.locale import LANG_INFO
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import get_language_info
from django.utils.translation import gettext_lazy as _

from plagcheck.forms import caseless
from plagcheck.submissions.problems import refusal
from plagcheck.users.models import User


class Variety(models.TextChoices):
    EASTERN = "eastern", _("Eastern Armenian")
    WESTERN = "western", _("Western Armenian")
    CLASSICAL = "classical", _("Classical Armenian")


class CollectionQuerySet(models.QuerySet["Collection"]):
    def live(self) -> "CollectionQuerySet":
        return self.filter(deleted=False)

    def usable_by(self, user: User) -> "CollectionQuerySet":
        """Those that the user may search, read and attach to an assignment."""
        if user.can_teach and not user.is_admin:
            return self.live().filter(Q(owner=user) | Q(shared=True))
        return self.editable_by(user)

    def editable_by(self, user: User) -> "CollectionQuerySet":
        if user.is_admin:
            return self.live()
        return self.live().filter(owner=user) if user.can_teach else self.none()


class Collection(models.Model):
    name = models.CharField(_("Name"), max_length=200)
    description = models.TextField(_("Description"), blank=True, max_length=2000)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="collections"
    )
    """Empty for the site's own collections, which administrators and `add_sources` make."""
    shared = models.BooleanField(_("Every instructor may use it"), default=False)
    deleted = models.BooleanField(default=False, editable=False)
    """Gone for users, while its sources are removed in the background."""
    created_at = models.DateTimeField(auto_now_add=True)
    assignments = models.ManyToManyField("courses.Assignment", related_name="collections", blank=True)
    submissions = models.ManyToManyField("submissions.Submission", related_name="collections", blank=True)
    """Checks outside any assignment that search this collection."""

    objects = CollectionQuerySet.as_manager()

    class Meta:
        ordering = ("name", "pk")
        constraints = (
            models.UniqueConstraint(fields=["owner", "name"], condition=Q(deleted=False), name="own_collection_name"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(deleted=False, owner=None), name="site_collection_name"
            ),
        )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("sources:collection", args=[self.pk])


class LabelField(models.TextField):
    """A source's author, title and name for searching. A field of its own, since `bulk_create` skips `save`."""

    LONGEST = 600  # PostgreSQL indexes at most 2,704 bytes.

    def pre_save(self, model_instance: Any, add: bool) -> str:
        parts = dict.fromkeys((model_instance.author[:200], model_instance.title, model_instance.name))
        return caseless(" ".join(parts))[: self.LONGEST]


class Source(models.Model):
    """A text in a collection, or a student's work that its assignment keeps."""

    class State(models.IntegerChoices):
        NEW = 0  # stored, but not yet searchable nor counted in the collection's size
        INDEXED = 1
        LOST = 2  # counted, but missing from the index: checks wait for it

    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="sources", db_index=False)
    course = models.ForeignKey("courses.Course", models.CASCADE, null=True, related_name="+", db_index=False)
    """Set, with `submission`, for a kept work."""
    submission = models.OneToOneField("submissions.Submission", models.CASCADE, null=True, related_name="source")
    state = models.PositiveSmallIntegerField(choices=State, default=State.NEW)
    words = models.PositiveIntegerField(default=0)
    language = models.CharField(max_length=3, default="und")
    variety = models.CharField(max_length=10, choices=Variety, blank=True)
    name = models.CharField(_("Name"), max_length=300)
    title = models.CharField(_("Title"), max_length=500, blank=True)
    author = models.CharField(_("Author"), max_length=500, blank=True)
    year = models.PositiveSmallIntegerField(_("Year"), null=True, blank=True)
    url = models.URLField(_("URL"), max_length=2000, blank=True)
    label = LabelField(editable=False)
    digest = models.CharField(max_length=32)
    created_at = models.DateTimeField(auto_now_add=True)
    # Last, so that SQLite reads the other columns without walking through it.
    text = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["collection", "digest"], name="one_text_once"),)
        indexes = (
            models.Index(fields=["collection", "state", "words"], name="collection_sizes"),
            models.Index(fields=["course", "state", "words"], name="course_sizes"),
            models.Index(fields=["state"], name="source_state"),
            models.Index(fields=["collection", "id", "label"], name="source_labels"),
        )

    def __str__(self) -> str:
        return self.title or self.name

    def get_absolute_url(self) -> str:
        return reverse("sources:source", args=[self.pk])

    @property
    def language_name(self) -> str:
        if self.variety:
            return self.get_variety_display()
        known = self.language in LANG_INFO
        return str(get_language_info(self.language)["name_translated"]).capitalize() if known else ""


class Removal(models.Model):
    """A deleted source that the index may still hold."""

    source_id = models.BigIntegerField(primary_key=True)

    def __str__(self) -> str:
        return str(self.source_id)


class Import(models.Model):
    """One file on its way into a collection. It resumes after the first `position` of its entries."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Importing")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=300)
    file = models.FileField(blank=True)
    """The upload, under a generated name, until the import ends. Empty for a file that `add_sources` reads."""
    fingerprint = models.CharField(max_length=32, blank=True)
    """By this `add_sources` knows a file that it has begun before."""
    variety = models.CharField(max_length=10, choices=Variety, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    position = models.PositiveBigIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)
    added = models.PositiveBigIntegerField(default=0)
    duplicates = models.PositiveBigIntegerField(default=0)
    filtered = models.PositiveBigIntegerField(default=0)
    refused = models.PositiveBigIntegerField(default=0)
    problems = models.JSONField(default=list)
    """The first few refusals, as {"name", "code", "message"}."""
    unfinished_batches = models.PositiveSmallIntegerField(default=0)
    """Batches begun since one last ended. It grows only when workers die."""
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    @property
    def active(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)

    @property
    def explained_problems(self) -> list[dict[str, str]]:
        return [problem | {"message": refusal(problem["code"], problem["message"])} for problem in self.problems]


class Chore(models.Model):
    """Background work of which one task at a time should wait in the queue, and one run."""

    name = models.CharField(max_length=100, primary_key=True)
    queued_at = models.DateTimeField(null=True)
    held_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
