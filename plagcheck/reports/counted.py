"""A report as it counts now: what the detectors found, less what reviewers have excluded."""

from typing import cast

from detectors.reuse.counting import recount
from detectors.reuse.findings import ReuseFindings
from detectors.spans import Span, outside, union
from plagcheck.reports.models import Exclusion, Report
from plagcheck.reports.stored import Json, measured, opened, source_entries


def counted(report: Report) -> Json:
    """It shares its parts with `report.content`, so change neither."""
    content = opened(report)
    result = content | {"checked_at": report.checked_at.isoformat()}
    found = measured(content, "reuse")
    if not found:
        return result
    exclusions = list(Exclusion.objects.filter(submission=report.pk, undone_at=None))
    reuse = found | _recount(content, exclusions) if exclusions else found
    still_counted = union(_span(match) for match in reuse["matches"])
    described = [_describe(exclusion, content, still_counted) for exclusion in exclusions]
    return result | {"reuse": reuse | {"exclusions": described}}


def _recount(content: Json, exclusions: list[Exclusion]) -> Json:
    return dict(
        recount(
            cast("ReuseFindings", content["reuse"]),
            content["text"],
            excluded_sources={one.source_id for one in exclusions if one.source_id is not None},
            excluded_spans=[Span(one.start, one.end) for one in exclusions if one.start is not None and one.end],
        )
    )


def _describe(exclusion: Exclusion, content: Json, still_counted: list[Span]) -> Json:
    """`passages` is the text that the exclusion freed. A passage that another source also holds stays counted."""
    source = None
    if exclusion.start is not None and exclusion.end is not None:
        freed = [Span(exclusion.start, exclusion.end)]
    else:
        entries = [entry for entry in source_entries(content) if entry["id"] == exclusion.source_id]
        source = {"id": exclusion.source_id, "name": "", "own": any(entry.get("own") for entry in entries)}
        matches = [match for match in content["reuse"]["matches"] if match["source"]["id"] == exclusion.source_id]
        freed = [part for match in matches for part in outside(_span(match), still_counted)]
    return {
        "id": exclusion.pk,
        "source": source,
        "passages": [span._asdict() for span in freed],
        "reason": exclusion.reason,
        "by": exclusion.made_by_id,
        "created_at": exclusion.created_at.isoformat(),
    }


def _span(finding: Json) -> Span:
    return Span(finding["start"], finding["end"])
