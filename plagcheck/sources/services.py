"""What can be done with collections, and what the rest of the site uses of this app.

Functions that take an actor check the actor's rights, and raise `Rejected` with a reason.
"""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.sources import deleting, importing, tasks
from plagcheck.sources.bulk.entries import Details
from plagcheck.sources.index import index_problem, rebuild_index
from plagcheck.sources.library import forget_work, keep_work, library_for
from plagcheck.sources.models import Collection, Import, Source
from plagcheck.submissions import files
from plagcheck.users.models import User

__all__ = ["forget_work", "index_problem", "keep_work", "library_for", "rebuild_index"]


def collections_for(user: User) -> QuerySet[Collection]:
    return Collection.objects.usable_by(user)


def sources_for(user: User) -> QuerySet[Source]:
    """Students' works are not among them: they are read only through their reports."""
    return Source.objects.filter(collection__in=collections_for(user)).select_related("collection")


def can_edit(user: User, collection: Collection) -> bool:
    return Collection.objects.editable_by(user).filter(pk=collection.pk).exists()


def collection_named(user: User | None, name: str) -> Collection | None:
    """The user's own first, then the site's, then a colleague's if only one has that name."""
    named = (collections_for(user) if user else Collection.objects.live()).filter(name=name.strip())
    found = list(named.order_by(F("owner").asc(nulls_first=True)))
    preferred = [each for each in found if user and each.owner_id == user.pk] + [e for e in found if not e.owner_id]
    return preferred[0] if preferred else found[0] if len(found) == 1 else None


def site_collection(name: str) -> Collection:
    collection, created = Collection.objects.live().get_or_create(owner=None, name=name, defaults={"shared": True})
    if created:
        record(None, "collection.created", collection, name=name)
    return collection


def save_collection(actor: User, collection: Collection) -> Collection:
    if collection.pk:
        _ensure_editor(actor, collection)
    elif not actor.can_teach:
        raise Rejected("forbidden", _("Only instructors can make collections."))
    else:
        collection.owner = None if actor.is_admin else actor
    action = "collection.changed" if collection.pk else "collection.created"
    try:
        with transaction.atomic():
            collection.save()
            record(actor, action, collection, name=collection.name)
    except IntegrityError:
        raise Rejected("name_taken", _("You already have a collection of this name.")) from None
    return collection


@transaction.atomic
def delete_collection(actor: User, collection: Collection) -> None:
    """It is gone at once for everyone; the worker finishes emptying a large one."""
    _ensure_editor(actor, collection)
    record(actor, "collection.deleted", collection, name=collection.name)
    Collection.objects.filter(pk=collection.pk).update(deleted=True)
    collection.assignments.clear()
    for job in collection.imports.exclude(file=""):
        importing.discard_file(job)
    deleting.empty_some(collection)
    tasks.recover()


@transaction.atomic
def delete_source(actor: User, source: Source) -> None:
    _ensure_editor(actor, source.collection)
    record(actor, "source.deleted", source, name=source.name)
    deleting.remove(Source.objects.filter(pk=source.pk))


@transaction.atomic
def describe_source(actor: User, source: Source) -> None:
    """Saves a change to the title, author, year or URL."""
    _ensure_editor(actor, source.collection)
    source.save(update_fields=["title", "author", "year", "url", "label"])
    record(actor, "source.changed", source)


def upload(actor: User, collection: Collection, uploads: Sequence["File[Any]"], variety: str = "") -> list[Import]:
    """Stores documents, archives or dumps, and queues their import."""
    _ensure_editor(actor, collection)
    if any(each.size > settings.MAX_ARCHIVE_BYTES for each in uploads):
        message = _("A file is larger than %(size)d MB. Split it, or ask an administrator to load it on the server.")
        raise Rejected("too_large", message % {"size": settings.MAX_ARCHIVE_BYTES // 2**20})
    jobs: list[Import] = []
    try:
        for each in uploads:
            jobs.append(importing.stored_upload(collection, each, Details.of(each.name).name, variety))
        with transaction.atomic():
            for job in jobs:
                files.claim(job.file.name or "")
            Import.objects.bulk_create(jobs)
            record(actor, "collection.uploaded", collection, files=len(jobs))
            tasks.wake()
    except Exception as error:
        for job in jobs:
            job.file.delete(save=False)
        if isinstance(error, OSError):
            message = _("The server could not store the files. Its disk may be full: try again soon.")
            raise Rejected("storage_unavailable", message) from error
        raise
    return jobs


@transaction.atomic
def remove_import(actor: User, job: Import) -> None:
    """Stops it if it is running. The sources that it has added stay."""
    _ensure_editor(actor, job.collection)
    importing.discard_file(job)
    job.delete()


def _ensure_editor(actor: User, collection: Collection | None) -> None:
    if collection is None or not can_edit(actor, collection):
        raise Rejected("forbidden", _("Only the collection's owner or an administrator can change it."))
