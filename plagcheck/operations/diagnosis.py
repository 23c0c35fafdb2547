"""Tries each thing that a check depends on, and says what to do about those that fail."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from django.conf import settings
from django.core import checks
from django.core.files.storage import default_storage
from django.db import connection

from detectors import documents
from detectors.errors import Unavailable
from plagcheck.operations import backups, health
from plagcheck.sources.services import index_problem
from plagcheck.submissions.management.commands.serve import needs_migration
from plagcheck.submissions.models import Submission

Level = Literal["ok", "warning", "error"]
Verdict = tuple[Level, str]
EXAMPLES = 5


class Result(NamedTuple):
    name: str
    level: Level
    message: str


def diagnose(thorough: bool = False, skip: tuple[str, ...] = ()) -> Iterator[Result]:
    """`thorough` also reads the whole database and every upload."""
    has_database = True
    for name, check in CHECKS.items():
        if name in skip or (name in _NEED_THE_DATABASE and not has_database):
            continue
        try:
            level, message = check(thorough)
        except Exception as error:  # Whatever went wrong is the finding.
            level, message = (
                "error",
                str(error) if isinstance(error, Unavailable) else f"{type(error).__name__}: {error}",
            )
        has_database = has_database and (name, level) != ("database", "error")
        yield Result(name, level, message)


def _settings(thorough: bool) -> Verdict:
    public = settings.SITE_URL.startswith("https:")
    found = [each for each in checks.run_checks(include_deployment_checks=public) if each.is_serious(checks.WARNING)]
    if found:
        return "error" if any(each.is_serious() for each in found) else "warning", " ".join(map(str, found))
    if settings.DEBUG:
        return "warning", "PLAGCHECK_DEBUG is on, which shows the site's insides to visitors."
    return "ok", settings.SITE_URL


def _disk(thorough: bool) -> Verdict:
    folders = [str(settings.PLAGCHECK_HOME), tempfile.gettempdir()]
    for folder in folders:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"trial")
    free = {folder: shutil.disk_usage(folder).free for folder in folders}
    summary = ", ".join(f"{size / 2**30:.1f} GB free in {folder}" for folder, size in free.items())
    if min(free.values()) < health.LOW_DISK_BYTES:
        return "warning", f"{summary}. {health.EXPLANATIONS['disk_low']}"
    return "ok", summary


def _database(thorough: bool) -> Verdict:
    if needs_migration():
        return "error", "It is not up to date. Run `plagcheck migrate`."
    if thorough and connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            (finding,) = cursor.execute("PRAGMA integrity_check(1)").fetchone()
        if finding != "ok":
            return "error", f"It is damaged ({finding}). Restore a backup."
    return "ok", f"{connection.display_name}, up to date"


def _uploads(thorough: bool) -> Verdict:
    names = backups.stored_names()
    bad = {name for name in names if not default_storage.exists(name)}
    if thorough:
        for name, expected in Submission.objects.exclude(sha256="").values_list("file", "sha256").iterator():
            if name not in bad and _checksum(name) != expected:
                bad.add(name)
    if bad := bad & backups.stored_names():  # Not those deleted meanwhile.
        examples = ", ".join(sorted(bad)[:EXAMPLES])
        return "error", f"{len(bad)} of {len(names)} are missing or altered ({examples}). Copy them from a backup."
    return "ok", f"{len(names):,} {'intact' if thorough else 'present'}"


def _checksum(name: str) -> str:
    digest = hashlib.sha256()
    with default_storage.open(name) as upload:
        for chunk in upload.chunks():
            digest.update(chunk)
    return digest.hexdigest()


def _index(thorough: bool) -> Verdict:
    if problem := index_problem():
        return "warning", f"{problem} `plagcheck reindex` rebuilds it now."
    return "ok", "holds every source"


def _queue(thorough: bool) -> Verdict:
    state = health.current()
    summary = f"workers: {state.workers}, waiting: {state.waiting}, being checked: {state.running}"
    if found := [str(health.EXPLANATIONS[code]) for code in state.problems if code != "disk_low"]:
        return "error" if state.obstacles else "warning", " ".join([f"{summary}.", *found, *state.obstacles])
    return "ok", summary


def _reading(thorough: bool) -> Verdict:
    from detectors.documents.readers.ocr import LANGUAGE_PACKS, installed_packs

    documents.read(b"<p>Ready.</p>")
    if absent := [pack for pack in LANGUAGE_PACKS.values() if pack not in installed_packs()]:
        packages = " ".join(f"tesseract-ocr-{pack}" for pack in absent)
        return "warning", f"Some scans cannot be read. Run `apt-get install {packages}`."
    return "ok", "files, and scans in six languages"


def _pdf(thorough: bool) -> Verdict:
    try:
        from weasyprint import HTML
    except OSError:
        return "error", "Pango is missing. Run `apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0`."
    HTML(string="Ready.").write_pdf()
    for language in ("ru", "hy") if shutil.which("fc-list") else ():
        if not subprocess.run(["fc-list", f":lang={language}"], capture_output=True, check=False).stdout:
            return "warning", "No font has Cyrillic and Armenian letters. Run `apt-get install fonts-dejavu-core`."
    return "ok", "reports can be drawn"


def _models(thorough: bool) -> Verdict:
    os.environ["HF_HUB_OFFLINE"] = "1"  # A diagnosis should not start gigabytes of downloads.
    from detectors import pipeline
    from detectors.language.samples import SAMPLES

    try:
        pipeline.warm_up()
    except Unavailable as error:
        return "error", f"They are not on this machine yet; `scripts/run` or the worker fetches them. {error}"
    sample = documents.from_text("\n\n".join([SAMPLES["en"]] * 4))
    report = pipeline.check(sample, pipeline.WRITING_DETECTORS, calibration=settings.PLAGCHECK_CALIBRATION)
    if failed := [name for name in pipeline.WRITING_DETECTORS if report[name]["status"] == "failed"]:
        return "error", f"These fail on a sample text, for the reason logged above: {', '.join(failed)}."
    return "ok", "loaded, and a sample text is checked"


CHECKS: dict[str, Callable[[bool], Verdict]] = {
    "settings": _settings,
    "disk": _disk,
    "database": _database,
    "uploads": _uploads,
    "index": _index,
    "queue": _queue,
    "reading": _reading,
    "pdf": _pdf,
    "models": _models,
}
_NEED_THE_DATABASE = ("uploads", "index", "queue")
