"""The four shares. They are computed from the findings alone, so exclusions can be applied without a new check.

The denominator is the work's characters, less white space and less what is left out.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from detectors.reuse.findings import Match, ReuseFindings, Shares, SourcePassage, SourceShare
from detectors.spans import Span, outside, union


def recount(
    findings: ReuseFindings,
    text: str,
    excluded_sources: Collection[int] = (),
    excluded_spans: Iterable[tuple[int, int]] = (),
) -> ReuseFindings:
    """The findings without these sources and passages, whose text then counts as original.

    A passage of an excluded source that other sources also hold falls to the first of those.
    """
    cleared = union(Span(*span) for span in excluded_spans)
    matches: list[Match] = []
    for match in findings["matches"]:
        if holders := [p for p in (match["source"], *match["also_in"]) if p["id"] not in excluded_sources]:
            held = _held_by(match, holders)
            parts = outside(Span(match["start"], match["end"]), cleared)
            matches += [{**held, "start": start, "end": end} for start, end in parts if text[start:end].strip()]

    left_out = _spans(findings["left_out"])
    counted = _size(text, Span(0, len(text)), left_out)
    cited = _spans([*findings["cited"], *(match for match in matches if match["counted_as"] == "cited")])
    sizes = [_size(text, Span(match["start"], match["end"]), left_out) for match in matches]
    totals: Counter[str] = Counter()
    for match, size in zip(matches, sizes, strict=True):
        totals[match["counted_as"]] += size
    uncitable = union([*left_out, *_spans(match for match in matches if match["counted_as"] != "cited")])
    totals["cited"] = sum(_size(text, span, uncitable) for span in cited)
    whole = max(1, counted)
    shares = Shares(
        original=(whole - totals.total()) / whole,
        matched=totals["matched"] / whole,
        cited=totals["cited"] / whole,
        self_cited=totals["self_cited"] / whole,
    )
    sources = _sources(matches, [size / whole for size in sizes])
    return {**findings, "shares": shares, "counted_characters": counted, "matches": matches, "sources": sources}


def _held_by(match: Match, holders: Sequence[SourcePassage]) -> Match:
    first, *others = holders
    held: Match = {**match, "source": first, "also_in": others}
    if first is not match["source"]:
        held["kind"] = first.get("kind", match["kind"])
        if match["counted_as"] != "cited":
            held["counted_as"] = "self_cited" if first["own"] else "matched"
    return held


def _sources(matches: Sequence[Match], shares: Sequence[float]) -> list[SourceShare]:
    sources: dict[int, SourceShare] = {}
    for match, share in zip(matches, shares, strict=True):
        for holder in (match["source"], *match["also_in"]):
            empty = SourceShare(
                id=holder["id"], name=holder["name"], language=holder["language"], share=0, total_share=0, passages=0
            )
            source = sources.setdefault(holder["id"], empty)
            source["share"] += share if holder is match["source"] else 0
            source["total_share"] += share
            source["passages"] += 1
    return sorted(sources.values(), key=lambda source: (-source["share"], -source["total_share"], source["id"]))


def _spans(findings: Iterable[Mapping[str, Any]]) -> list[Span]:
    return union(Span(finding["start"], finding["end"]) for finding in findings)


def _size(text: str, span: Span, without: Sequence[Span]) -> int:
    return sum(sum(map(len, text[start:end].split())) for start, end in outside(span, without))
