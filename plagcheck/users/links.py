"""One-time links: to make the first administrator, to choose a password, and to enter the demo."""

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from plagcheck.users.models import Role, User


class DemoTokenGenerator(PasswordResetTokenGenerator):
    key_salt = "plagcheck demo sign-in"


demo_tokens = DemoTokenGenerator()


def absolute(path: str) -> str:
    """Links are built from the setting, never from a request's Host header."""
    return f"{settings.SITE_URL}{path}"


def setup_token() -> str | None:
    """None once the site has an administrator."""
    if User.objects.filter(role=Role.ADMIN).exists():
        return None
    return salted_hmac("plagcheck first administrator", "", algorithm="sha256").hexdigest()[:32]


def setup_link() -> str | None:
    token = setup_token()
    return absolute(reverse("users:setup", args=[token])) if token else None


def password_link(user: User) -> str:
    """It stops working when the user next signs in or changes their password."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return absolute(reverse("users:choose_password", args=[uid, default_token_generator.make_token(user)]))


def demo_link(user: User) -> str:
    return absolute(reverse("users:enter_demo", args=[user.pk, demo_tokens.make_token(user)]))
