"""What can be done with works. Each function checks its actor's rights, and raises `Rejected` with a reason."""

import hashlib
import logging
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.db import OperationalError, transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from detectors.documents.limits import MAX_BYTES
from plagcheck import policy
from plagcheck.audit.services import record
from plagcheck.courses.models import Assignment
from plagcheck.errors import Rejected
from plagcheck.submissions import attempts, files, queue
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User

if TYPE_CHECKING:
    from plagcheck.sources.models import Collection

logger = logging.getLogger(__name__)


def pasted(text: str) -> "ContentFile[bytes]":
    """Typed or pasted text as a file to submit."""
    return ContentFile(text.replace("\r\n", "\n").encode(errors="replace"), name="pasted-text.txt")


def submit(
    actor: User,
    upload: "File[Any]",
    *,
    assignment: Assignment | None = None,
    collections: Sequence["Collection"] = (),
    authors: Sequence[User] | None = None,
    author_name: str = "",
    title: str = "",
    external_id: str = "",
    beside: Submission | None = None,
) -> tuple[Submission, bool]:
    """Stores a work and queues its check. Returns it, and False if `external_id` names one sent before.

    A student is always an author, and `authors` adds co-authors (None keeps those of their last attempt). Staff
    upload for `authors`, or for `author_name` where there is no account, free of the deadline and the attempts.
    `beside` is another file of the same attempt.
    """
    _ensure_size(upload)
    name = _clean((upload.name or "").replace("\\", "/").rpartition("/")[2]) or "work"
    work = Submission(
        assignment=assignment,
        uploaded_by=actor,
        file_name=name,
        title=_clean(title) or name,
        author_name=_clean(author_name)[:200],
        external_id=external_id,
        size=upload.size,
        sha256=_checksum(upload),
    )
    if repeated := _sent_before(work):
        return repeated, False
    _ensure_rate(actor)
    _admit(actor, work, collections, authors)  # Before the file is copied, and again under the lock.
    try:
        try:
            work.file = stored = files.store("works", upload)
            with transaction.atomic():
                _lock(actor, assignment)
                if repeated := _sent_before(work):
                    files.discard(stored)
                    return repeated, False
                files.claim(stored)
                _accept(actor, work, collections, _admit(actor, work, collections, authors), beside)
        except Exception:
            work.file.delete(save=False)
            raise
    except (OSError, OperationalError) as error:
        logger.exception("An upload could not be stored")
        raise not_stored() from error
    return work, True


def _clean(name: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in unicodedata.normalize("NFC", name))
    return Truncator(" ".join(printable.split())).chars(255)[:255]


def _checksum(upload: "File[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def too_large() -> Rejected:
    message = _("The file is larger than %(size)d MB. Compress its pictures or split it, then upload it again.")
    return Rejected("too_large", message % {"size": MAX_BYTES // 2**20})


def not_stored() -> Rejected:
    message = _("The server could not store the file, so it is not handed in. Its disk may be full: try again soon.")
    return Rejected("storage_unavailable", message)


def _ensure_size(upload: "File[Any]") -> None:
    if not upload.size:
        raise Rejected("no_text", _("The file is empty. Save your work again and upload the new file."))
    if upload.size > MAX_BYTES:
        raise too_large()


def _ensure_rate(actor: User) -> None:
    limit = settings.UPLOADS_PER_HOUR["staff" if actor.can_teach else "student"]
    if actor.uploads.filter(created_at__gt=timezone.now() - timedelta(hours=1)).count() >= limit:
        message = _("The limit on uploads in one hour is %(limit)d. Try again later.")
        raise Rejected("rate_limited", message % {"limit": limit})


def _sent_before(work: Submission) -> Submission | None:
    if not work.external_id:
        return None
    earlier = Submission.objects.filter(uploaded_by=work.uploaded_by, external_id=work.external_id).first()
    if earlier and (earlier.sha256, earlier.assignment_id) != (work.sha256, work.assignment_id):
        raise Rejected("external_id_conflict", _("This external id already names a different work."))
    return earlier


def _lock(actor: User, assignment: Assignment | None) -> None:
    """On PostgreSQL, makes simultaneous uploads count their attempts in turn. SQLite has one writer anyway."""
    rows = Assignment.objects.filter(pk=assignment.pk) if assignment else User.objects.filter(pk=actor.pk)
    list(rows.select_for_update(no_key=True).values_list("pk"))


def _admit(
    actor: User, work: Submission, collections: Sequence["Collection"], authors: Sequence[User] | None
) -> list[User]:
    """The work's authors, if the rules allow this upload."""
    assignment = work.assignment
    group = list(dict.fromkeys(authors or ()))
    if assignment is None:
        if not actor.can_teach:
            raise Rejected("assignment_required", _("Choose the assignment that this work is for."))
        if group:
            raise Rejected("assignment_required", _("Only a work in an assignment can have students as authors."))
        return []
    if collections:
        raise Rejected("invalid", _("A work in an assignment is compared with the assignment's collections."))
    if policy.teaches(actor, assignment.course):
        if assignment.course.archived:
            raise Rejected("course_archived", _("This course is archived and takes no more work."))
        attempts.ensure_group(assignment, group)
    else:
        work.author_name = ""
        others = attempts.group_of(assignment, actor) if authors is None else [one for one in group if one != actor]
        group = [actor, *others]
        attempts.ensure_group(assignment, group)
        if others and not set(others) <= set(attempts.possible_coauthors(assignment, actor)):
            raise Rejected("author_has_work", _("A co-author has already handed in a work without you."))
        attempts.ensure_open(assignment, group)
        work.late = assignment.is_late(work.created_at)
    if group:
        work.author_name = ""
    return group


def _accept(
    actor: User, work: Submission, collections: Sequence["Collection"], group: list[User], beside: Submission | None
) -> None:
    if beside:
        work.attempt = beside.attempt
    elif work.assignment:
        earlier = attempts.works_by(work.assignment, group, work.author_name)
        work.attempt = (earlier.aggregate(last=Max("attempt"))["last"] or 0) + 1
    if work.assignment and (newest := work.assignment.submissions.aggregate(at=Max("created_at"))["at"]):
        # Simultaneous uploads get the lock in any order. A work must not count as earlier than one already checked.
        work.created_at = max(work.created_at, newest + timedelta(microseconds=1))
    work.turn = work.created_at
    work.save()
    work.authors.add(*group)
    work.collections.add(*collections)
    if work.assignment and work.attempt > 1:
        attempts.refresh_current(work.assignment, group, work.author_name)
    record(actor, "work.submitted", work)
    queue.wake_worker()


def _ensure_reviewer(actor: User, submission: Submission) -> None:
    if not policy.can_review(actor, submission):
        raise Rejected("forbidden", _("Only the course's instructors can do this."))


@transaction.atomic
def recheck(actor: User, submission: Submission) -> None:
    """Checks the work again with today's settings and sources. Its report stays until the new one is ready."""
    _ensure_reviewer(actor, submission)
    queue.requeue(Submission.objects.filter(pk=submission.pk))
    record(actor, "work.rechecked", submission)
    submission.refresh_from_db()


@transaction.atomic
def recheck_assignment(actor: User, assignment: Assignment) -> int:
    """Checks every current work again, and returns their number."""
    if not policy.teaches(actor, assignment.course):
        raise Rejected("forbidden", _("Only the course's instructors can do this."))
    count = queue.requeue(assignment.submissions.filter(is_current=True))
    record(actor, "assignment.rechecked", assignment, works=count)
    return count


def delete(actor: User, submission: Submission) -> None:
    _ensure_reviewer(actor, submission)
    purge(actor, [submission])


def purge(actor: User | None, works: "Iterable[Submission] | QuerySet[Submission]") -> None:
    """Removes works from files, indexes and other reports' excerpts. The caller has checked the right to."""
    from plagcheck.sources.services import forget_work

    for work in list(works):
        with transaction.atomic():
            authors = list(work.authors.all())
            forget_work(work)
            record(actor, "work.deleted", work, receipt=work.receipt)
            Submission.objects.filter(pk=work.pk).delete()
            if work.assignment:
                attempts.refresh_current(work.assignment, authors, work.author_name)
            files.discard(work.file.name or "")
