"""An assignment's works at a glance. Only summary columns are read, never a report's content."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import OuterRef, Prefetch, Subquery
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from plagcheck import policy
from plagcheck.courses.models import Assignment
from plagcheck.errors import Rejected
from plagcheck.forms import caseless
from plagcheck.reports.models import Comment, Decision, Overlap, Report
from plagcheck.reports.pdf import report_pdf
from plagcheck.reports.presentation import file_safe
from plagcheck.reports.spreadsheets import csv_bytes
from plagcheck.submissions.models import Status, Submission
from plagcheck.users.models import User


@dataclass(slots=True)
class Row:
    work: Submission
    author: str
    title: str
    report: Report | None
    decision: str
    answers: int
    shares_text: bool

    def figure(self, column: str) -> Any:
        return getattr(self.report, column, None)


SORTS: dict[str, Callable[[Row], Any]] = {
    "author": lambda row: row.author.casefold(),
    "submitted": lambda row: row.work.created_at,
    "reuse": lambda row: row.figure("matched"),
    "generated": lambda row: (
        None if (mean := row.figure("generated_probability")) is None else (row.figure("generated_flagged"), mean)
    ),
    "grammar": lambda row: row.figure("corrections_per_1000"),
    "coherence": lambda row: row.figure("coherence_score"),
    "decision": lambda row: row.decision or None,
}
FILTERS: dict[str, tuple[Any, Callable[[Row], object]]] = {
    "matched": (_("10% matched or more"), lambda row: (row.figure("matched") or 0) >= 0.1),
    "shared": (_("Shares text with a classmate"), lambda row: row.shares_text),
    "generated": (_("Flagged for AI text"), lambda row: row.figure("generated_flagged")),
    "flags": (_("Disguised text or unread pages"), lambda row: row.figure("disguised") or row.figure("partly_unread")),
    "late": (_("Late"), lambda row: row.work.late),
    "answered": (_("With an answer from the author"), lambda row: row.answers),
    "undecided": (_("No decision yet"), lambda row: not row.decision),
    "unchecked": (_("Waiting or not checked"), lambda row: row.work.status != Status.DONE),
}


def class_rows(assignment: Assignment, user: User, *, query: str = "", show: str = "", sort: str = "") -> list[Row]:
    """The attempts that stand. Search and order go by what the viewer is shown, so neither undoes blind marking."""
    return select(_rows(assignment, user), query=query, show=show, sort=sort)


def select(rows: list[Row], *, query: str = "", show: str = "", sort: str = "") -> list[Row]:
    """`sort` is a key of SORTS, with "-" before it for descending order. Works without the figure come last."""
    words = caseless(query).split()
    if words:
        rows = [
            row
            for row in rows
            if all(word in caseless(f"{row.author} {row.title} {row.work.receipt}") for word in words)
        ]
    if show in FILTERS:
        rows = [row for row in rows if FILTERS[show][1](row)]
    rows = sorted(rows, key=SORTS["author"])
    key = SORTS.get(sort.removeprefix("-"), SORTS["author"])
    ranked = sorted((row for row in rows if key(row) is not None), key=key, reverse=sort.startswith("-"))
    return ranked + [row for row in rows if key(row) is None]


def class_csv(assignment: Assignment, rows: list[Row]) -> bytes:
    """Headings and codes are the same in every language, for the scripts that read them."""
    figures = (
        *("words", "reuse_status", "original", "matched", "cited", "self_cited"),
        *("generated_status", "generated_probability", "generated_flagged"),
        *("grammar_status", "corrections", "corrections_per_1000"),
        *("coherence_status", "coherence_score", "coherence_level", "disguised", "partly_unread"),
    )
    table: list[list[object]] = [
        ["id", "receipt", "author", "title", "submitted_at", "attempt", "late", "status", *figures, "decision"]
    ]
    for row in rows:
        work = row.work
        submitted = timezone.localtime(work.created_at, assignment.zone).isoformat(" ", "seconds")
        values = [round(value, 4) if isinstance(value, float) else value for value in map(row.figure, figures)]
        about = [work.pk, work.receipt, row.author, row.title, submitted, work.attempt, work.late, work.status]
        table.append([*about, *values, row.decision])
    return csv_bytes(table)


def pdf_archive(assignment: Assignment, user: User, rows: list[Row]) -> Iterator[bytes]:
    """A ZIP of the rows' reports and their table, sent as each PDF is drawn so that the connection never idles."""
    return _archive(assignment, user, rows, translation.get_language())


def _archive(assignment: Assignment, user: User, rows: list[Row], language: str | None) -> Iterator[bytes]:
    outflow = _Outflow()
    with zipfile.ZipFile(outflow, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("class.csv", class_csv(assignment, rows))
        for row in rows:
            yield outflow.drain()
            name = f"{file_safe(row.author) or 'work'}-{row.work.receipt}"
            try:
                with translation.override(language):
                    archive.writestr(f"{name}.pdf", report_pdf(row.work, user))
            except Rejected as refusal:
                # A work with no report is named, so that no one takes the archive for the whole class.
                archive.writestr(f"{name}.txt", refusal.message)
    yield outflow.drain()


class _Outflow(io.RawIOBase):
    """A file that cannot seek, which makes zipfile write each entry once, front to back."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, chunk: Any) -> int:
        self.chunks.append(bytes(chunk))
        return len(chunk)

    def drain(self) -> bytes:
        chunks, self.chunks = self.chunks, []
        return b"".join(chunks)


class Tie(NamedTuple):
    """`share` of the work `later` is in `attempt`, which is the work `earlier` or one that it replaced."""

    earlier: int
    later: int
    share: float
    unexplained_share: float
    attempt: int
    attempt_at: datetime


def ties_within(assignment: Assignment, works: Iterable[Submission]) -> list[Tie]:
    """Text shared with a replaced attempt counts for the one that replaced it, or resubmitting would hide a pair."""
    overlaps = Overlap.objects.filter(work__assignment=assignment, work__is_current=True, other__assignment=assignment)
    standing = {work.pk: work for work in works}
    by_author = {author.pk: pk for pk, work in standing.items() for author in work.authors.all()}
    by_name = {work.author_name: pk for pk, work in standing.items() if work.author_name}
    replaced = assignment.submissions.filter(is_current=False, pk__in=overlaps.values("other"))
    successors = {
        pk: by_author.get(author) or by_name.get(name)
        for pk, author, name in replaced.values_list("pk", "authors", "author_name")
    }
    ties = []
    columns = overlaps.values_list("work", "other", "share", "unexplained_share", "other__created_at")
    for later, other, share, unexplained, arrived in columns:
        earlier = successors.get(other) or other
        if earlier != later and earlier in standing and later in standing:
            ties.append(Tie(earlier, later, share, unexplained, other, arrived))
    return ties


def _rows(assignment: Assignment, user: User) -> list[Row]:
    if not policy.teaches(user, assignment.course):
        return []
    newest = Decision.objects.filter(submission=OuterRef("pk")).order_by("-pk").values("outcome")[:1]
    works = (
        assignment.submissions.filter(is_current=True)
        .select_related("report")
        .defer(
            "report__content", "file", "queued_at", "not_before", "lease", "lease_until", "started_at", "finished_at"
        )
        .defer("report__checked_at", "report__updated_at")
        .annotate(decision=Subquery(newest))
        .prefetch_related(Prefetch("authors", User.objects.only("name", "username", "email")))
    )
    answered = Comment.objects.filter(submission__assignment=assignment, is_answer=True)
    answers = Counter(answered.values_list("submission", flat=True))
    sharing = {work for tie in ties_within(assignment, works) for work in (tie.earlier, tie.later)}
    return [
        Row(
            work=work,
            author=policy.author_label(user, work),
            title=policy.title_label(user, work),
            report=getattr(work, "report", None),
            decision=work.decision or "",
            answers=answers[work.pk],
            shares_text=work.pk in sharing,
        )
        for work in works
    ]
