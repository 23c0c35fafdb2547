from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from plagcheck.users.models import User
from plagcheck.users.tokens import user_for_token


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token ...`, looked up by its hash."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_for_token(key):
            return user, None
        raise exceptions.AuthenticationFailed(_("This token is unknown or revoked."))
