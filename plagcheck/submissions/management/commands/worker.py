from typing import Any

from django.core.management.base import BaseCommand, CommandError

from plagcheck.submissions import worker
from plagcheck.submissions.management.commands.serve import needs_migration
from plagcheck.supervisor import supervise


class Command(BaseCommand):
    help = "Runs the workers alone, as on a further host that shares the site's database, files and index."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        if needs_migration():
            raise CommandError("The database is not up to date. Run `plagcheck migrate` on one host first.")
        self.stdout.write("The worker is running. Ctrl-C stops it.")
        self.stdout.flush()
        supervise(worker.children())
