"""Takes sources out of the database, other works' reports and the index."""

import logging

from django.db import transaction
from django.db.models import QuerySet

from detectors.errors import Unavailable
from plagcheck.reports.services import scrub_sources
from plagcheck.sources import index
from plagcheck.sources.models import Collection, Removal, Source

logger = logging.getLogger(__name__)

AT_ONCE = 1000


@transaction.atomic
def remove(sources: QuerySet[Source]) -> int:
    """The index follows after the commit, or through the worker if it cannot be written then."""
    if not (ids := list(sources.values_list("pk", flat=True))):
        return 0
    scrub_sources(ids)
    Source.objects.filter(pk__in=ids).only("pk").delete()
    Removal.objects.bulk_create([Removal(pk) for pk in ids], ignore_conflicts=True)
    transaction.on_commit(_flush, robust=True)
    return len(ids)


def empty_some(collection: Collection) -> None:
    """One batch of a deleted collection's sources, and with the last of them its own row."""
    if remove(collection.sources.all()[:AT_ONCE]) < AT_ONCE:
        collection.delete()


def _flush() -> None:
    try:
        index.flush_removals()
    except Unavailable as reason:
        logger.warning("Deleted sources stay in the index until it can be written: %s", reason)
