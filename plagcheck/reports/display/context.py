"""Everything that the report's templates draw."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from plagcheck.reports.display import wording
from plagcheck.reports.display.coherence import coherence_layer
from plagcheck.reports.display.generated import generated_layer
from plagcheck.reports.display.grammar import grammar_layer
from plagcheck.reports.display.layer import Layer, unmeasured
from plagcheck.reports.display.markup import Mark, Pin, marked_text
from plagcheck.reports.display.matches import matches_layer
from plagcheck.reports.models import Outcome
from plagcheck.reports.stored import DISGUISES, Json


def report_context(report: Json, *, printed: bool = False) -> Json:
    layers = {name: _layer(report, name, printed) for name in wording.LAYERS if name in report}
    searched = report.get("searched")
    return {
        "report": report,
        "work": report["work"],
        "language_name": wording.LANGUAGES.get(report["language"], ""),
        "pages": len(report.get("page_starts", ())),
        "layers": layers,
        "flags": _flags(report),
        "searched": searched and searched | {"collections": [_searched(one) for one in searched["collections"]]},
        "review": _review(report),
    }


def text_html(context: Json, layers: Iterable[Layer]) -> SafeString:
    """The whole text with the marks of `layers`, flags, comments and page numbers. Smaller findings come first."""
    report = context["report"]
    places = [place for flag in context["flags"] if flag["disguise"] for place in flag["places"]]
    marks = [Mark(place["start"], place["end"], "flag", place["key"]) for place in places]
    pins = [Pin(start, "folio", _("p. %(page)s") % {"page": page}) for start, page in _page_numbers(report)]
    pins += [Pin(place["start"], "flag", "⚑", place["key"]) for place in places]
    for comment in context["review"]["comments"]:
        if comment["quote"]:
            marks.append(Mark(comment["start"], comment["end"], "commented", comment["key"]))
    for layer in layers:
        marks += layer.marks
        pins += layer.pins
    return marked_text(report["text"], report.get("blocks", ()), marks, pins)


def _layer(report: Json, name: str, printed: bool) -> Layer:
    if report[name]["status"] != "done":
        return unmeasured(name, report[name])
    if name == "coherence":
        return coherence_layer(report, printed=printed)
    return {"reuse": matches_layer, "generated": generated_layer, "grammar": grammar_layer}[name](report)


def _page_numbers(report: Json) -> Iterable[tuple[int, int]]:
    """Pages with no text start where the next one does, and give way to it."""
    starts = enumerate(report.get("page_starts", ()), 1)
    return {start: page for page, start in starts if start < len(report["text"])}.items()


def _searched(collection: Json) -> Json:
    return collection | {"name": wording.SEARCHED.get(collection.get("kind", ""), collection["name"])}


def _flags(report: Json) -> list[Json]:
    """One entry for each kind of flag, with its places."""
    places = defaultdict(list)
    starts = report.get("page_starts", ())
    for number, flag in enumerate(report["flags"]):
        pages = flag.get("pages") or ([max(1, bisect_right(starts, flag["start"]))] if starts else [])
        words = flag.get("detail") or report["text"][flag["start"] : min(flag["end"], flag["start"] + 300)]
        places[flag["code"]].append(flag | {"key": f"f{number}", "pages": pages, "words": words})
    return [
        {
            "name": name,
            "meaning": meaning,
            "disguise": code in DISGUISES,
            "serious": code != "ocr",
            "places": places[code],
            "keys": " ".join(place["key"] for place in places[code]),
            "pages": _ranges(page for place in places[code] for page in place["pages"]),
        }
        for code, (name, meaning) in wording.FLAGS.items()
        if code in places
    ]


def _ranges(pages: Iterable[int]) -> str:
    """Such as "2, 5–7"."""
    runs = groupby(enumerate(sorted(set(pages))), key=lambda item: item[1] - item[0])
    spans = [[page for _at, page in run] for _gap, run in runs]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in spans)


def _review(report: Json) -> Json:
    review: Json = report["review"]
    comments = [
        comment
        | {"key": f"c{comment['id']}"}
        | {"quote": "" if comment["start"] is None else report["text"][comment["start"] : comment["end"]]}
        for comment in review["comments"]
    ]
    decisions = [one | {"name": Outcome(one["outcome"]).label} for one in reversed(review["decisions"])]
    if report["frozen_version"]:
        decisions = [one for one in decisions if one["frozen_version"] == report["frozen_version"]]
    anchored = sorted((comment for comment in comments if comment["quote"]), key=lambda comment: comment["start"])
    return review | {
        "comments": comments,
        "steps": [comment["key"] for comment in anchored],
        "decisions": decisions,
        "decision": decisions[0] if decisions else None,
        "outdated": bool(decisions) and decisions[0]["revision"] != report["revision"],
        "outcomes": Outcome.choices,
    }
