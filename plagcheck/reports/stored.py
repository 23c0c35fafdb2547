"""The stored form of a report, and the one place where an older form is brought up to date."""

from collections.abc import Callable, Iterator
from typing import Any

from django.utils.translation import gettext as _

from plagcheck.errors import Rejected
from plagcheck.reports.models import FrozenVersion, Report

Json = dict[str, Any]

FORMAT = 1
# A change to the form adds a step here, keyed by the format that it starts from, and a fixture in tests/reports/stored.
UPGRADES: dict[int, Callable[[Json], Json]] = {}

DISGUISES = frozenset({"homoglyphs", "invisible_characters", "spaced_letters", "hidden_text"})


def opened(row: Report | FrozenVersion) -> Json:
    if row.format > FORMAT:
        raise Rejected("newer_format", _("This report was made by a newer plagcheck. Ask an administrator to upgrade."))
    content: Json = row.content
    for step in range(row.format, FORMAT):
        content = UPGRADES[step](content)
    return content


def measured(report: Json, detector: str) -> Json:
    """The detector's findings, or an empty dict if it did not run, did not apply, failed or is withheld."""
    findings: Json = report.get(detector, {})
    return findings if findings.get("status") == "done" else {}


def holders(match: Json) -> list[Json]:
    """The passage in every source that holds a match, the counted one first."""
    return [match["source"], *match["also_in"]]


def source_entries(report: Json) -> Iterator[Json]:
    """Every dict in a report that carries a source's id and name."""
    reuse = measured(report, "reuse")
    yield from reuse.get("sources", ())
    for match in reuse.get("matches", ()):
        yield from holders(match)
    yield from (exclusion["source"] for exclusion in reuse.get("exclusions", ()) if exclusion["source"])
