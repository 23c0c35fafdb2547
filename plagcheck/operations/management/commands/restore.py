import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import SuspiciousFileOperation
from django.core.management import call_command
from django.core.management.base import CommandError

from plagcheck.errors import Rejected
from plagcheck.operations.backups import restore
from plagcheck.sources.management.base import QuickCommand


class Command(QuickCommand):
    help = "Fills a new, empty site from a file that `backup` made, and rebuilds its search index."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path)

    def handle(self, *arguments: Any, **options: Any) -> None:
        try:
            restore(Path(options["backup"]))
        except (Rejected, OSError, sqlite3.Error, SuspiciousFileOperation) as error:
            raise CommandError(f"The site was not restored. {error}") from error
        self.stdout.write("The database and uploads are restored. Rebuilding the search index…")
        call_command("reindex", stdout=self.stdout, stderr=self.stderr)
