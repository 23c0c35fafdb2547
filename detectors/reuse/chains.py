"""Strings links between sentences into passages. Neighbours that follow one source vouch for each other."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from detectors.reuse.bags import Overlap

NEIGHBOUR_BONUS = 3.0
"""How much likelier, in log-odds, a link is when it carries on from another than when it stands alone."""
MOST_SKIPPED_HERE = 2
MOST_SKIPPED_THERE = 6
SKIP_HERE_COST = 2.0
SKIP_THERE_COST = 1.2
REORDER_COST = 2.5
# A sure link must not carry a long tail of poor ones, nor outweigh the choice between splitting and joining.
SURE = 8.0


@dataclass(slots=True, eq=False)
class Link:
    """One or two sentences of the work beside one or two of a source."""

    here: range
    there: range
    overlap: Overlap
    translated: bool
    odds: float
    verified: bool = False


@dataclass(frozen=True, slots=True)
class Chain:
    links: list[Link]
    odds: float

    @property
    def here(self) -> range:
        return range(self.links[0].here.start, self.links[-1].here.stop)

    @property
    def there(self) -> range:
        return range(min(link.there.start for link in self.links), max(link.there.stop for link in self.links))


def chains(links: Iterable[Link], sizes: Sequence[int], least: float, odds: Callable[[Link], float]) -> list[Chain]:
    """The best chains whose log-odds reach `least`. They do not overlap in the work, whose sentences have `sizes`."""
    ordered = sorted(links, key=lambda link: (link.here.start, link.here.stop, link.there.start, link.there.stop))
    totals: dict[Link, float] = {}
    previous: dict[Link, Link | None] = {}
    ending_at: dict[int, list[Link]] = defaultdict(list)
    for link in ordered:
        carried, previous[link] = 0.0, None
        for earlier, cost in _predecessors(link, ending_at, sizes):
            if (total := totals[earlier] + NEIGHBOUR_BONUS - cost) > carried:
                carried, previous[link] = total, earlier
        totals[link] = carried + _damped(odds(link))
        ending_at[link.here.stop].append(link)

    found = []
    taken: set[int] = set()
    for last in sorted(ordered, key=lambda link: -totals[link]):
        members: list[Link] = []
        member: Link | None = last
        while member and taken.isdisjoint(range(member.here.start, (members[-1] if members else last).here.stop)):
            members.append(member)
            member = previous[member]
        total = totals[last] - (totals[member] + NEIGHBOUR_BONUS if member else 0)
        if members and total >= least:
            found.append(Chain(members[::-1], total))
            taken.update(found[-1].here)
    return found


def _predecessors(link: Link, ending_at: dict[int, list[Link]], sizes: Sequence[int]) -> Iterator[tuple[Link, float]]:
    for stop in range(max(0, link.here.start - MOST_SKIPPED_HERE), link.here.start + 1):
        # Skipping a heading or a scrap costs less than skipping a full sentence of the student's own.
        skipped = sum(min(1.5, size / 12) for size in sizes[stop : link.here.start]) * SKIP_HERE_COST
        for earlier in ending_at.get(stop, ()):
            gap = link.there.start - earlier.there.stop
            if 0 <= gap <= MOST_SKIPPED_THERE:
                unexplained = max(0, gap - (link.here.start - stop))
                yield earlier, skipped + SKIP_THERE_COST * unexplained**0.5
            elif link.there.stop <= earlier.there.start and gap >= -MOST_SKIPPED_THERE:
                yield earlier, skipped + REORDER_COST


def _damped(odds: float) -> float:
    return odds if odds < SURE else SURE + (odds - SURE) / 4
