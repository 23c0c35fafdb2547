"""Strings links between sentences into passages. Neighbours that follow one source vouch for each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from detectors.reuse.bags import Overlap

NEIGHBOUR_BONUS = 3.0
"""How much likelier, in log-odds, a link is when it carries on from another than when it stands alone."""
MOST_SKIPPED_HERE = 2
MOST_SKIPPED_THERE = 6
SKIP_HERE_COST = 2.0
SKIP_THERE_COST = 1.2
REORDER_COST = 2.5
SCRAP_WORDS = 7
DEEPEST_DIP = 3.0
# A sure link must not carry a long tail of poor ones, nor outweigh the choice between splitting and joining.
SURE = 8.0


@dataclass(slots=True, eq=False)
class Link:
    """A sentence of the work, or a few, beside one or a few of a source."""

    here: range
    there: range
    overlap: Overlap
    translated: bool
    odds: float
    caution: float = 0
    """What has been taken from `odds` because many say the same."""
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


def chains(links: Iterable[Link], sizes: Sequence[int], least: float, benefit: float = 0) -> list[Chain]:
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
        totals[link] = carried + _damped(link.odds) + benefit
        ending_at[link.here.stop].append(link)

    found: list[Chain] = []
    taken: set[int] = set()
    for last in sorted(ordered, key=lambda link: -totals[link]):
        members: list[Link] = []
        member: Link | None = last
        while member and taken.isdisjoint(range(member.here.start, (members[-1] if members else last).here.stop)):
            members.append(member)
            member = previous[member]
        for part in _unbroken(members[::-1], totals):
            before = previous[part[0]]
            carried = totals[part[0]] - _damped(part[0].odds) - benefit
            # A part that was broken off keeps what its neighbours in the same source say for it.
            total = totals[part[-1]] - carried + (NEIGHBOUR_BONUS / 2 if before in members else 0)
            if total >= least:
                found.append(Chain(part, total))
                taken.update(found[-1].here)
    return found


def _unbroken(links: list[Link], totals: dict[Link, float]) -> Iterator[list[Link]]:
    """Cut out stretches where the total falls far. However sure both ends are, the middle may be the student's own."""
    start = peak = 0
    for at, link in enumerate(links):
        if at < start or totals[link] >= totals[links[peak]]:
            peak = max(at, start)
        elif totals[link] < totals[links[peak]] - DEEPEST_DIP:
            yield links[start : peak + 1]
            start = peak = min(range(at, len(links)), key=lambda number: totals[links[number]]) + 1
            if start == len(links):
                return
    if links:
        yield links[start : peak + 1]


def _predecessors(link: Link, ending_at: dict[int, list[Link]], sizes: Sequence[int]) -> Iterator[tuple[Link, float]]:
    for stop in range(max(0, link.here.start - MOST_SKIPPED_HERE), link.here.start + 1):
        skipped = sizes[stop : link.here.start]
        # A heading or a scrap may always be skipped. One full sentence may, if the source has one in its place.
        full = sum(size > SCRAP_WORDS for size in skipped)
        cost = sum(min(1.5, size / 12) for size in skipped) * SKIP_HERE_COST
        for earlier in ending_at.get(stop, ()) if full < 2 else ():
            gap = link.there.start - earlier.there.stop
            if full <= gap <= MOST_SKIPPED_THERE:
                yield earlier, cost + SKIP_THERE_COST * max(0, gap - len(skipped)) ** 0.5
            elif not full and -MOST_SKIPPED_THERE <= gap < 0:
                yield earlier, cost + REORDER_COST


def _damped(odds: float) -> float:
    return odds if odds < SURE else SURE + (odds - SURE) / 4
