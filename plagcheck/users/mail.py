"""The messages that the site sends, if it has a mail server."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django_q.tasks import async_task

from plagcheck.users.links import password_link
from plagcheck.users.models import User

logger = logging.getLogger(__name__)


def is_configured() -> bool:
    return bool(settings.EMAIL_HOST)


def can_reach(user: User) -> bool:
    return is_configured() and bool(user.email)


def send_password_link(user: User) -> None:
    is_new = not user.has_usable_password()
    subject = _("Your plagcheck account") if is_new else _("Choose a new plagcheck password")
    body = render_to_string("users/password_mail.txt", {"user": user, "link": password_link(user), "is_new": is_new})
    try:
        send_mail(subject, body, None, [user.email])
    except OSError:
        logger.exception("The mail to user %s could not be sent", user.pk)


def queue_invitation(user: User) -> None:
    if can_reach(user):
        async_task("plagcheck.users.mail.send_invitation", user.pk, translation.get_language())


def send_invitation(user_id: int, language: str) -> None:
    if user := User.objects.filter(pk=user_id, is_active=True, last_login=None).first():
        with translation.override(language):
            send_password_link(user)
