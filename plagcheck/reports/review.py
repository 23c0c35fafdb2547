"""What people do with a report. Each action checks the permission, makes the change and logs it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from detectors.spans import Span
from plagcheck import policy
from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.reports.counted import counted
from plagcheck.reports.models import (
    CachedPdf,
    Certificate,
    Comment,
    Decision,
    Exclusion,
    FrozenVersion,
    Outcome,
    Report,
)
from plagcheck.reports.services import recount_and_save, report_updated
from plagcheck.reports.stored import FORMAT, measured, opened, source_entries
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User

MAX_TEXT = 5000


@transaction.atomic
def exclude_source(user: User, submission: Submission, source_id: int, reason: str) -> Exclusion:
    """A passage that another source also holds stays matched, and is counted for that source."""
    report = _report_under_review(user, submission)
    if all(entry["id"] != source_id for entry in source_entries(opened(report))):
        raise Rejected("unknown_source", _("This report has no such source."))
    return _exclude(user, report, reason, source_id=source_id)


@transaction.atomic
def exclude_passage(user: User, submission: Submission, start: int, end: int, reason: str) -> Exclusion:
    report = _report_under_review(user, submission)
    span = _passage(report, start, end)
    matches = measured(opened(report), "reuse").get("matches", ())
    if not any(span.overlap(Span(match["start"], match["end"])) for match in matches):
        raise Rejected("no_match", _("This passage matches no source, so there is nothing to exclude."))
    return _exclude(user, report, reason, start=start, end=end)


@transaction.atomic
def undo_exclusion(user: User, submission: Submission, exclusion_id: int) -> None:
    report = _report_under_review(user, submission)
    exclusion = Exclusion.objects.filter(submission=submission, pk=exclusion_id)
    if not exclusion.exists():
        raise Rejected("unknown_exclusion", _("This report has no such exclusion."))
    if exclusion.filter(undone_at=None).update(undone_at=timezone.now()):
        _recount(user, report, "report.exclusion_undone", exclusion=exclusion_id)


@transaction.atomic
def add_comment(
    user: User,
    submission: Submission,
    text: str,
    *,
    start: int | None = None,
    end: int | None = None,
    shared: bool = False,
) -> Comment:
    """An author's comment is an answer. A reviewer's is hidden from the authors unless it is `shared`."""
    is_answer = policy.is_author(user, submission)
    report = _locked_report(submission) if is_answer else _report_under_review(user, submission)
    if start is not None or end is not None:
        _passage(report, start, end)
    comment = Comment.objects.create(
        submission=submission,
        written_by=user,
        is_answer=is_answer,
        shared=shared or is_answer,
        start=start,
        end=end,
        text=_text(text, missing=_("Write the comment first.")),
    )
    # The log must not be a way to learn who wrote a work that is marked blind, so answers are not in it.
    if not is_answer:
        record(user, "report.commented", submission, comment=comment.pk)
    return comment


@transaction.atomic
def delete_comment(user: User, submission: Submission, comment_id: int) -> None:
    """Only whoever wrote a comment may take it back."""
    comment = Comment.objects.filter(submission=submission, pk=comment_id, written_by=user).first()
    if comment is None:
        raise Rejected("unknown_comment", _("You have no such comment on this report."))
    if not comment.is_answer:
        record(user, "report.comment_deleted", submission, comment=comment_id)
    comment.delete()
    CachedPdf.objects.filter(submission=submission).delete()


@transaction.atomic
def decide(
    user: User, submission: Submission, outcome: str, note: str = "", *, revision: int | None = None
) -> Decision:
    """`revision` is that of the report which the reviewer read. If it has changed since, nothing is decided."""
    report = _report_under_review(user, submission)
    if outcome not in Outcome.values:
        raise Rejected("unknown_outcome", _("Choose one of the decisions."))
    decision = Decision.objects.create(
        submission=submission, version=_freeze(report, revision), outcome=outcome, note=_text(note), made_by=user
    )
    record(user, "report.decided", submission, outcome=outcome, version=decision.version.number)
    report_updated.send(Report, submission=submission)
    return decision


@transaction.atomic
def issue_certificate(user: User, submission: Submission, *, revision: int | None = None) -> Certificate:
    """It states the standing decision only if that rests on the same version. Asking twice gives the same one."""
    version = _freeze(_report_under_review(user, submission), revision)
    standing = Decision.objects.filter(submission=submission).last()
    certificate, created = Certificate.objects.get_or_create(
        submission=submission,
        version=version,
        decision=standing if standing and standing.version_id == version.pk else None,
        issued_by=user,
    )
    if created:
        record(user, "report.certified", submission, certificate=certificate.pk, version=version.number)
    return certificate


def _report_under_review(user: User, submission: Submission) -> Report:
    if not policy.can_review(user, submission):
        raise Rejected("not_reviewer", _("Only the course's instructors can do this."))
    return _locked_report(submission)


def _locked_report(submission: Submission) -> Report:
    report = Report.objects.select_for_update().filter(pk=submission.pk).first()
    if report is None:
        raise Rejected("no_report", _("This work has no report yet."))
    report.submission = submission
    return report


def _text(text: str, missing: str = "") -> str:
    text = text.replace("\0", "").replace("\r\n", "\n").strip()
    if missing and not text:
        raise Rejected("text_missing", missing)
    if len(text) > MAX_TEXT:
        raise Rejected("text_too_long", _("Shorten the text to %(limit)d characters.") % {"limit": MAX_TEXT})
    return text


def _passage(report: Report, start: int | None, end: int | None) -> Span:
    if start is None or end is None or not 0 <= start < end <= len(opened(report)["text"]):
        raise Rejected("unknown_passage", _("This passage is not in the work's text."))
    return Span(start, end)


def _exclude(user: User, report: Report, reason: str, **target: int) -> Exclusion:
    reason = _text(reason, missing=_("Give a reason for the exclusion."))
    exclusion, created = Exclusion.objects.get_or_create(
        submission=report.submission, undone_at=None, **target, defaults={"reason": reason, "made_by": user}
    )
    if created:
        # The reason stays with the work, and is erased with it. The log is for ever, and a reason may name a student.
        _recount(user, report, "report.excluded", exclusion=exclusion.pk, **target)
    return exclusion


def _recount(user: User, report: Report, action: str, **details: int) -> None:
    before = report.matched
    recount_and_save(report)
    record(user, action, report.submission, **details, matched_before=before, matched_after=report.matched)
    report_updated.send(Report, submission=report.submission)


def _freeze(report: Report, seen_revision: int | None) -> FrozenVersion:
    if seen_revision not in (None, report.revision):
        raise Rejected("report_changed", _("The report changed while you were reading it. Look at it again first."))
    newest = FrozenVersion.objects.filter(submission=report.pk).defer("content").last()
    if newest and newest.revision == report.revision:
        return newest
    return FrozenVersion.objects.create(
        submission=report.submission,
        number=newest.number + 1 if newest else 1,
        revision=report.revision,
        format=FORMAT,
        content=counted(report),
    )
