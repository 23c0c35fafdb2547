"""Storing and deleting files so that no crash leaves one behind, out of reach of erasure and retention.

A file is on the list of `LooseFile` whenever no other row names it. The sweeper deletes only what is listed, and never
a file that it merely does not know: beside a new or wrong database, that would be every work.
"""

import uuid
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from plagcheck.submissions.models import LooseFile

TIME_TO_CLAIM = timedelta(hours=1)
BATCH = 50


def store(folder: str, content: "File[Any]") -> str:
    """Saves the file under a generated name. Call it outside a transaction, and then `claim` the file."""
    token = uuid.uuid4().hex
    name = f"{folder}/{token[:2]}/{token}"
    LooseFile.objects.create(name=name, delete_at=timezone.now() + TIME_TO_CLAIM)
    return default_storage.save(name, content)


def claim(name: str) -> None:
    """Call it in the transaction that saves the file's row."""
    if not LooseFile.objects.filter(name=name, delete_at__gt=timezone.now()).delete()[0]:
        raise FileNotFoundError(f"{name} took so long to store that it may have been swept away")


def discard(name: str) -> None:
    """Call it in the transaction that deletes the file's row. The file goes once that is committed."""
    if name:
        LooseFile.objects.update_or_create(name=name, defaults={"delete_at": timezone.now()})
        transaction.on_commit(partial(_delete, name), robust=True)


def sweep() -> None:
    due = LooseFile.objects.filter(delete_at__lte=timezone.now())
    for name in list(due.values_list("name", flat=True)[:BATCH]):
        with transaction.atomic():
            if due.select_for_update().filter(name=name).first():  # Waits for a claim that is being committed.
                _delete(name)


def _delete(name: str) -> None:
    default_storage.delete(name)
    LooseFile.objects.filter(name=name).delete()
