"""Finding sources in a collection by their description or their text."""

from dataclasses import dataclass

from django.db.models import Q
from django.db.models.functions import Substr

from detectors.spans import Span
from plagcheck.forms import caseless
from plagcheck.sources import index
from plagcheck.sources.library import REPAIR_SECONDS
from plagcheck.sources.models import Collection, Source

LIMIT = 50
LONGEST_QUERY = 1000
LONGEST_EXCERPT = 400


@dataclass(frozen=True, slots=True)
class Hit:
    source: Source
    span: Span | None = None
    excerpt: str = ""


def search(collection: Collection, query: str) -> list[Hit]:
    """Sources whose name, title or author holds every word, then those with a passage like the query.

    Raises `Unavailable` while the index is incomplete.
    """
    from detectors.reuse.lookup import find_sources

    query = query[:LONGEST_QUERY]
    sources = collection.sources.defer("text")
    hits = {each.pk: Hit(each) for each in sources.filter(pk__in=labelled(collection, query)).order_by("-pk")}
    complete = index.complete_index([index.Part.of_collection(collection.pk)], REPAIR_SECONDS)
    spans: dict[int, Span] = {}
    for pk, span in find_sources(complete, [index.key_of(collection.pk)], query, LIMIT):
        spans.setdefault(pk, span)
    for pk, span in spans.items():
        excerpt = Substr("text", span.start + 1, min(span.length, LONGEST_EXCERPT))
        if source := sources.annotate(excerpt=excerpt).filter(pk=pk).first():
            hits[pk] = Hit(source, span, source.excerpt)
    return list(hits.values())


def labelled(collection: Collection, query: str) -> list[int]:
    """Asks for ids alone, so that the database reads its narrow index of labels and none of the texts."""
    words = [Q(label__contains=word) for word in caseless(query).split()[:8]]
    return list(collection.sources.filter(*words).order_by("-pk").values_list("pk", flat=True)[:LIMIT])
