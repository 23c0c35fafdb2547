"""The layer of AI-generated text. Only a flag is held to the false-alarm rate, so only flags are coloured."""

from django.utils.translation import gettext as _

from plagcheck.reports.display.figures import percent
from plagcheck.reports.display.layer import Layer, bar, comments_on, strip
from plagcheck.reports.display.markup import Mark, Pin
from plagcheck.reports.stored import Json


def generated_layer(report: Json) -> Layer:
    findings, text = report["generated"], report["text"]
    flagged = [fragment for fragment in findings["fragments"] if fragment["flagged"]]
    cards = [
        fragment
        | {"key": f"a{number}", "text": text[fragment["start"] : fragment["end"]]}
        | {"comments": comments_on(report, fragment)}
        for number, fragment in enumerate(flagged)
    ]
    marks = [Mark(part["start"], part["end"], "ai", card["key"]) for card in cards for part in card["parts"]]
    sections = [
        section
        | {
            "bar": bar(section["probability"]),
            "keys": " ".join(c["key"] for c in cards if c["start"] < section["end"] and section["start"] < c["end"]),
        }
        for section in findings["sections"]
    ]
    figures = {"probability": percent(findings["probability"], 0), "share": percent(findings["flagged_share"], 0)}
    return Layer(
        "generated",
        _("Flagged") if findings["flagged"] else _("Not flagged"),
        caption=(
            _("%(share)s of prose · probability %(probability)s")
            if findings["flagged"]
            else _("Probability %(probability)s")
        )
        % figures,
        attention=findings["flagged"],
        data=findings | {"sections": sections, "cards": cards, "strip": strip(marks, len(text))},
        marks=marks,
        pins=[Pin(card["start"], "ai", _("AI?"), card["key"]) for card in cards],
        steps=[card["key"] for card in cards],
    )
