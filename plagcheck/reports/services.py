"""Storing reports, and keeping what is derived from them in step."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, cast

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from detectors.reuse.counting import recount
from detectors.reuse.findings import ReuseFindings
from detectors.spans import Span, union
from plagcheck.audit.services import record
from plagcheck.reports.counted import counted
from plagcheck.reports.models import CachedPdf, Comment, Exclusion, FrozenVersion, Mention, Overlap, Report
from plagcheck.reports.stored import DISGUISES, FORMAT, Json, holders, measured, opened, source_entries
from plagcheck.sources.models import Source
from plagcheck.submissions.models import Submission

report_updated = Signal()
"""Sent with `submission`, inside the transaction, when a finished report changes without a new check."""


@transaction.atomic
def store_report(submission: Submission, report_json: Mapping[str, Any]) -> Report:
    """Makes this the work's one current report. Exclusions, comments and frozen versions outlive a new check."""
    content = _storable(report_json)
    mentioned = {entry["id"] for entry in source_entries(content)}
    # A source may have been deleted, and its excerpts scrubbed, while this check ran.
    existing = _lock_sources(mentioned)
    _blank(content, mentioned - existing)
    Mention.objects.bulk_create(
        [Mention(submission=submission, source_id=source) for source in existing], ignore_conflicts=True
    )

    report = Report.objects.select_for_update().filter(pk=submission.pk).first()
    if report and opened(report)["text"] != content["text"]:
        _release_passages(submission)
    report = report or Report()
    report.submission, report.content, report.format, report.checked_at = submission, content, FORMAT, timezone.now()
    report.save()
    recount_and_save(report)
    return report


def recount_and_save(report: Report) -> None:
    """Call it in the transaction that changed the report's content or exclusions."""
    current = counted(report)
    columns = summary(current) | {"revision": report.revision + 1, "updated_at": timezone.now()}
    for column, value in columns.items():
        setattr(report, column, value)
    report.save(update_fields=columns)
    CachedPdf.objects.filter(submission=report.pk).delete()
    _replace_overlaps(report.submission, _overlaps(report.submission, current))


def summary(report: Json) -> dict[str, Any]:
    """The values of the summary columns."""
    detectors = ("reuse", "generated", "grammar", "coherence")
    reuse, generated, grammar, coherence = (measured(report, name) for name in detectors)
    flags = {flag["code"] for flag in report.get("flags", ())}
    return {
        "words": report.get("words", 0),
        "disguised": bool(flags & DISGUISES),
        "partly_unread": "unread_pages" in flags,
        **{f"{name}_status": report.get(name, {}).get("status", "") for name in detectors},
        **{name: reuse.get("shares", {}).get(name) for name in ("original", "matched", "cited", "self_cited")},
        "generated_probability": generated.get("probability"),
        "generated_flagged": generated.get("flagged"),
        "corrections": len(grammar["corrections"]) if grammar else None,
        "corrections_per_1000": grammar.get("per_1000_words"),
        "coherence_score": coherence.get("score"),
        "coherence_level": coherence.get("level") or "",
    }


def scrub_source(source_id: int) -> None:
    scrub_sources([source_id])


@transaction.atomic
def scrub_sources(source_ids: Iterable[int]) -> None:
    """Removes the sources' names and text from every report, frozen or not. Matches and shares stay as counted."""
    gone = set(source_ids)
    _lock_sources(gone)
    mentions = Mention.objects.filter(source_id__in=gone)
    for submission in Submission.objects.filter(pk__in=mentions.values("submission")).order_by("pk"):
        report = Report.objects.select_for_update().get(pk=submission.pk)
        report.updated_at = timezone.now()
        rows: list[Report | FrozenVersion] = [report, *FrozenVersion.objects.filter(submission=submission)]
        for row in rows:
            row.content, row.format = _blank(opened(row), gone), FORMAT
            row.save()
        CachedPdf.objects.filter(submission=submission).delete()
        report_updated.send(Report, submission=submission)
    mentions.delete()
    Overlap.objects.filter(source_id__in=gone).delete()


def forget_pdfs(**_signal: object) -> None:
    """A cached PDF may name any other work or person, so all go when one of those is deleted."""
    CachedPdf.objects.all().delete()


def _lock_sources(ids: Collection[int]) -> set[int]:
    """Makes storing a report and deleting its source take turns. Returns those that exist."""
    return set(Source.objects.select_for_update().filter(pk__in=ids).order_by("pk").values_list("pk", flat=True))


def _storable(value: Any) -> Any:
    """A copy without NUL, which PostgreSQL refuses. Its stand-in is one character too, so offsets hold."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd")
    if isinstance(value, Mapping):
        return {key: _storable(item) for key, item in value.items()}
    return [_storable(item) for item in value] if isinstance(value, list | tuple) else value


def _blank(content: Json, gone: Collection[int]) -> Json:
    for entry in source_entries(content):
        if entry["id"] in gone:
            entry.update({key: "" for key in ("name", "excerpt") if key in entry}, deleted=True)
    return content


def _release_passages(submission: Submission) -> None:
    """The file now reads differently, so old offsets would point at other words."""
    Comment.objects.filter(submission=submission).update(start=None, end=None)
    passages = Exclusion.objects.filter(submission=submission, source_id=None, undone_at=None)
    if count := passages.update(undone_at=timezone.now()):
        record(None, "report.exclusions_lapsed", submission, count=count)


def _overlaps(submission: Submission, report: Json) -> list[Overlap]:
    reuse = measured(report, "reuse")
    # Two students who quote the same book, or one who reuses their own work, are not a pair.
    matched = [match for match in reuse.get("matches", ()) if match["counted_as"] == "matched"]
    passages: dict[int, list[Span]] = defaultdict(list)
    for holder in (holder for match in matched for holder in holders(match)):
        if not holder["own"] and not holder.get("deleted"):
            passages[holder["id"]].append(Span(holder["start"], holder["end"]))
    work_of = dict(Source.objects.filter(pk__in=passages).values_list("pk", "submission"))
    documents = {source for source, work in work_of.items() if work is None}
    if len(documents) == len(work_of):
        return []

    def shares(matches: list[Json]) -> dict[int, float]:
        sources = recount(cast("ReuseFindings", reuse | {"matches": matches}), report["text"])["sources"]
        return {source["id"]: source["total_share"] for source in sources}

    whole = shares(matched)
    unexplained = shares([match for match in matched if all(one["id"] not in documents for one in holders(match))])
    return [
        Overlap(
            work=submission,
            other_id=other,
            source_id=source,
            share=whole.get(source, 0),
            unexplained_share=unexplained.get(source, 0),
            passages=[list(span) for span in union(passages[source])],
        )
        for source, other in work_of.items()
        if other is not None
    ]


def _replace_overlaps(submission: Submission, overlaps: list[Overlap]) -> None:
    before = dict(Overlap.objects.filter(work=submission).values_list("other", "passages"))
    after = {overlap.other_id: overlap.passages for overlap in overlaps}
    Overlap.objects.filter(work=submission).delete()
    Overlap.objects.bulk_create(overlaps)
    changed = [other for other in {*before, *after} if before.get(other) != after.get(other)]
    for earlier in Submission.objects.filter(pk__in=changed, report__isnull=False):
        report_updated.send(Report, submission=earlier)
