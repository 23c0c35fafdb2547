from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    INSTRUCTOR = "instructor", _("Instructor")
    ADMIN = "admin", _("Administrator")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))


class User(AbstractBaseUser):
    username = models.CharField(_("Username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    name = models.CharField(_("Full name"), max_length=200, blank=True)
    email = models.EmailField(_("E-mail"), blank=True)
    role = models.CharField(_("Role"), max_length=10, choices=Role, default=Role.STUDENT)
    is_active = models.BooleanField(_("Active"), default=True)
    created_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        ordering = ("name", "username")

    def __str__(self) -> str:
        return self.display_name

    def get_absolute_url(self) -> str:
        return reverse("users:detail", args=[self.pk])

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        """Usernames are kept in lower case, because phones and spreadsheets capitalise them."""
        return super().normalize_username(username).strip().lower()

    @property
    def display_name(self) -> str:
        return self.name or self.username

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def can_teach(self) -> bool:
        return self.role != Role.STUDENT


class ApiToken(models.Model):
    """Only a hash of the secret is stored. `prefix` lets its owner tell tokens apart."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("What it is for"), max_length=100)
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name


class ThrottledEvent(models.Model):
    """A wrong password or the like. It is in the database so that every web process counts alike."""

    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key


class SitePolicy(models.Model):
    """The single row of what administrators set in the browser."""

    retention_days = models.PositiveIntegerField(
        _("Keep works for, days"),
        null=True,
        blank=True,
        help_text=_("Older works are deleted with their reports. Leave empty to keep them for ever."),
    )

    def __str__(self) -> str:
        return "Site policy"

    @classmethod
    def load(cls) -> "SitePolicy":
        return cls.objects.first() or cls(pk=1)
