"""The work's text as HTML with its findings marked.

Offsets are resolved here, in code points, so that no script has to count UTF-16 units.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

from plagcheck.reports.stored import Json

# Laying out one paragraph takes WeasyPrint, and browsers, more than linear time.
LONGEST_PARAGRAPH = 6000


class Mark(NamedTuple):
    """A stretch of text. `key` names the finding that selecting it opens. Marks may overlap in any way."""

    start: int
    end: int
    classes: str
    key: str = ""
    hint: str = ""


class Pin(NamedTuple):
    """A label set between two characters. One that `trails` belongs with the text before it."""

    at: int
    classes: str
    label: str
    key: str = ""
    trails: bool = False


def marked_text(text: str, blocks: Sequence[Json], marks: Iterable[Mark], pins: Iterable[Pin]) -> SafeString:
    paragraphs = list(_paragraphs(text, blocks))
    writer = _Writer(text, marks, pins)
    html = [
        f'<p class="{escape(kind)}" data-start="{start}">{writer.write(start, end, last=number == len(paragraphs))}</p>'
        for number, (start, end, kind) in enumerate(paragraphs, 1)
    ]
    return mark_safe("\n".join(html))


def marked_passage(text: str, start: int, end: int, marks: Iterable[Mark], pins: Iterable[Pin] = ()) -> SafeString:
    return mark_safe(_Writer(text, marks, pins).write(start, end, last=True))


def _paragraphs(text: str, blocks: Sequence[Json]) -> Iterator[tuple[int, int, str]]:
    """Every character but the white space between blocks, whether or not a block claims it."""
    done = 0
    for block in [*blocks, {"start": len(text), "end": len(text), "kind": ""}]:
        for start, end, kind in ((done, block["start"], "loose"), (block["start"], block["end"], block["kind"])):
            start = max(start, done)
            while end - start > LONGEST_PARAGRAPH:
                limit = start + LONGEST_PARAGRAPH
                cut = text.rfind(" ", limit - LONGEST_PARAGRAPH // 2, limit) + 1 or limit
                yield start, cut, kind
                start = cut
            if text[start:end].strip():
                yield start, end, kind
        done = max(done, block["end"])


class _Writer:
    """Sweeps the text once, cutting it wherever a mark starts or ends. Ask for stretches in reading order."""

    def __init__(self, text: str, marks: Iterable[Mark], pins: Iterable[Pin]) -> None:
        self.text = text
        self.opening: dict[int, list[tuple[int, Mark]]] = defaultdict(list)
        self.closing: dict[int, list[int]] = defaultdict(list)
        for order, mark in enumerate(marks):
            if mark.start < mark.end:
                self.opening[mark.start].append((order, mark))
                self.closing[mark.end].append(order)
        self.pins = sorted(pins, key=lambda pin: (pin.at, not pin.trails), reverse=True)
        self.cuts = sorted({*self.opening, *self.closing, *(pin.at for pin in self.pins)})
        self.passed = 0
        self.open: dict[int, Mark] = {}

    def write(self, start: int, end: int, *, last: bool) -> str:
        inner = self.cuts[bisect_left(self.cuts, start + 1) : bisect_left(self.cuts, end)]
        html = []
        for left, right in zip([start, *inner], [*inner, end], strict=True):
            self._advance(left)
            while self.pins and self.pins[-1].at <= left:
                html.append(self._pin(self.pins.pop()))
            html.append(self._stretch(escape(self.text[left:right], quote=False)))
        while self.pins and (last or (self.pins[-1].at <= end and self.pins[-1].trails)):
            html.append(self._pin(self.pins.pop()))
        return "".join(html)

    def _advance(self, to: int) -> None:
        while self.passed < len(self.cuts) and (cut := self.cuts[self.passed]) <= to:
            self.open.update(self.opening.get(cut, ()))
            for order in self.closing.get(cut, ()):
                del self.open[order]
            self.passed += 1

    def _stretch(self, html: str) -> str:
        if not self.open:
            return html
        marks = [self.open[order] for order in sorted(self.open)]
        classes = " ".join(mark.classes for mark in marks if mark.classes)
        keys = " ".join(mark.key for mark in marks if mark.key)
        hint = next((mark.hint for mark in marks if mark.hint), "")
        return (
            f"<span{_attribute('class', classes)}{_attribute('data-f', keys)}{_attribute('title', hint)}>{html}</span>"
        )

    @staticmethod
    def _pin(pin: Pin) -> str:
        return f'<b class="pin {escape(pin.classes)}"{_attribute("data-f", pin.key)}>{escape(pin.label)}</b>'


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""
