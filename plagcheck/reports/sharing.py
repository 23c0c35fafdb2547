"""Who shares text with whom in one assignment. A pair has two dates and no direction: no one is said to have copied."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from plagcheck.courses.models import Assignment
from plagcheck.reports.classes import Row, ties_within
from plagcheck.reports.display.figures import percent
from plagcheck.reports.spreadsheets import csv_bytes
from plagcheck.reports.stored import Json

DRAWN_WORKS = 14
LABELLED_PAIRS = 6
WIDTH = 440


@dataclass(frozen=True, slots=True)
class Pair:
    """`share` of `second` is in the attempt `first_attempt` of `first`, which arrived before it, at `first_at`."""

    first: Row
    second: Row
    share: float
    unexplained_share: float
    first_attempt: int
    first_at: datetime


def pairs(assignment: Assignment, rows: list[Row]) -> list[Pair]:
    """One for each two of the `class_rows`. Those with most in common that no collection explains come first."""
    by_id = {row.work.pk: row for row in rows}
    ties = ties_within(assignment, [row.work for row in rows])
    closest: dict[frozenset[int], Pair] = {}
    for tie in sorted(ties, key=lambda tie: (-tie.unexplained_share, -tie.share, tie.attempt, tie.later)):
        pair = Pair(by_id[tie.earlier], by_id[tie.later], tie.share, tie.unexplained_share, tie.attempt, tie.attempt_at)
        closest.setdefault(frozenset((tie.earlier, tie.later)), pair)
    return list(closest.values())


def pairs_csv(assignment: Assignment, found: list[Pair]) -> bytes:
    def cells(row: Row, arrived: datetime) -> list[object]:
        return [row.author, row.work.receipt, timezone.localtime(arrived, assignment.zone).isoformat(" ", "seconds")]

    heading = [f"{which}_{what}" for which in ("first", "second") for what in ("author", "receipt", "submitted_at")]
    table = [
        [*cells(pair.first, pair.first_at), *cells(pair.second, pair.second.work.created_at)]
        + [round(share, 4) for share in (pair.share, pair.unexplained_share)]
        for pair in found
    ]
    return csv_bytes([[*heading, "share", "unexplained_share"], *table])


def groups(found: list[Pair]) -> list[list[Pair]]:
    """The pairs of each set of works that are tied to one another, in the order of each set's closest pair."""
    leader: dict[int, int] = {}

    def leader_of(row: Row) -> int:
        work = row.work.pk
        while leader.setdefault(work, work) != work:
            leader[work] = leader[leader[work]]
            work = leader[work]
        return work

    for pair in found:
        first, second = leader_of(pair.first), leader_of(pair.second)
        leader[second] = first
    grouped = defaultdict(list)
    for pair in found:
        grouped[leader_of(pair.first)].append(pair)
    return list(grouped.values())


def picture(group: list[Pair]) -> Json:
    """The group's works on a ring, joined by lines as thick as their share. Of a large group, the closest are drawn."""
    works = {row.work.pk: row for pair in group for row in (pair.first, pair.second)}
    drawn = list(works.values())[:DRAWN_WORKS]
    count = len(drawn)
    radius_x, radius_y = 84, 0 if count == 2 else min(24 + 9 * count, 140)
    middle = radius_y + 32
    places, nodes = {}, []
    for number, row in enumerate(drawn):
        # Half of the works on each side, so that every name has a line of its own.
        on_left = number < (count + 1) // 2
        side, index = ((count + 1) // 2, number) if on_left else (count // 2, count - 1 - number)
        rise = 0.85 * (2 * index / (side - 1) - 1) if side > 1 else 0
        across = radius_x * math.sqrt(1 - rise**2) * (-1 if on_left else 1)
        x, y = places[row.work.pk] = round(WIDTH / 2 + across), round(middle + radius_y * rise)
        label = {"label_x": x + (-14 if on_left else 14), "anchor": "end" if on_left else "start"}
        nodes.append({"row": row, "x": x, "y": y, **label})
    shown = [pair for pair in group if pair.first.work.pk in places and pair.second.work.pk in places]
    lines = []
    for pair in shown:
        (x1, y1), (x2, y2) = places[pair.first.work.pk], places[pair.second.work.pk]
        along = 0.5 if count < 4 else 0.36  # Off centre, where lines across the ring do not meet.
        label = {"x": round(x1 + (x2 - x1) * along), "y": round(y1 + (y2 - y1) * along)}
        lines.append(
            {"path": f"M{x1} {y1}L{x2} {y2}", "thickness": f"{1 + 8 * pair.share:.1f}", **label}
            | {"explained": not pair.unexplained_share}
            | {"percent": percent(pair.share, 0) if len(shown) <= LABELLED_PAIRS else ""}
        )
    return {
        "width": WIDTH,
        "height": 2 * middle,
        "nodes": nodes,
        "lines": lines,
        "works": len(works),
        "left_out": len(works) - count,
        "closest": percent(max(pair.share for pair in group), 0),
    }
