from typing import Any

from django.core.management.base import BaseCommand, CommandError

from detectors.errors import Unavailable


class Command(BaseCommand):
    help = "Downloads and prepares the models, after which plagcheck works offline. Does nothing the second time."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        from detectors.pipeline import prepare_models

        try:
            prepare_models()
        except Unavailable as problem:
            raise CommandError(str(problem)) from problem
        self.stdout.write("The models are ready.")
