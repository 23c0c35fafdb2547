from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from plagcheck.operations.diagnosis import CHECKS, diagnose


class Command(BaseCommand):
    help = "Tries everything that the site depends on and says what to do about faults. Exits 1 if it finds an error."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--thorough", action="store_true", help="also read the whole database and every upload")
        parser.add_argument("--skip", action="append", default=[], choices=CHECKS, help="leave one part out")

    def handle(self, *arguments: Any, **options: Any) -> None:
        styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING, "error": self.style.ERROR}
        broken = []
        with translation.override("en"):
            for name, level, message in diagnose(options["thorough"], tuple(options["skip"])):
                self.stdout.write(f"{styles[level](level.ljust(8))}{name:10}{message}")
                broken += [name] * (level == "error")
        if broken:
            raise CommandError(f"Needs attention: {', '.join(broken)}.")
