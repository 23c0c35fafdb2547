"""Puts texts into a collection, each once."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from time import monotonic

from django.db import transaction

from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Loaded
from plagcheck.sources.models import Collection, Source
from plagcheck.sources.varieties import variety_of

LARGEST_BATCH = 10_000


@dataclass(slots=True)
class Batch:
    """Read, but not stored yet."""

    sources: dict[str, Source] = field(default_factory=dict)
    entries: int = 0
    filtered: int = 0
    refusals: list[tuple[str, Refused]] = field(default_factory=list)
    last: bool = False
    broken: Refused | None = None
    """Why the rest of the file cannot be read."""

    def duplicates(self, added: int) -> int:
        return self.entries - self.filtered - len(self.refusals) - added


def storable(text: str) -> str:
    """PostgreSQL refuses NUL. A space in its place keeps every offset."""
    return text.replace("\0", " ")


def digest_of(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()[:32]


def take(loaded: Iterator[Loaded], collection: Collection, variety: str, characters: int, seconds: float) -> Batch:
    """The next entries, until either limit is reached. With `variety`, other Armenian texts are left out."""
    batch, deadline = Batch(), monotonic() + seconds
    try:
        for details, text in loaded:
            batch.entries += 1
            if isinstance(text, Refused):
                batch.refusals.append((details.name, text))
            elif variety and variety_of(text) not in ("", variety):
                batch.filtered += 1
            elif (digest := digest_of(text)) not in batch.sources:
                characters -= len(text)
                batch.sources[digest] = Source(
                    collection_id=collection.pk,
                    name=details.name,
                    title=details.title,
                    author=details.author,
                    year=details.year,
                    url=details.url,
                    digest=digest,
                    text=storable(text),
                )
            if characters <= 0 or batch.entries >= LARGEST_BATCH or monotonic() > deadline:
                return batch
    except Refused as refusal:
        batch.broken = refusal
    batch.last = True
    return batch


@transaction.atomic
def store(collection: Collection, batch: Batch) -> list[Source]:
    """Saves the sources that are new to the collection, and returns them for indexing."""
    # On PostgreSQL the lock makes two imports look for duplicates in turn.
    Collection.objects.live().select_for_update(no_key=True).get(pk=collection.pk)
    known: Iterable[str] = collection.sources.filter(digest__in=batch.sources).values_list("digest", flat=True)
    fresh = batch.sources.keys() - set(known)
    return Source.objects.bulk_create((s for digest, s in batch.sources.items() if digest in fresh), batch_size=500)
