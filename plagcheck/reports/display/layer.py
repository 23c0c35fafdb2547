"""What the four layers of a report have in common."""

from dataclasses import dataclass, field

from plagcheck.reports.display import wording
from plagcheck.reports.display.markup import Mark, Pin
from plagcheck.reports.stored import Json

STRIP_STEPS = 400


@dataclass
class Layer:
    name: str
    headline: str
    caption: str = ""
    attention: bool = False
    why_not: str = ""
    """Empty if the layer was measured."""
    data: Json = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)
    pins: list[Pin] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """The keys of the findings that the keyboard steps through, in reading order."""

    @property
    def title(self) -> str:
        return str(wording.LAYERS[self.name])


def unmeasured(name: str, findings: Json) -> Layer:
    status = findings["status"]
    # A failure's stored reason is for administrators: it is an exception's text.
    why = wording.WHY_NOT.get(findings.get("code", "") if status == "not_measured" else status)
    return Layer(name, str(wording.STATES[status]), why_not=str(why or findings.get("reason", "")))


def strip(marks: list[Mark], length: int) -> list[Json]:
    """Where marks lie along the work, as rectangles on a scale of STRIP_STEPS. Neighbours of a class are joined."""
    cells: list[Json] = []
    for mark in sorted(marks):
        left = min(mark.start * STRIP_STEPS // length, STRIP_STEPS - 2)
        right = max(mark.end * STRIP_STEPS // length, left + 2)
        if cells and cells[-1]["classes"] == mark.classes and left <= cells[-1]["x"] + cells[-1]["width"]:
            cells[-1]["width"] = max(cells[-1]["width"], right - cells[-1]["x"])
        else:
            cells.append({"x": left, "width": right - left, "classes": mark.classes})
    return cells


def comments_on(report: Json, finding: Json) -> list[Json]:
    return [
        comment
        for comment in report["review"]["comments"]
        if comment["start"] is not None and comment["start"] < finding["end"] and finding["start"] < comment["end"]
    ]


def bar(share: float) -> str:
    """A length out of 100 for an SVG attribute, which must not be localised. Anything above nothing shows."""
    return f"{max(share * 100, 0.8) if share else 0:.1f}"
