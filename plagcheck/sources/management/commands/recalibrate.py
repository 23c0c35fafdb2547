from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from detectors.documents import from_text
from detectors.documents.model import Document
from detectors.generated.prose import LANGUAGES
from detectors.generated.recalibration import FEWEST_WORKS, Trial, adopt, try_works
from plagcheck.sources import services
from plagcheck.sources.management.base import QuickCommand
from plagcheck.sources.models import Collection, Source

FIRST_YEAR_OF_CHATBOTS = 2022
NAMES_SHOWN = 10


class Command(QuickCommand):
    help = (
        "Fits the threshold for generated text to a collection of your own works from before 2022, "
        "and prints the false-alarm rate measured on them."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = parser.add_mutually_exclusive_group(required=True)
        action.add_argument("collection", nargs="?", metavar="COLLECTION")
        action.add_argument("--reset", action="store_true", help="go back to the shipped calibration")
        parser.add_argument("--dry-run", action="store_true", help="measure, and change nothing")
        parser.add_argument("--limit", type=int, default=2000, help="most works read in each language (default 2000)")

    def handle(self, *arguments: Any, **options: Any) -> None:
        path: Path = settings.PLAGCHECK_CALIBRATION
        if options["reset"]:
            if not options["dry_run"]:
                path.unlink(missing_ok=True)
            self.stdout.write(f"Would delete {path}." if options["dry_run"] else "The shipped calibration is in use.")
            return
        if options["limit"] < 1:
            raise CommandError("--limit must be at least 1.", returncode=2)
        collection = services.collection_named(None, options["collection"])
        if collection is None:
            raise CommandError(f"No single collection is named “{options['collection']}”.", returncode=2)
        trials = try_works(self._documents(collection, options["limit"]), collection.name)
        if not trials:
            raise CommandError("The collection has no Russian or English work of 150 words or more from before 2022.")
        for trial in trials:
            self.stdout.write("\n".join(_describe(trial)))
        if options["dry_run"]:
            return
        if not (usable := [trial.language for trial in trials if trial.usable]):
            raise CommandError("Nothing was changed.")
        try:
            adopt(trials, path)
        except (OSError, ValueError) as error:
            raise CommandError(f"The calibration was not saved: {error}") from error
        self.stdout.write(f"Saved {path} for {', '.join(usable)}. New checks use it; existing reports do not change.")

    def _documents(self, collection: Collection, limit: int) -> Iterator[tuple[str, Document]]:
        sources = collection.sources.filter(language__in=LANGUAGES)
        if recent := sources.filter(year__gte=FIRST_YEAR_OF_CHATBOTS).count():
            self.stdout.write(f"Left out {recent:,} works dated {FIRST_YEAR_OF_CHATBOTS} or later.")
        if undated := sources.filter(year=None).count():
            self.stdout.write(f"{undated:,} works have no year and are taken to be older.")
        # The order of digests is as good as random, and the same on every run.
        older = sources.exclude(year__gte=FIRST_YEAR_OF_CHATBOTS).order_by("digest").values_list("pk", flat=True)
        chosen = [pk for language in LANGUAGES for pk in older.filter(language=language)[:limit]]
        for done, pk in enumerate(chosen):
            if done % 50 == 0:
                self.stderr.write(f"{done:,} of {len(chosen):,}", style_func=str)
            for name, text in Source.objects.filter(pk=pk).values_list("name", "text"):
                yield name, from_text(text)


def _describe(trial: Trial) -> Iterator[str]:
    flagged = trial.flagged_as_shipped
    yield f"{trial.language}: {trial.works:,} works measured."
    yield f"  The shipped calibration flags {len(flagged):,} ({trial.shipped_rate:.1%})."
    if flagged:
        yield f"  Make sure that people wrote these: {', '.join(flagged[:NAMES_SHOWN])}"
    if trial.fitted is None:
        yield f"  Recalibrating needs at least {FEWEST_WORKS} works."
        return
    alarms = trial.fitted.false_alarms
    yield (
        f"  Recalibrated, {alarms['rate']:.1%} are flagged (at most {alarms['at_most']:.1%} with 95% confidence), "
        "each judged by a threshold fitted without it."
    )
    if not trial.usable:
        yield "  That is worse than the shipped calibration, so it is not used."
