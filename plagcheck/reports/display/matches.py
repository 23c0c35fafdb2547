"""The layer of matches: shares, ranked sources, and each passage beside its source."""

from bisect import bisect_right
from collections import defaultdict

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detectors.spans import Span, outside, union
from plagcheck.reports.display import wording
from plagcheck.reports.display.figures import moment, percent, percent_of_whole
from plagcheck.reports.display.layer import Layer, comments_on, strip
from plagcheck.reports.display.markup import Mark, Pin
from plagcheck.reports.stored import Json, holders

COLOURS = 6
SHARE_FILLS = {"matched": "#c8452c", "cited": "#2e8b57", "self_cited": "#3672c9", "original": "#d5dae3"}


def matches_layer(report: Json) -> Layer:
    reuse, text = report["reuse"], report["text"]
    printed = percent_of_whole(reuse["shares"])
    keys_by_source = defaultdict(list)
    for number, match in enumerate(reuse["matches"]):
        for holder in holders(match):
            keys_by_source[holder["id"]].append(f"m{number}")
    sources = {source["id"]: _source(source, keys_by_source[source["id"]]) for source in reuse["sources"]}
    cards = [_card(report, number, match, sources) for number, match in enumerate(reuse["matches"])]
    exclusions = _exclusions(reuse, text)
    later, later_works = _later(reuse, text)
    freed = [passage for exclusion in exclusions for passage in exclusion["passages"]]

    marks = [Mark(card["start"], card["end"], f"match {card['style']}", card["key"]) for card in cards]
    layer = Layer(
        "reuse",
        printed["matched"],
        caption=_caption(len(cards), sum(1 for source in sources.values() if source["passages"])),
        marks=[
            *marks,
            *(Mark(one["start"], one["end"], "excluded", one["key"]) for one in freed),
            *(Mark(one["start"], one["end"], "later", one["key"]) for one in later),
            *_unmatched(reuse),
        ],
        pins=[
            *(Pin(card["start"], f"number {card['style']}", card["pin"], card["key"]) for card in cards),
            *(Pin(one["start"], "number later", _("later"), one["key"]) for one in later),
        ],
        steps=[one["key"] for one in sorted([*cards, *later], key=lambda one: one["start"])],
    )
    layer.data = {
        "shares": _shares(reuse["shares"], printed),
        "counted_characters": reuse["counted_characters"],
        "sources": list(sources.values()),
        "cards": cards,
        "exclusions": exclusions,
        "later": later,
        "later_works": later_works,
        "strip": strip(marks, len(text)),
    }
    return layer


def _caption(passages: int, sources: int) -> str:
    if not passages:
        return _("No matching passages")
    return " · ".join(
        [
            ngettext("%(count)d passage", "%(count)d passages", passages) % {"count": passages},
            ngettext("%(count)d source", "%(count)d sources", sources) % {"count": sources},
        ]
    )


def _shares(shares: Json, printed: dict[str, str]) -> list[Json]:
    rows, left = [], 0.0
    for name, label in wording.SHARES.items():
        geometry = {"x": f"{left * 100:.2f}", "width": f"{shares[name] * 100:.2f}", "fill": SHARE_FILLS[name]}
        rows.append({"name": name, "label": label, "percent": printed[name], **geometry})
        left += shares[name]
    return rows


def _colour(number: int) -> str:
    return f"c{(number - 1) % COLOURS}"


def _source(source: Json, keys: list[str]) -> Json:
    total, submitted = percent(source["total_share"]), source["submitted_at"]
    return source | {
        "heading": source["title"] or source["name"],
        "credit": ", ".join(str(part) for part in (source["author"], source["year"]) if part),
        "submitted": submitted and _("submitted %(date)s") % {"date": moment(submitted, "j M Y, H:i:s")},
        "language_name": str(wording.LANGUAGES.get(source["language"], "")),
        "style": "self_cited" if source["origin"] == "own_work" else _colour(source["number"]),
        "percent": percent(source["share"]),
        "total_percent": total if total != percent(source["share"]) else "",
        "keys": " ".join(keys),
    }


def _card(report: Json, number: int, match: Json, sources: dict[int, Json]) -> Json:
    def with_source(holder: Json) -> Json:
        # A source may mix languages, so the passage's own is the one to name.
        return sources[holder["id"]] | holder | {"language_name": str(wording.LANGUAGES.get(holder["language"], ""))}

    source, counted_as = with_source(match["source"]), match["counted_as"]
    return match | {
        "key": f"m{number}",
        "style": _colour(source["number"]) if counted_as == "matched" else counted_as,
        "pin": {"cited": "“{}”", "self_cited": "↺{}"}.get(counted_as, "{}").format(source["number"]),
        "text": report["text"][match["start"] : match["end"]],
        "place": _("p. %(page)s") % {"page": match["page"]} if match.get("page") else "",
        "kind_name": str(wording.KINDS[match["kind"]]),
        "counted_name": str(wording.SHARES[counted_as]),
        "label_name": str(wording.LABELS.get(match["label"], "")),
        "source": source,
        "also_in": [with_source(holder) for holder in match["also_in"]],
        "comments": comments_on(report, match),
    }


def _exclusions(reuse: Json, text: str) -> list[Json]:
    return [
        exclusion
        | {
            "passages": [
                passage | {"key": f"x{exclusion['id']}-{number}", "text": text[passage["start"] : passage["end"]]}
                for number, passage in enumerate(exclusion["passages"])
            ]
        }
        for exclusion in reuse["exclusions"]
    ]


def _later(reuse: Json, text: str) -> tuple[list[Json], list[Json]]:
    """One finding for each stretch, however many later works hold it; and those works, with their findings' keys."""
    stretches = union(Span(one["start"], one["end"]) for work in reuse["later"] for one in work["passages"])
    findings: list[Json] = [
        {"key": f"l{number}", "start": start, "end": end, "text": text[start:end], "works": []}
        for number, (start, end) in enumerate(stretches)
    ]
    starts, works = [stretch.start for stretch in stretches], []
    for work in reuse["later"]:
        held = sorted({bisect_right(starts, passage["start"]) - 1 for passage in work["passages"]})
        works.append(work | {"keys": " ".join(f"l{number}" for number in held)})
        for number in held:
            findings[number]["works"].append(work)
    return findings, works


def _unmatched(reuse: Json) -> list[Mark]:
    matched = union(Span(match["start"], match["end"]) for match in reuse["matches"])
    return [
        Mark(*part, classes, hint=str(wording.UNMATCHED.get(one["reason"], "")))
        for classes, key in (("quotation", "cited"), ("left-out", "left_out"))
        for one in reuse[key]
        for part in outside(Span(one["start"], one["end"]), matched)
    ]
