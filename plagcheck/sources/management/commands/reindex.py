from typing import Any

from plagcheck.sources.index import rebuild_index
from plagcheck.sources.management.base import QuickCommand


class Command(QuickCommand):
    help = "Makes the search index anew from the database. Checks wait until their sources are back in it."

    def handle(self, *arguments: Any, **options: Any) -> None:
        count = rebuild_index(lambda done, total: self.stderr.write(f"{done:,} of {total:,}", style_func=str))
        self.stdout.write(f"Indexed {count:,} sources.")
