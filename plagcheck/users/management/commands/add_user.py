from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.users import links, services, tokens
from plagcheck.users.models import Role, User


class Command(BaseCommand):
    help = "Makes an account and prints the link for choosing its password. For an existing one, prints a new link."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument("--role", choices=Role.values, required=True)
        parser.add_argument("--email", default="")
        parser.add_argument("--full-name", default="")
        parser.add_argument("--token", action="store_true", help="print only a new API token")

    def handle(self, *args: Any, **options: Any) -> None:
        username = User.normalize_username(options["username"])
        user = User.objects.filter(username=username).first() or self._create(username, options)
        if user.role != options["role"]:
            raise CommandError(f"{username} exists with the role {user.role}. An administrator can change it.")
        if not user.is_active:
            raise CommandError(f"{username} is deactivated. An administrator can activate the account.")
        if options["token"]:
            self.stdout.write(tokens.create_token(user, "add_user"))
        else:
            record(None, "user.reset_link_issued", user)
            self.stdout.write(f"{username} can choose a password at this one-time link:\n{links.password_link(user)}")

    def _create(self, username: str, options: dict[str, Any]) -> User:
        user = User(username=username, role=options["role"], email=options["email"], name=options["full_name"])
        try:
            user.full_clean(exclude=["password"])
            return services.create_account(None, user)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except Rejected as rejection:
            raise CommandError(rejection.message) from rejection
