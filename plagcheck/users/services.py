"""What administrators do with accounts. Each function checks its actor's rights."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.users import links, mail
from plagcheck.users.models import Role, SitePolicy, User


def ensure_admin(actor: User) -> None:
    if not actor.is_admin:
        raise Rejected("forbidden", _("Only an administrator can do this."))


def find_user(username_or_email: str) -> User | None:
    name = User.normalize_username(username_or_email)
    if not name:
        return None
    found = list(User.objects.filter(Q(username=name) | Q(email__iexact=name)))
    return next((user for user in found if user.username == name), found[0] if len(found) == 1 else None)


def ensure_unique(user: User) -> None:
    user.username = User.normalize_username(user.username)
    others = User.objects.exclude(pk=user.pk)
    if others.filter(username=user.username).exists():
        raise Rejected("username_taken", _("This username is taken."))
    if user.email and others.filter(email__iexact=user.email).exists():
        raise Rejected("email_taken", _("Another account has this e-mail address."))


def create_account(actor: User | None, user: User) -> User:
    """For callers that have their own reason to trust the request. With no password set, nobody can sign in yet."""
    user.created_by = actor
    if not user.password:
        user.set_unusable_password()
    with transaction.atomic():
        ensure_unique(user)
        user.save()
        record(actor, "user.created", user, role=user.role)
    return user


@transaction.atomic
def create_first_admin(user: User) -> User:
    if links.setup_token() is None:
        raise Rejected("forbidden", _("This site already has an administrator."))
    user.role = Role.ADMIN
    return create_account(None, user)


@transaction.atomic
def invite(actor: User, user: User) -> str:
    """Saves a new account, and returns the link at which its owner chooses a password. It is also e-mailed."""
    ensure_admin(actor)
    create_account(actor, user)
    mail.queue_invitation(user)
    return links.password_link(user)


@transaction.atomic
def update_user(actor: User, user: User) -> User:
    """Saves a changed account: its name, address, role, or whether it is active."""
    before = User.objects.get(pk=user.pk)
    ensure_admin(before if actor.pk == user.pk else actor)
    if actor.pk == user.pk and not (user.is_admin and user.is_active):
        raise Rejected("last_admin", _("You cannot take away your own rights. Ask another administrator."))
    ensure_unique(user)
    fields = ("username", "name", "email", "role", "is_active")
    user.save(update_fields=fields)
    changed = [name for name in fields if getattr(user, name) != getattr(before, name)]
    record(actor, "user.changed", user, fields=changed, role=user.role, active=user.is_active)
    return user


def reset_link(actor: User, user: User) -> str:
    ensure_admin(actor)
    if not user.is_active:
        raise Rejected("inactive", _("This account is deactivated. Activate it first."))
    record(actor, "user.reset_link_issued", user)
    return links.password_link(user)


@transaction.atomic
def set_retention(actor: User, days: int | None) -> None:
    ensure_admin(actor)
    SitePolicy.objects.update_or_create(pk=1, defaults={"retention_days": days or None})
    record(actor, "site.retention_set", days=days)
