import io
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, ProgrammingError

from detectors.errors import Unavailable


class QuickCommand(BaseCommand):
    """Starts without Django's checks, which import every view, and reports a fault of the site in one line."""

    requires_system_checks = ()

    def run_from_argv(self, argv: list[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the terminal cannot show must not end the run.
            sys.stdout.reconfigure(errors="backslashreplace")
        super().run_from_argv(argv)

    def execute(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().execute(*arguments, **options)
        except Unavailable as reason:
            raise CommandError(str(reason), returncode=2) from reason
        except (OperationalError, ProgrammingError) as error:
            message = f"The database cannot be used ({error}). After an install or upgrade, run `migrate` first."
            raise CommandError(message, returncode=2) from error
