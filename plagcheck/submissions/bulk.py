"""A class's works in one ZIP, as Moodle or Canvas exports them or as someone packed them by hand."""

import hashlib
import mimetypes
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import permutations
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
from plagcheck.submissions import attempts
from plagcheck.submissions.models import Submission
from plagcheck.submissions.services import submit
from plagcheck.users.models import User

MAX_FILES = 5000
# Full Name_4711_assignsubmission_file_essay.docx, or the same up to "file" as a folder.
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_[a-z]+[_/]*(?P<file>.+)")
# surnamename_LATE_4711_815_essay.docx; a typed answer ends in _4711_text.html.
CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^\W_A-Z]*)_(?P<late>(?:LATE|late)_)?(?P<id>\d+)_(?:\d+_|(?=text\.html$))(?P<file>[^/]+)$"
)


@dataclass
class BulkResult:
    works: list[Submission] = field(default_factory=list)
    repeated: int = 0
    """Files that the assignment already had."""
    unmatched: list[str] = field(default_factory=list)
    """Names that belong to no single student of the course. Their works are added all the same."""
    skipped: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Packed:
    member: ZipInfo
    file_name: str
    late: bool = False


@dataclass
class Bundle:
    """The files of one author, which together are one attempt."""

    student: User | None
    name: str
    files: list[Packed]


def _squashed(name: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", name.casefold()) if char.isalnum())


class ClassList:
    """Finds a student by username, e-mail, or name in any order of its words."""

    def __init__(self, students: Iterable[User]) -> None:
        self._students: dict[str, set[User]] = defaultdict(set)
        for student in students:
            words = student.name.split()[:5]
            names = ["".join(order) for size in range(min(2, len(words)), 6) for order in permutations(words, size)]
            for name in (student.username, student.email, *names):
                self._students[_squashed(name)].add(student)

    def find(self, name: str) -> User | None:
        found = self._students.get(_squashed(name) or "?", set())
        return next(iter(found)) if len(found) == 1 else None


def submit_archive(actor: User, assignment: Assignment, upload: "File[Any]") -> BulkResult:
    """Sending the same archive again adds only what is new, so an interrupted upload can simply be repeated."""
    ensure_teaches(actor, assignment.course)
    ensure_active(assignment.course)
    result = BulkResult()
    archive, members = _open(upload)
    with archive:
        for bundle in _bundles(members, ClassList(assignment.course.students.all())):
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


def _bundles(members: dict[ZipInfo, PurePosixPath], students: ClassList) -> list[Bundle]:
    exported: dict[str, dict[str, list[Packed]]] = defaultdict(lambda: defaultdict(list))
    by_student: dict[User, list[Packed]] = defaultdict(list)
    bundles = []
    # A hand-made name such as "essay_2027_01_final.docx" looks like Canvas's, which names every file that way.
    layout = CANVAS if all(CANVAS.search(str(path)) for path in members.values()) else MOODLE
    for member, path in members.items():
        if found := layout.search(str(path)):
            packed = Packed(member, found["file"], late=bool(found.groupdict().get("late")))
            exported[found["name"]][found["id"]].append(packed)
        elif student := next(filter(None, map(students.find, (path.stem, *reversed(path.parent.parts)))), None):
            by_student[student].append(Packed(member, path.name))
        else:
            # Files with no known author stay apart: taken as one author's, they would never be compared.
            bundles.append(Bundle(None, "", [Packed(member, str(path))]))
    for name, by_id in exported.items():
        for lms_id, files in by_id.items():
            if len(by_id) > 1 or not name:  # Namesakes: the name does not say whose work is whose.
                bundles.append(Bundle(None, f"{name} ({lms_id})".strip(), files))
            else:
                # With groups, Moodle puts "Group name-" first.
                bundles.append(Bundle(students.find(name) or students.find(name.partition("-")[2]), name, files))
    return bundles + [Bundle(student, student.name, files) for student, files in by_student.items()]


def _submit_bundle(actor: User, assignment: Assignment, archive: ZipFile, bundle: Bundle, result: BulkResult) -> None:
    from plagcheck.sources.bulk.files import read_member

    authors = [bundle.student] if bundle.student else []
    checksums = {}
    for packed in bundle.files:
        with _skipping(packed, result):
            if (mimetypes.guess_type(packed.file_name)[0] or "").startswith(("image/", "audio/", "video/")):
                raise Rejected("unsupported_format", _("Pictures, sound and video are not checked."))
            checksums[packed] = hashlib.sha256(read_member(archive, packed.member)).hexdigest()
    if bundle.student:
        _adopt(assignment, bundle, bundle.student, set(checksums.values()))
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
def _adopt(assignment: Assignment, bundle: Bundle, student: User, checksums: set[str]) -> None:
    """Gives a student the works that came before they were enrolled, which would otherwise match their own."""
    paths = [str(_path(packed.member)) for packed in bundle.files]
    theirs = Q(assignment=assignment, author_name="", title__in=paths, sha256__in=checksums)
    if bundle.name:
        theirs |= Q(assignment__course=assignment.course, author_name=bundle.name)
    for work in Submission.objects.filter(theirs, authors=None).select_related("assignment"):
        work.authors.add(student)
        work.author_name = ""
        work.save(update_fields=["author_name"])
        attempts.refresh_current(work.assignment or assignment, [student])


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
    except (Refused, Rejected) as refusal:
        result.skipped.append((packed.member.filename, refusal.message))
