"""What a work is compared with, and keeping it for the works that follow."""

from collections.abc import Collection as Ids
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

from django.db import transaction
from django.db.models import F, Q, QuerySet

from detectors.spans import Span, union
from plagcheck.courses.models import Assignment
from plagcheck.reports.models import Overlap, Report
from plagcheck.reports.stored import holders, measured, opened
from plagcheck.sources import deleting, index, storing
from plagcheck.sources.models import Collection, Source
from plagcheck.submissions import queue
from plagcheck.submissions.models import Stage, Status, Submission

if TYPE_CHECKING:
    from detectors.reuse.library import Library

REPAIR_SECONDS = 10.0
"""How long a check mends the index itself before it leaves that to the background."""


class Searched(TypedDict):
    name: str
    kind: Literal["collection", "classmates", "other_works"]
    sources: int
    words: int


def keep_work(submission: Submission, text: str) -> None:
    """Makes the work a source for others, if its assignment keeps works. It is searchable on return."""
    text = storing.storable(text)
    digest = storing.digest_of(text)
    with transaction.atomic():
        # Read afresh and locked, so that a work is not kept just after the setting was turned off.
        keeping = Assignment.objects.select_for_update(no_key=True).filter(submissions=submission, keep_works=True)
        if (assignment := keeping.first()) is None:
            forget_work(submission)
            return
        before = Source.objects.filter(submission=submission).values_list("state", "digest").first()
        if before == (Source.State.INDEXED, digest):
            return
        # The name says nothing of the author, since reports show it to people who may not know who that is.
        fields = {"course_id": assignment.course_id, "name": f"work-{submission.pk}", "digest": digest, "text": text}
        source, _created = Source.objects.update_or_create(submission=submission, defaults=fields)
    index.index_sources([source])
    if before is None or before[0] == Source.State.NEW:
        _recheck_overtakers(submission)


def forget_work(submission: Submission) -> None:
    deleting.remove(Source.objects.filter(submission=submission))


def library_for(submission: Submission) -> tuple["Library | None", list[Searched]]:
    """None if there is nothing to search. Raises `Unavailable` while the index is incomplete."""
    assignment = submission.assignment
    collections = list((assignment or submission).collections.filter(deleted=False))
    if assignment is None:
        return library_of(collections, REPAIR_SECONDS)
    searched = _described(collections)
    reach = _works_in_reach(assignment)
    works = reach.sources if reach else Source.objects.none()
    same_authors = submission.by_same_authors()
    drafts = Q(submission__in=same_authors.filter(assignment=assignment)) | Q(submission=submission)
    # A later work must not change this one's shares, however often it is checked again.
    hidden = drafts | Q(submission__in=_later_than(submission))
    kept = index.size_of(works)
    counted = kept.sources + sum(entry["sources"] for entry in searched)
    everything = kept - index.size_of(works.filter(hidden))
    classmates = index.size_of(works.filter(submission__assignment=assignment).exclude(hidden))
    if assignment.compare_with != Assignment.CompareWith.NONE:
        if assignment.keep_works:
            searched.append(_entry("Works of this assignment", "classmates", classmates))
        searched.append(_entry("Other student works", "other_works", everything - classmates))
    if not any(entry["sources"] for entry in searched):
        return None, searched
    return _library(
        [*_parts(collections), *filter(None, [reach])],
        counted,
        REPAIR_SECONDS,
        hidden=works.filter(hidden),
        own=works.filter(submission__in=same_authors).exclude(submission__in=_later_than(submission)),
        template="\n\n".join((assignment.title, assignment.instructions, assignment.template_text)),
    ), searched


def library_of(
    collections: Sequence[Collection], patience: float | None = None
) -> tuple["Library | None", list[Searched]]:
    """For a text outside any assignment, which is compared with no student's work."""
    searched = _described(collections)
    if not (counted := sum(entry["sources"] for entry in searched)):
        return None, searched
    nothing = Source.objects.none()
    return _library(_parts(collections), counted, patience, hidden=nothing, own=nothing), searched


def _parts(collections: Sequence[Collection]) -> list[index.Part]:
    return [index.Part.of_collection(collection.pk) for collection in collections]


def _library(
    parts: Sequence[index.Part],
    counted: int,
    patience: float | None,
    hidden: QuerySet[Source],
    own: QuerySet[Source],
    template: str = "",
) -> "Library":
    from detectors.reuse import library  # Brings in the index, which most pages never need.

    def load(wanted: Ids[int]) -> dict[int, library.Source]:
        # `hidden` is asked again, since a later work may have been kept while this one was being searched.
        allowed = set(wanted) - set(hidden.filter(pk__in=wanted).values_list("pk", flat=True))
        rows = Source.objects.filter(pk__in=allowed).values_list("pk", "name", "text")
        taken = _taken_from(own_ids, by=allowed)
        return {pk: library.Source(name, _without(taken.get(pk, []), text), pk in own_ids) for pk, name, text in rows}

    own_ids = set(own.values_list("pk", flat=True))
    return library.Library(
        index=index.complete_index(parts, patience, counted),
        collections=[part.key for part in parts],
        load=load,
        ignored=frozenset(hidden.values_list("pk", flat=True)),
        template=template,
    )


def _taken_from(own: Ids[int], by: Ids[int]) -> dict[int, list[Span]]:
    """The passages of other students' works that were found in this author's earlier ones.

    The author had them first, and must not be matched with whoever copied a draft.
    """
    if not own:
        return {}
    takers = Overlap.objects.filter(source_id__in=own, work__source__in=by).values("work")
    return {
        report.kept_as: union(
            Span(match["start"], match["end"])
            for match in measured(opened(report), "reuse").get("matches", ())
            if any(holder["id"] in own for holder in holders(match))
        )
        for report in Report.objects.filter(pk__in=takers).annotate(kept_as=F("submission__source"))
    }


def _without(passages: Sequence[Span], text: str) -> str:
    """Spaces take their place, so that offsets hold."""
    pieces, at = [], 0
    for passage in passages:
        pieces += [text[at : passage.start], " " * len(text[passage.start : passage.end])]
        at = passage.end
    return "".join([*pieces, text[at:]])


def _works_in_reach(assignment: Assignment) -> index.Part | None:
    match assignment.compare_with:
        case Assignment.CompareWith.SITE:
            return index.Part.of_all_works()
        case Assignment.CompareWith.COURSE:
            return index.Part.of_course(assignment.course_id)
    return None


def _later_than(submission: Submission) -> QuerySet[Submission]:
    moment = submission.created_at
    return Submission.objects.filter(Q(created_at__gt=moment) | Q(created_at=moment, pk__gt=submission.pk))


def _recheck_overtakers(submission: Submission) -> None:
    """Later classmates' works that were searched before this one could be found.

    It ignores them, so unless they search again the pair would show in neither report.
    """
    overtakers = (
        _later_than(submission)
        .filter(
            assignment=submission.assignment_id,
            assignment__compare_with__in=(Assignment.CompareWith.SITE, Assignment.CompareWith.COURSE),
            status__in=(Status.RUNNING, Status.DONE),
            source__isnull=False,
        )
        .exclude(stage=Stage.READING)
    )  # Those have yet to search.
    if ids := list(overtakers.exclude(pk__in=submission.by_same_authors()).values_list("pk", flat=True)):
        queue.requeue(Submission.objects.filter(pk__in=ids))


def _described(collections: Sequence[Collection]) -> list[Searched]:
    sizes = index.sizes(collections)
    return [_entry(each.name, "collection", sizes.get(each.pk, index.Size())) for each in collections]


def _entry(name: str, kind: Literal["collection", "classmates", "other_works"], size: index.Size) -> Searched:
    return {"name": name, "kind": kind, "sources": size.sources, "words": size.words}
