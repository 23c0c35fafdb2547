"""API tokens. They are long and random, so a fast hash protects them as well as a slow one would."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from plagcheck.audit.services import record
from plagcheck.users.models import ApiToken, User

LAST_USED_PRECISION = timedelta(minutes=5)  # Saves a write on nearly every call.


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def create_token(user: User, name: str) -> str:
    """The secret, which cannot be shown again."""
    secret = "pc_" + secrets.token_hex(24)
    token = ApiToken.objects.create(user=user, name=name, prefix=secret[:9], digest=_digest(secret))
    record(user, "token.created", token)
    return secret


@transaction.atomic
def revoke_token(actor: User, token: ApiToken) -> None:
    record(actor, "token.revoked", token)
    token.delete()


def user_for_token(secret: str) -> User | None:
    token = ApiToken.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user
