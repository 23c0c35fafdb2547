"""The `generated` part of a report. A flag is a reason for a conversation, never proof."""

from typing import Literal, NotRequired, TypedDict


class Part(TypedDict):
    start: int
    end: int


class Fragment(TypedDict):
    """Fragments do not overlap. `parts` is the scored text: the span less its quotations, headings, tables and code.

    `p_value` is the share of human fragments that look at least this machine-like.
    """

    start: int
    end: int
    parts: list[Part]
    words: int
    probability: float
    p_value: float
    flagged: bool
    page: NotRequired[int]


class SectionEstimate(TypedDict):
    """A section that has scored prose; others are not listed. Text before the first heading has an empty title.

    `probability` is the mean over its words; it is `flagged` if any of them lies in a flagged fragment.
    """

    title: str
    start: int
    end: int
    words: int
    probability: float
    flagged: bool
    flagged_share: float
    page: NotRequired[int]


class FalseAlarms(TypedDict):
    """Of `works` human works that training never saw, the share `rate` was flagged; `at_most` is its 95% bound.

    They are the public corpora of the model card (`shipped`) or the institution's own `collection`.
    """

    rate: float
    at_most: float
    works: int
    basis: Literal["shipped", "institution"]
    collection: str | None


class GeneratedFindings(TypedDict):
    """`probability` is the mean over the scored `words`, and `flagged_share` their share in flagged fragments.

    Only `flagged` is held to the false-alarm rate: a probability may be high in a work that is not flagged.
    `level` is that of the Benjamini-Hochberg procedure.
    """

    probability: float
    flagged: bool
    flagged_share: float
    words: int
    level: float
    false_alarms: FalseAlarms
    sections: list[SectionEstimate]
    fragments: list[Fragment]
