"""The layer of grammar: each error underlined, with its suggestion beside it."""

import re
from collections import defaultdict

from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from detectors.grammar.explanations import category_name
from plagcheck.reports.display.figures import decimal
from plagcheck.reports.display.layer import Layer, bar
from plagcheck.reports.display.markup import Mark, Pin
from plagcheck.reports.stored import Json

CONTEXT = 40


def grammar_layer(report: Json) -> Layer:
    findings, text = report["grammar"], report["text"]
    names = {category: category_name(category, get_language() or "en") for category in findings["counts"]}
    cards, marks, pins = [], [], []
    keys = defaultdict(list)
    for number, correction in enumerate(findings["corrections"]):
        key, start, end = f"g{number}", correction["start"], correction["end"]
        keys[correction["category"]].append(key)
        left, right = (start, end) if start < end else _word_beside(text, start)
        marks.append(Mark(left, right, "error" if correction["replacement"] else "error needless", key))
        if correction["replacement"]:
            sign = "+" if start == end else ""
            pins.append(Pin(end, "fix", sign + (correction["replacement"].strip() or "␣"), key, trails=True))
        cards.append(correction | _context(text, start, end) | {"key": key, "name": names.get(correction["category"])})
    most = max(findings["counts"].values(), default=1)
    categories = [
        {"name": names[category], "count": count, "bar": bar(count / most), "keys": " ".join(keys[category])}
        for category, count in findings["counts"].items()
    ]
    count = len(cards)
    return Layer(
        "grammar",
        ngettext("%(count)d suggestion", "%(count)d suggestions", count) % {"count": count},
        caption=_("%(rate)s per 1,000 words") % {"rate": decimal(findings["per_1000_words"], 1)},
        data={"cards": cards, "categories": categories, "words": findings["words"]},
        marks=marks,
        pins=pins,
        steps=[card["key"] for card in cards],
    )


def _word_beside(text: str, at: int) -> tuple[int, int]:
    """An insertion has no text of its own to underline."""
    if before := re.search(r"\S+\Z", text[max(0, at - CONTEXT) : at]):
        return at - len(before[0]), at
    after = re.match(r" ?\S+", text[at : at + CONTEXT])
    return at, at + (after.end() if after else 0)


def _context(text: str, start: int, end: int) -> Json:
    """A few whole words of the same line on each side. `from` and `to` give even an insertion a span to comment on."""
    before = text[max(0, start - CONTEXT) : start].rpartition("\n")[2]
    after = text[end : end + CONTEXT].partition("\n")[0]
    if len(before) == CONTEXT:
        before = "…" + before.partition(" ")[2]
    if len(after) == CONTEXT:
        after = after.rpartition(" ")[0].rstrip(".,") + "…"
    return {
        "before": before,
        "after": after,
        "from": max(0, start - len(before)),
        "to": min(len(text), end + len(after)),
    }
