"""The layer of coherence: the score against edited prose, a chart along the text, and the links of each pair."""

from statistics import fmean

from django.utils.translation import gettext as _

from plagcheck.reports.display import wording
from plagcheck.reports.display.figures import decimal, percent
from plagcheck.reports.display.layer import Layer, bar
from plagcheck.reports.display.markup import Mark, Pin, marked_passage
from plagcheck.reports.stored import Json

CHART_HEIGHT, CHART_TOP, CHART_LEFT = 100, 16, 24


def coherence_layer(report: Json, *, printed: bool) -> Layer:
    findings = report["coherence"]
    pairs, score = findings["pairs"], findings["score"]
    ranks = {index: rank for rank, index in enumerate(findings["weakest"], 1)}
    links = [
        {"name": name, "percent": "" if share is None else percent(share, 0), "bar": bar(share or 0)}
        for kind, name in wording.LINKS.items()
        for share in [findings["features"].get(kind)]
    ]
    marks = [Mark(pairs[index]["start"], pairs[index]["end"], "weak") for index in ranks]
    if not printed:
        marks += [Mark(pair["second_start"], pair["end"], "", f"p{index}") for index, pair in enumerate(pairs)]
    return Layer(
        "coherence",
        str(wording.STATES["not_measured"]) if score is None else decimal(score),
        caption=str(wording.LEVELS.get(findings["level"], "")) if score is not None else _("Repeated stems only"),
        data={
            "whole": _scale(findings),
            "link_score": findings["link_score"],
            "links": links,
            "sections": [section | _scale(section) for section in findings["sections"] if section["score"] is not None],
            "weakest": [pair_card(report, index) for index in ranks],
            "chart": _chart(findings, ranks, width=640 if printed else 340) if score is not None and pairs else None,
            "pairs": len(pairs),
        },
        marks=marks,
        pins=[Pin(pairs[index]["second_start"], "break", f"▼{rank}", f"p{index}") for index, rank in ranks.items()],
        steps=[f"p{index}" for index in sorted(ranks)],
    )


def pair_card(report: Json, index: int) -> Json:
    """Two neighbouring sentences, with the words that link them marked and listed."""
    findings, text = report["coherence"], report["text"]
    pair: Json = findings["pairs"][index]
    firsts = {(start, end) for _kind, start, end, _start, _end in pair["links"]}
    seconds = {(start, end) for _kind, _start, _end, start, end in pair["links"]}
    links = [(wording.LINKS[kind], text[a:b], text[c:d]) for kind, a, b, c, d in pair["links"]]
    return pair | {
        "key": f"p{index}",
        "rank": findings["weakest"].index(index) + 1 if index in findings["weakest"] else None,
        "first": marked_passage(text, pair["start"], pair["first_end"], [Mark(*one, "tie") for one in firsts]),
        "second": marked_passage(text, pair["second_start"], pair["end"], [Mark(*one, "tie") for one in seconds]),
        "opening": text[pair["second_start"] : pair["end"]][:200],
        "links": [{"name": name, "first": first, "second": second} for name, first, second in dict.fromkeys(links)],
    }


def _scale(scored: Json) -> Json:
    """A score and its typical range on a line from 0 to 100."""
    score, typical = scored["score"], scored["typical"]
    band = typical and {"x": f"{typical['low'] * 100:.1f}", "width": f"{(typical['high'] - typical['low']) * 100:.1f}"}
    return {
        "score": score,
        "typical": typical,
        "level": scored["level"],
        "level_name": wording.LEVELS.get(scored["level"], ""),
        "band": band,
        "x": f"{min(max((score or 0) * 100 - 0.6, 0), 98.8):.1f}",
    }


def _chart(findings: Json, ranks: dict[int, int], width: int) -> Json:
    """A column for each pair, or for several in a long work, and a line for the running mean."""
    scores = [pair["score"] or 0.0 for pair in findings["pairs"]]
    count = min(len(scores), width // 4)
    firsts = [column * len(scores) // count for column in range(count + 1)]
    means = [fmean(scores[firsts[column] : firsts[column + 1]]) for column in range(count)]
    step, reach = (width - CHART_LEFT) / count, max(1, count // 20)

    def x(column: float) -> float:
        return round(CHART_LEFT + column * step, 1)

    def y(score: float) -> float:
        return round(CHART_TOP + (1 - score) * CHART_HEIGHT, 1)

    trend = [fmean(means[max(0, column - reach) : column + reach + 1]) for column in range(count)]
    typical = findings["typical"]
    return {
        "width": width,
        "left": CHART_LEFT,
        "columns": "".join(f"M{x(at + 0.12)} {y(0)}V{y(mean)}H{x(at + 0.88)}V{y(0)}z" for at, mean in enumerate(means)),
        "trend": " ".join(f"{x(at + 0.5)},{y(mean)}" for at, mean in enumerate(trend)),
        "band": typical and f"M{x(0)} {y(typical['high'])}H{width}V{y(typical['low'])}H{x(0)}z",
        "ticks": [{"y": str(y(at)), "text_y": str(y(at) + 3), "label": decimal(at, 1)} for at in (0, 0.5, 1)],
        "weak": [
            {"key": f"p{index}", "rank": rank, "x": str(x((index + 0.5) * count / len(scores)))}
            for index, rank in ranks.items()
        ],
    }
