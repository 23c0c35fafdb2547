"""The report as one viewer may see it. Pages, PDFs, downloads and the API all start here."""

import re
from pathlib import PurePath

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from detectors.grammar.explanations import explain
from plagcheck import policy
from plagcheck.courses.models import Detector
from plagcheck.reports.blinding import blinded
from plagcheck.reports.counted import counted
from plagcheck.reports.models import Certificate, Comment, Decision, FrozenVersion, Report
from plagcheck.reports.provenance import reuse_for
from plagcheck.reports.stored import DISGUISES, Json, measured, opened
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User

DOCUMENT_KEYS = ("version", "status", "language", "text", "words", "blocks", "page_starts", "checked_at")


def report_for(submission: Submission, user: User, version: int | None = None) -> Json | None:
    """The current report, or the frozen `version`. None if there is no such report or `user` may not see the work."""
    reviewer = policy.can_review(user, submission)
    if not reviewer and not policy.is_author(user, submission):
        return None
    visible = policy.visible_detectors(user, submission)
    released = visible >= set(Detector.values)
    row: Report | FrozenVersion | None
    if version is None:
        row = Report.objects.filter(pk=submission.pk).first()
    else:
        row = FrozenVersion.objects.filter(submission=submission, number=version).first() if released else None
    if row is None:
        return None
    stored, frozen_at = (counted(row), None) if isinstance(row, Report) else (opened(row), row.created_at)

    # Only what is named here is passed on, so that a new key in the stored report is hidden until someone decides.
    report = {key: stored[key] for key in DOCUMENT_KEYS if key in stored}
    report |= {"file": policy.file_label(user, submission), "revision": row.revision, "frozen_version": version}
    # Telling a student which disguises were noticed would give the matches away, and help them to try again.
    flags = stored.get("flags", ())
    report["flags"] = [flag for flag in flags if "reuse" in visible or flag["code"] not in DISGUISES]
    for detector in Detector.values:
        if detector in stored:
            report[detector] = stored[detector] if detector in visible else {"status": "withheld"}
    if "reuse" in visible and "searched" in stored:
        report["searched"] = stored["searched"] | {"web": False}
    if measured(report, "reuse"):
        report["reuse"] = reuse_for(report, submission, user, reviewer=reviewer, until=frozen_at)
    blind = policy.is_blind(user, submission)
    if blind:
        report = blinded(report, submission)
    if grammar := measured(report, "grammar"):
        language = get_language() or "en"
        corrections = [one | {"message": explain(one, language)} for one in grammar["corrections"]]
        report["grammar"] = grammar | {"corrections": corrections}
    return report | {
        "work": _work(submission, user) | {"blind": blind},
        "review": _review(submission, user, reviewer=reviewer, released=released, text_is_current=version is None),
    }


def download_name(submission: Submission, user: User, extension: str, what: str = "report") -> str:
    """Such as "essay-report.pdf". It has no name in it under blind marking, and is safe on any file system."""
    label = policy.file_label(user, submission)
    suffix = PurePath(label).suffix
    stem = label.removesuffix(suffix) if suffix.lower() in policy.KNOWN_SUFFIXES else label
    return f"{file_safe(stem) or 'work'}-{what}.{extension}"


def file_safe(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)[:60].strip("_-")


def _work(submission: Submission, user: User) -> Json:
    assignment = submission.assignment
    return {
        "id": submission.pk,
        "title": policy.title_label(user, submission),
        "author": policy.author_label(user, submission),
        "receipt": submission.receipt,
        "sha256": submission.sha256,
        "submitted_at": submission.created_at.isoformat(),
        "attempt": submission.attempt,
        "late": submission.late,
        "course": assignment.course.title if assignment else "",
        "assignment": assignment.title if assignment else "",
    }


def _review(submission: Submission, user: User, *, reviewer: bool, released: bool, text_is_current: bool) -> Json:
    comments = Comment.objects.filter(submission=submission).select_related("written_by")
    decisions = Decision.objects.filter(submission=submission).select_related("made_by", "version")
    certificates = Certificate.objects.filter(submission=submission).select_related("issued_by", "version")
    if not reviewer:
        comments = comments.filter(shared=True)
    if not released:
        decisions, certificates = decisions.none(), certificates.none()
    blind = policy.is_blind(user, submission)
    return {
        "can_review": reviewer,
        "comments": [
            {
                "id": comment.pk,
                "by": _("The author") if comment.is_answer and blind else _name(comment.written_by),
                "mine": comment.written_by_id == user.pk,
                "is_answer": comment.is_answer,
                "shared": comment.shared,
                # Offsets follow the current text, which a frozen version need not have.
                "start": comment.start if text_is_current else None,
                "end": comment.end if text_is_current else None,
                "text": comment.text,
                "created_at": comment.created_at.isoformat(),
            }
            for comment in comments
        ],
        "decisions": [
            {"outcome": decision.outcome, "note": decision.note, "by": _name(decision.made_by)} | _basis(decision)
            for decision in decisions.defer("version__content")
        ],
        "certificates": [
            {"by": _name(certificate.issued_by), "decision": certificate.decision_id} | _basis(certificate)
            for certificate in certificates.defer("version__content")
        ],
    }


def _basis(row: Decision | Certificate) -> Json:
    return {
        "id": row.pk,
        "frozen_version": row.version.number,
        "revision": row.version.revision,
        "created_at": row.created_at.isoformat(),
    }


def _name(person: User | None) -> str:
    return person.display_name if person else _("Deleted account")
