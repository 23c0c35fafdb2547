"""A site in one ZIP file: its database, uploads, secret key and calibration. The index is rebuilt, not saved."""

import json
import os
import shutil
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django_q.models import OrmQ

from plagcheck.errors import Rejected
from plagcheck.operations import snapshots
from plagcheck.sources.models import Chore, Collection, Import
from plagcheck.submissions import queue
from plagcheck.submissions.models import Status, Submission, WorkerHeartbeat
from plagcheck.users.models import User

FORMAT = 1
MANIFEST, DATABASE, FILES = "manifest.json", "database", "files/"


@dataclass(frozen=True, slots=True)
class Written:
    files: int
    missing: list[str]
    """Uploads that the database names but the storage lacks."""


def back_up(target: Path) -> Written:
    """Safe while the site runs. `target` appears whole or not at all, readable by its owner alone."""
    if target.exists():
        raise Rejected("exists", f"{target} exists already. Choose another name, or remove it first.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".plagcheck-backup-") as folder:
        database, draft = Path(folder, DATABASE), Path(folder, "draft")
        # An upload is stored before its row, so those named before or after the snapshot include all that it names.
        names = stored_names()
        snapshots.dump(database)
        names |= stored_names()
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, json.dumps(_manifest(), indent=1))
            archive.write(database, DATABASE)
            for name, path in _own_files().items():
                if path.exists():
                    archive.write(path, name)
            absent = {name for name in sorted(names) if not _add_upload(archive, name)}
        draft.chmod(0o600)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    return Written(len(names - absent), sorted(absent & stored_names()))


def restore(source: Path) -> None:
    """Into a site that holds nothing yet. The database comes last, so an interrupted restore can be run again."""
    try:
        with zipfile.ZipFile(source) as archive:
            _ensure_usable(json.loads(archive.read(MANIFEST)))
            _ensure_empty()
            if broken := archive.testzip():
                raise zipfile.BadZipFile(f"{broken} does not match its checksum")
            _unpack(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError) as error:
        raise Rejected("damaged", f"{source} is not a whole plagcheck backup: {error}") from error
    call_command("migrate", interactive=False, verbosity=0)
    # The processes that held these are those of the old site. Sweepers queue again whatever is left to do.
    Submission.objects.filter(status=Status.RUNNING).update(status=Status.QUEUED, tries=0, **queue.IDLE)
    for model in (WorkerHeartbeat, Chore, OrmQ):
        model.objects.all().delete()


def stored_names() -> set[str]:
    return {
        *Submission.objects.exclude(file="").values_list("file", flat=True),
        *Import.objects.exclude(file="").values_list("file", flat=True),
    }


def _own_files() -> dict[str, Path]:
    return {"secret_key": settings.PLAGCHECK_HOME / "secret_key", "calibration.json": settings.PLAGCHECK_CALIBRATION}


def _manifest() -> dict[str, Any]:
    return {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "engine": connection.vendor,
        "migrations": sorted(MigrationLoader(connection).applied_migrations),
    }


def _add_upload(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        upload = default_storage.open(name)
    except FileNotFoundError:
        return False
    with upload, archive.open(FILES + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(upload, member)
    return True


def _ensure_usable(manifest: dict[str, Any]) -> None:
    loader = MigrationLoader(None)
    known = {*loader.disk_migrations, *(old for each in loader.disk_migrations.values() for old in each.replaces)}
    ours = {(app, name) for app, name in manifest["migrations"] if app in loader.migrated_apps}
    if manifest["format"] > FORMAT or ours - known:
        raise Rejected("newer", "The backup was made by a later release of plagcheck. Upgrade first, then restore it.")
    if manifest["engine"] != connection.vendor:
        message = f"The backup is of a {manifest['engine']} database, and this site is set to {connection.vendor}."
        raise Rejected("other_engine", f"{message} Set or unset DATABASE_URL to match.")


def _ensure_empty() -> None:
    tables = connection.introspection.table_names()
    if tables and connection.vendor != "sqlite":
        raise Rejected("not_empty", "The database has tables already. Point DATABASE_URL to a new, empty one.")
    if any(model._meta.db_table in tables and model.objects.exists() for model in (User, Submission, Collection)):
        message = f"{settings.PLAGCHECK_HOME} holds a site already, and a restore never overwrites one."
        raise Rejected(
            "not_empty", f"{message} Stop it and move that folder aside, or set PLAGCHECK_HOME to a new one."
        )
    if WorkerHeartbeat._meta.db_table in tables and queue.live_workers().exists():
        raise Rejected("running", "This site is running. Stop it, then restore.")


def _unpack(archive: zipfile.ZipFile) -> None:
    members = archive.namelist()
    for member in members:
        if member.startswith(FILES):
            name = member.removeprefix(FILES)
            default_storage.delete(name)  # Left by an interrupted restore; saving would pick another name.
            with archive.open(member) as content:
                default_storage.save(name, File(content))
    with tempfile.TemporaryDirectory(dir=settings.PLAGCHECK_HOME, prefix=".restore-") as folder:
        for name, path in _own_files().items():
            if name in members:
                unpacked = Path(archive.extract(name, folder))
                unpacked.chmod(0o600)
                shutil.move(unpacked, path)
        snapshots.load(Path(archive.extract(DATABASE, folder)))
