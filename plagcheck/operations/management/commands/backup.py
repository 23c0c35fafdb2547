import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from plagcheck.errors import Rejected
from plagcheck.operations.backups import back_up
from plagcheck.sources.management.base import QuickCommand


class Command(QuickCommand):
    help = "Saves the database, uploads and secret key in one ZIP file. The site may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", type=Path, help="a new file, or a folder in which to make one named by the time")

    def handle(self, *arguments: Any, **options: Any) -> None:
        target = Path(options["target"])
        if target.is_dir():
            target /= f"plagcheck-{timezone.now():%Y%m%d-%H%M%S}.zip"
        try:
            written = back_up(target)
        except (Rejected, OSError, sqlite3.Error) as error:
            raise CommandError(f"No backup was made. {error}") from error
        self.stdout.write(f"Saved the database and {written.files:,} uploads in {target}")
        if written.missing:
            raise CommandError(f"These uploads are missing from the site, and so from it: {', '.join(written.missing)}")
