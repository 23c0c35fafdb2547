from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from detectors.errors import Refused
from plagcheck.sources import index, services
from plagcheck.sources.local import LocalImport
from plagcheck.sources.management.base import QuickCommand
from plagcheck.sources.models import Collection, Import, Variety


class Command(QuickCommand):
    help = "Adds documents, folders, ZIP archives, JSON Lines and MediaWiki dumps to a collection that all may use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", help="made if it does not exist")
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--variety", choices=Variety.values, default="", help="leave out other Armenian texts")

    def handle(self, *arguments: Any, **options: Any) -> None:
        name = options["collection"].strip()
        if not (0 < len(name) <= 200 and name.isprintable()):
            raise CommandError("A collection's name is one line of 1 to 200 characters.", returncode=2)
        if missing := [str(path) for path in options["paths"] if not path.exists()]:
            raise CommandError(f"No such file or folder: {', '.join(missing)}", returncode=2)
        collection = services.site_collection(name)
        done = LocalImport(collection, options["variety"], self._report_refusal, self._report_progress)
        try:
            done.run(options["paths"])
        except Refused as refusal:
            raise CommandError(refusal.message) from refusal
        except (Collection.DoesNotExist, Import.DoesNotExist):
            raise CommandError("The import was cancelled in the browser, or is running elsewhere.") from None
        size = index.size_of(collection.sources.all())
        if options["verbosity"]:
            self.stdout.write(f"{_counts(done)}. “{name}” holds {size.sources:,} sources, {size.words:,} words.")
        if not done.added + done.duplicates + done.filtered:
            raise CommandError("Nothing could be added.")

    def _report_refusal(self, name: str, refusal: Refused) -> None:
        self.stderr.write(f"{name}: {refusal.message}")

    def _report_progress(self, done: LocalImport) -> None:
        self.stderr.write(f"{_counts(done)} so far", style_func=str)


def _counts(done: LocalImport) -> str:
    others = {"duplicates": done.duplicates, "of another variety": done.filtered, "refused": done.refused}
    return ", ".join([f"{done.added:,} added", *(f"{count:,} {what}" for what, count in others.items() if count)])
