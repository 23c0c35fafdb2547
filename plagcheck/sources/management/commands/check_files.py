import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import timezone, translation

from detectors import documents, pipeline
from detectors.errors import Refused
from plagcheck.courses.models import Detector
from plagcheck.sources import services
from plagcheck.sources.library import library_of
from plagcheck.sources.management.base import QuickCommand
from plagcheck.sources.management.summary import summary
from plagcheck.sources.models import Collection, Source

Report = dict[str, Any]


class Command(QuickCommand):
    help = "Checks files and prints their reports. Needs no server, stores nothing, and exits 1 if it refuses a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--collection", action="append", default=[], metavar="NAME", help="may be repeated")
        parser.add_argument("--only", type=_detectors, default=Detector.values, metavar=",".join(Detector.values))
        parser.add_argument("--json", action="store_true", help="one report a line")

    def handle(self, *arguments: Any, **options: Any) -> None:
        if missing := [str(path) for path in options["files"] if not path.is_file()]:
            raise CommandError(f"Not a file: {', '.join(missing)}", returncode=2)
        collections = [_collection(name) for name in dict.fromkeys(options["collection"])]
        refused = 0
        # Whatever a library prints must not come between the reports.
        with redirect_stdout(self.stderr), translation.override("en"):  # type: ignore[type-var]
            for report in _reports(options["files"], options["only"], collections):
                refused += report["status"] == "failed"
                self.stdout.write(json.dumps(report) if options["json"] else summary(report))
                self.stdout.flush()
        if refused:
            raise CommandError(f"{refused} of {len(options['files'])} files could not be checked.")


def _reports(paths: Sequence[Path], only: Sequence[str], collections: Sequence[Collection]) -> Iterator[Report]:
    library, searched = library_of(collections) if "reuse" in only and collections else (None, [])
    for path, extraction in zip(paths, documents.read_many(paths), strict=True):
        if isinstance(extraction, Refused):
            error = {"code": extraction.code, "message": extraction.message}
            yield {"file": path.name, "status": "failed", "error": error}
            continue
        document = documents.analyse(extraction)
        report = pipeline.check(document, only=only, library=library, calibration=settings.PLAGCHECK_CALIBRATION)
        _describe(report.get("reuse", {}).get("sources", []))
        yield {"file": path.name, **report, "searched": {"date": timezone.now().isoformat(), "collections": searched}}


def _describe(shares: list[dict[str, Any]]) -> None:
    by_id = {share["id"]: share for share in shares}
    for details in Source.objects.filter(pk__in=by_id).values("id", "title", "author", "year", "url"):
        by_id[details["id"]].update(details)


def _collection(name: str) -> Collection:
    if collection := services.collection_named(None, name):
        return collection
    names = ", ".join(Collection.objects.live().filter(owner=None).values_list("name", flat=True)) or "none yet"
    raise CommandError(f"No single collection is named “{name}”. The site's collections: {names}.", returncode=2)


def _detectors(value: str) -> list[str]:
    names = value.lower().replace(",", " ").split()
    if not names or set(names) - set(Detector.values):
        raise ArgumentTypeError(f"choose from {', '.join(Detector.values)}")
    return [name for name in Detector.values if name in names]
