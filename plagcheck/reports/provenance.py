"""What a viewer may know of each source of a report, and of the later works that share its text."""

import re
from collections.abc import Iterable
from datetime import datetime

from django.utils.translation import gettext as _

from plagcheck import policy
from plagcheck.reports.blinding import names_of, without
from plagcheck.reports.models import Overlap
from plagcheck.reports.stored import Json, holders, source_entries
from plagcheck.sources.models import Collection, Source
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User

UNKNOWN: Json = {
    "title": "",
    "author": "",
    "year": None,
    "url": "",
    "collection": "",
    "page_url": "",
    "submission": None,
    "submitted_at": None,
    "same_assignment": None,
    "excerpt_shown": False,
}


def reuse_for(report: Json, submission: Submission, user: User, *, reviewer: bool, until: datetime | None) -> Json:
    """The `reuse` part. Stored names are never passed on: each is looked up anew, and a missing source has none."""
    reuse = report["reuse"]
    overlaps = Overlap.objects.filter(other=submission).order_by("work__created_at", "work")
    if until:
        overlaps = overlaps.filter(work__created_at__lte=until)
    entries = list(source_entries(report))
    live = {entry["id"] for entry in entries if not entry.get("deleted")}
    rows = Source.objects.filter(pk__in=live).exclude(collection__deleted=True).select_related("collection")
    sources = {source.pk: source for source in rows.defer("text")}
    kept = [source.submission_id for source in sources.values() if source.submission_id]
    works = _OtherWorks(submission, user, reviewer, [*kept, *(overlap.work_id for overlap in overlaps)])
    own = {entry["id"] for entry in entries if entry.get("own")}
    usable = set(Collection.objects.usable_by(user).values_list("pk", flat=True))

    details: dict[int, Json] = {}
    for source_id in dict.fromkeys(entry["id"] for entry in entries):
        source = sources.get(source_id)
        if source is None:
            described = {"origin": "deleted", "name": _("Deleted source")}
        elif source.submission_id:
            described = works.describe(source.submission_id, own=source_id in own)
        else:
            described = _describe_document(source, linked=source.collection_id in usable)
        details[source_id] = UNKNOWN | described | {"id": source_id, "number": len(details) + 1}

    def passage(holder: Json) -> Json:
        known = details[holder["id"]]
        shown = known["excerpt_shown"]
        place = {key: holder[key] if shown else None for key in ("start", "end", "excerpt")}
        if shown and (work := sources[holder["id"]].submission_id):
            place["excerpt"] = works.excerpt(work, holder["excerpt"], named=known["submission"] is not None)
        return {key: holder[key] for key in ("id", "language", "own", "kind") if key in holder} | place | _naming(known)

    def exclusion(stored: Json) -> Json:
        source = stored["source"] and {"id": stored["source"]["id"], **_naming(details[stored["source"]["id"]])}
        # A reason is a note between reviewers, and may well name a classmate.
        private = {"reason": stored["reason"], "by": names.get(stored["by"], "")} if reviewer else {}
        return stored | {"source": source, "reason": None, "by": None} | private

    reviewers = User.objects.filter(pk__in={stored["by"] for stored in reuse["exclusions"]} - {None})
    names = {person.pk: person.display_name for person in reviewers}
    matches = [(match, [passage(holder) for holder in holders(match)]) for match in reuse["matches"]]
    return dict(reuse) | {
        "matches": [match | {"source": first, "also_in": others} for match, (first, *others) in matches],
        "sources": [source | details[source["id"]] for source in reuse["sources"]],
        "exclusions": [exclusion(stored) for stored in reuse["exclusions"]],
        "later": [
            UNKNOWN
            | works.describe(overlap.work_id, own=False)
            | {"excerpt_shown": False, "passages": [{"start": start, "end": end} for start, end in overlap.passages]}
            for overlap in overlaps
            if works.is_later(overlap.work_id)
        ],
    }


def _naming(details: Json) -> Json:
    return {key: details[key] for key in ("name", "number", "origin")}


def _describe_document(source: Source, *, linked: bool) -> Json:
    return {
        "origin": "collection",
        "name": source.name,
        "title": source.title,
        "author": source.author,
        "year": source.year,
        # An imported address becomes a link, so it must not be one that runs a script.
        "url": source.url if source.url.lower().startswith(("http://", "https://")) else "",
        "collection": source.collection.name if source.collection else "",
        "page_url": source.get_absolute_url() if linked else "",
        "excerpt_shown": True,
    }


class _OtherWorks:
    """Other students' works as the viewer of `submission` may know them, in a fixed number of queries."""

    def __init__(self, submission: Submission, user: User, reviewer: bool, ids: Iterable[int]) -> None:
        self.submission, self.user, self.reviewer = submission, user, reviewer
        ids = set(ids)
        rows = Submission.objects.filter(pk__in=ids).select_related("assignment__course").prefetch_related("authors")
        self.works = {work.pk: work for work in rows.defer("assignment__template_text", "assignment__instructions")}
        self.open = set(policy.submissions_for(user).filter(pk__in=ids).values_list("pk", flat=True))
        self.names: dict[int, re.Pattern[str]] = {}

    def excerpt(self, pk: int, words: str, *, named: bool) -> str:
        """A matched title page or signature must not tell the viewer a name that the report withholds."""
        work = self.works[pk]
        if named and not policy.is_blind(self.user, work):
            return words
        if pk not in self.names:
            self.names[pk] = names_of(work)
        return without(self.names[pk], words)

    def is_later(self, pk: int) -> bool:
        work = self.works.get(pk)
        return work is not None and (work.created_at, pk) > (self.submission.created_at, self.submission.pk)

    def describe(self, pk: int, *, own: bool) -> Json:
        nameless: Json = {
            "origin": "own_work" if own else "work",
            "name": _("Another work by the same author") if own else _("Another student's work"),
        }
        work = self.works.get(pk)
        if work is None or not (self.reviewer or policy.is_author(self.user, work)):
            return nameless
        dated = nameless | {"submitted_at": work.created_at.isoformat(), "excerpt_shown": True}
        # Naming the author's other work would also name the author of whichever of the two is marked blind.
        unmasks = own and any(policy.is_blind(self.user, one) for one in (work, self.submission))
        if pk not in self.open or unmasks:
            return dated
        return dated | {
            "name": policy.title_label(self.user, work),
            "author": policy.author_label(self.user, work),
            "collection": f"{work.assignment.course.title} › {work.assignment.title}" if work.assignment else "",
            "page_url": work.get_absolute_url(),
            "submission": pk,
            "same_assignment": work.assignment_id == self.submission.assignment_id,
        }
