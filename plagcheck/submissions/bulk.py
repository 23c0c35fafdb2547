"""A class's works in one ZIP, as Moodle or Canvas exports them or as someone packed them by hand."""

import hashlib
import mimetypes
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZipFile, ZipInfo

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from detectors.errors import Refused
from plagcheck.courses.models import Assignment
from plagcheck.courses.services import ensure_active, ensure_teaches
from plagcheck.errors import Rejected
from plagcheck.submissions import attempts, problems
from plagcheck.submissions.exports import Bundle, ClassList, Packed, bundles
from plagcheck.submissions.models import Submission
from plagcheck.submissions.services import submit
from plagcheck.users.models import User

MAX_FILES = 5000


@dataclass
class BulkResult:
    works: list[Submission] = field(default_factory=list)
    repeated: int = 0
    """Files that the assignment already had."""
    unmatched: list[str] = field(default_factory=list)
    """Names that belong to no single student of the course. Their works are added all the same."""
    skipped: list[tuple[str, str]] = field(default_factory=list)


def submit_archive(actor: User, assignment: Assignment, upload: "File[Any]") -> BulkResult:
    """Sending the same archive again adds only what is new, so an interrupted upload can simply be repeated."""
    ensure_teaches(actor, assignment.course)
    ensure_active(assignment.course)
    result = BulkResult()
    archive, members = _open(upload)
    with archive:
        for bundle in bundles(members, ClassList(assignment.course.students.all()), assignment.max_authors):
            _submit_bundle(actor, assignment, archive, bundle, result)
    return result


def _path(member: ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _open(upload: "File[Any]") -> tuple[ZipFile, dict[ZipInfo, PurePosixPath]]:
    from plagcheck.sources.bulk.files import DAMAGE, is_junk, open_zip

    try:
        archive = open_zip(upload)
    except (*DAMAGE, NotImplementedError, ValueError, OSError) as error:
        raise Rejected(
            "corrupt_file", _("This is not a ZIP archive, or it is cut short. Download it again.")
        ) from error
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise Rejected("unsupported_format", _("This is one document, not an archive. Upload it as a single work."))
    paths = {member: _path(member) for member in archive.infolist()}
    members = {one: path for one, path in paths.items() if path.name and not one.is_dir()}
    members = {one: path for one, path in members.items() if not any(map(is_junk, path.parts))}
    if not members:
        raise Rejected("no_text", _("The archive holds no files."))
    unpacked_limit = 2 * settings.MAX_ARCHIVE_BYTES
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > unpacked_limit:
        message = _("An archive may hold %(files)d files and %(size)d MB when unpacked. Split it.")
        raise Rejected("too_large", message % {"files": MAX_FILES, "size": unpacked_limit >> 20})
    return archive, members


def _submit_bundle(actor: User, assignment: Assignment, archive: ZipFile, bundle: Bundle, result: BulkResult) -> None:
    from plagcheck.sources.bulk.files import read_member

    authors = bundle.students
    checksums = {}
    for packed in bundle.files:
        with _skipping(packed, result):
            if (mimetypes.guess_type(packed.file_name)[0] or "").startswith(("image/", "audio/", "video/")):
                raise Rejected("unsupported_format", _("Pictures, sound and video are not checked."))
            if packed.is_link:
                raise Rejected("unsupported_format", _("This is only a link. The page behind it is not checked."))
            checksums[packed] = hashlib.sha256(read_member(archive, packed.member)).hexdigest()
    if authors:
        _adopt(assignment, bundle, set(checksums.values()))
    if authors or bundle.name:
        earlier = attempts.works_by(assignment, authors, bundle.name)
    else:
        earlier = assignment.submissions.filter(title=bundle.files[0].file_name, sha256__in=checksums.values())
    held = _same_attempt(list(earlier), set(checksums.values()))
    present = {work.sha256 for work in held}
    added: list[Submission] = []
    for packed, checksum in checksums.items():
        if checksum in present:
            result.repeated += 1
            continue
        with _skipping(packed, result):
            work, _created = submit(
                actor,
                ContentFile(read_member(archive, packed.member), name=packed.file_name),
                assignment=assignment,
                authors=authors,
                author_name=bundle.name,
                title=packed.file_name,
                beside=next(iter(held + added), None),
            )
            if packed.late:
                work.late = True
                work.save(update_fields=["late"])
            added.append(work)
    result.works += added
    if added and not authors:
        result.unmatched.append(bundle.name or bundle.files[0].file_name)


@transaction.atomic
def _adopt(assignment: Assignment, bundle: Bundle, checksums: set[str]) -> None:
    """Gives a student the works that came before they were enrolled, which would otherwise match their own."""
    paths = [str(_path(packed.member)) for packed in bundle.files]
    theirs = Q(assignment=assignment, author_name="", title__in=paths, sha256__in=checksums)
    if bundle.name:
        theirs |= Q(assignment__course=assignment.course, author_name=bundle.name)
    for work in Submission.objects.filter(theirs, authors=None).select_related("assignment"):
        work.authors.add(*bundle.students)
        work.author_name = ""
        work.save(update_fields=["author_name"])
        attempts.refresh_current(work.assignment or assignment, bundle.students)


def _same_attempt(earlier: list[Submission], checksums: set[str]) -> list[Submission]:
    """The files of an attempt that these files repeat or complete. If they revise it, they are a new attempt."""
    by_attempt = defaultdict(list)
    for work in earlier:
        by_attempt[work.attempt].append(work)
    for attempt, works in by_attempt.items():
        held = {work.sha256 for work in works}
        if checksums <= held or (held < checksums and attempt == max(by_attempt)):
            return works
    return []


@contextmanager
def _skipping(packed: Packed, result: BulkResult) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        result.skipped.append((packed.member.filename, problems.refusal(refusal.code, refusal.message)))
    except Rejected as refusal:
        result.skipped.append((packed.member.filename, refusal.message))
