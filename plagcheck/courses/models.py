import secrets
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Detector(models.TextChoices):
    REUSE = "reuse", _("Matches with sources")
    GENERATED = "generated", _("AI-generated text")
    GRAMMAR = "grammar", _("Grammar")
    COHERENCE = "coherence", _("Coherence")


def all_detectors() -> list[str]:
    return list(Detector.values)


def new_join_code() -> str:
    return secrets.token_urlsafe(16)


def site_time_zone() -> str:
    return settings.TIME_ZONE


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("Give a time zone such as Europe/Moscow or UTC."), code="invalid")


def validate_detectors(names: object) -> None:
    if not isinstance(names, list) or not names or any(name not in Detector.values for name in names):
        raise ValidationError(_("Choose at least one of reuse, generated, grammar and coherence."), code="invalid")


class Course(models.Model):
    title = models.CharField(_("Title"), max_length=200)
    term = models.CharField(_("Term"), max_length=60, blank=True, help_text=_("For example, Spring 2027."))
    instructors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="taught_courses")
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="attended_courses", blank=True)
    join_code = models.CharField(max_length=32, unique=True, default=new_join_code)
    join_open = models.BooleanField(_("Anyone with the course link can join"), default=True)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("archived", "-pk")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("courses:course", args=[self.pk])


class Assignment(models.Model):
    """Its `collections` are the far side of a relation that `sources.Collection` declares."""

    class LateRule(models.TextChoices):
        MARK = "mark", _("Accept and mark as late")
        REFUSE = "refuse", _("Refuse")

    class StudentView(models.TextChoices):
        WRITING = "writing", _("Grammar and coherence at once, the rest when released")
        ALL = "all", _("Everything at once")
        NOTHING = "nothing", _("Nothing until released")

    class CompareWith(models.TextChoices):
        SITE = "site", _("Works kept in any course and year")
        COURSE = "course", _("Works kept in this course")
        NONE = "none", _("No student works")

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(_("Title"), max_length=200)
    instructions = models.TextField(_("Instructions"), blank=True, max_length=20_000)
    deadline = models.DateTimeField(_("Deadline"), null=True, blank=True)
    time_zone = models.CharField(_("Time zone"), max_length=60, default=site_time_zone, validators=[validate_time_zone])
    late_rule = models.CharField(_("Late work"), max_length=10, choices=LateRule, default=LateRule.MARK)
    max_attempts = models.PositiveSmallIntegerField(
        _("Attempts"),
        null=True,
        blank=True,
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text=_("Empty for no limit. A file that could not be read does not count."),
    )
    max_authors = models.PositiveSmallIntegerField(
        _("Authors of one work"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(50)],
        help_text=_("More than one allows group work."),
    )
    blind_marking = models.BooleanField(
        _("Blind marking"), default=False, help_text=_("Instructors see a code in place of names and file names.")
    )
    template_text = models.TextField(
        _("Template text"),
        blank=True,
        max_length=200_000,
        help_text=_("Text that you gave to everyone, such as the questions. It never counts as a match."),
    )
    detectors = models.JSONField(_("Checks to run"), default=all_detectors, validators=[validate_detectors])
    student_view = models.CharField(
        _("What students see"), max_length=10, choices=StudentView, default=StudentView.WRITING
    )
    released_at = models.DateTimeField(null=True, blank=True)
    keep_works = models.BooleanField(
        _("Keep works as sources"),
        default=True,
        help_text=_("Classmates' and later works are then compared with them."),
    )
    compare_with = models.CharField(
        _("Compare with student works"), max_length=10, choices=CompareWith, default=CompareWith.SITE
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = (models.F("deadline").asc(nulls_last=True), "pk")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("courses:assignment", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def is_late(self, moment: datetime | None = None) -> bool:
        return self.deadline is not None and (moment or timezone.now()) > self.deadline
