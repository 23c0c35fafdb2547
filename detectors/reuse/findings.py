"""The `reuse` part of a report."""

from typing import Literal, NotRequired, TypedDict

Kind = Literal["verbatim", "paraphrase", "translation"]
CountedAs = Literal["matched", "cited", "self_cited"]
Label = Literal["referenced", "quoted"]
LeftOutReason = Literal["title_page", "contents", "template", "stock_phrase"]
CitedReason = Literal["quotation", "bibliography"]


class Shares(TypedDict):
    original: float
    matched: float
    cited: float
    self_cited: float


class SourcePassage(TypedDict):
    """`start` and `end` count code points of the source's text, and `excerpt` is that stretch."""

    id: int
    name: str
    language: str
    own: bool
    start: int
    end: int
    excerpt: str
    kind: NotRequired[Kind]


class Match(TypedDict):
    """Matches do not overlap. `also_in` lists the other sources that hold the passage."""

    start: int
    end: int
    kind: Kind
    counted_as: CountedAs
    label: Label | None
    score: float
    source: SourcePassage
    also_in: list[SourcePassage]
    page: NotRequired[int]


class SourceShare(TypedDict):
    """`share` counts each character for one source only; `total_share` also where another was counted."""

    id: int
    name: str
    language: str
    share: float
    total_share: float
    passages: int


class LeftOut(TypedDict):
    start: int
    end: int
    reason: LeftOutReason


class Cited(TypedDict):
    """Text that counts as cited whether or not its source is in a collection."""

    start: int
    end: int
    reason: CitedReason


class ReuseFindings(TypedDict):
    shares: Shares
    counted_characters: int
    matches: list[Match]
    sources: list[SourceShare]
    left_out: list[LeftOut]
    cited: list[Cited]
