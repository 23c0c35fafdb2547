"""Limits on guessing passwords and on other things that can be done without an account."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from plagcheck.errors import Rejected
from plagcheck.users.models import ThrottledEvent

WINDOW = timedelta(minutes=15)


def client_address(request: HttpRequest) -> str:
    """Each trusted proxy appends the address that it saw. Anything before those came from the client."""
    forwarded = [part.strip() for part in request.headers.get("X-Forwarded-For", "").split(",") if part.strip()]
    if 0 < settings.TRUSTED_PROXIES <= len(forwarded):
        return forwarded[-settings.TRUSTED_PROXIES]
    return str(request.META.get("REMOTE_ADDR", ""))


def _hashed(key: str) -> str:
    return salted_hmac(__name__, key, algorithm="sha256").hexdigest()  # People type passwords as usernames.


@transaction.atomic
def spend(limits: dict[str, int]) -> list[int]:
    """Counts one try under each key before it is made, or refuses it. Returns what `refund` takes."""
    ThrottledEvent.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    if any(ThrottledEvent.objects.filter(key=_hashed(key)).count() >= limit for key, limit in limits.items()):
        raise Rejected("rate_limited", _("Too many tries. Wait 15 minutes and try again."))
    return [ThrottledEvent.objects.create(key=_hashed(key)).pk for key in limits]


def refund(spent: list[int]) -> None:
    ThrottledEvent.objects.filter(pk__in=spent).delete()


def sign_in_limits(request: HttpRequest, username: str) -> dict[str, int]:
    """The tight limit is by address too, so that a classmate cannot lock someone out on deadline night."""
    address = client_address(request)
    return {f"sign-in {username} from {address}": 8, f"sign-in {username}": 100, f"sign-in from {address}": 500}
