"""The `coherence` part of a report. `None` always means "not measured in this language", never zero."""

from typing import Literal, NotRequired, TypedDict, get_args

LinkKind = Literal["stem", "derivation", "hyponym", "hypernym", "anaphora"]
LINK_KINDS: tuple[LinkKind, ...] = get_args(LinkKind)
Level = Literal["below", "typical", "above"]

Link = tuple[LinkKind, int, int, int, int]
"""The kind, the start and end of a word of the first sentence, and those of the word of the second that it ties.

A "hyponym" link goes on with a narrower word (vehicle, then truck), and a "hypernym" link with a broader one.
"""


class Pair(TypedDict):
    """Neighbouring sentences of prose: `text[start:first_end]` and `text[second_start:end]`."""

    start: int
    first_end: int
    second_start: int
    end: int
    score: float | None
    new_paragraph: bool
    links: list[Link]
    """A few of each kind that the pair has."""
    page: NotRequired[int]


class Range(TypedDict):
    """Nine in ten passages of edited prose of the same length score between these."""

    low: float
    high: float


class SectionScore(TypedDict):
    title: str
    start: int
    end: int
    pairs: int
    score: float | None
    typical: Range | None
    level: Level | None
    page: NotRequired[int]


class CoherenceFindings(TypedDict):
    score: float | None
    """From 0 to 1: the mean over pairs of how much the second sentence reads as the true next one."""
    typical: Range | None
    level: Level | None
    link_score: float | None
    """The paper's figure: the mean over pairs of the regressor that predicts whether any link is present."""
    features: dict[LinkKind, float | None]
    """The share of pairs that have each link."""
    sections: list[SectionScore]
    """Those that hold at least one pair."""
    pairs: list[Pair]
    weakest: list[int]
    """Indices into `pairs` of up to ten transitions that edited prose seldom has, the worst first. May be empty."""
