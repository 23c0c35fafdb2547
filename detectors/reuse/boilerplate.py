"""Text that says nothing about who wrote the work, and so is neither matched nor counted."""

from collections.abc import Iterator
from functools import cache

from rapidfuzz import fuzz, process

from detectors.documents.model import BlockKind
from detectors.language.stock_phrases import STOCK_PHRASES
from detectors.language.words import TOKEN
from detectors.reuse.findings import LeftOut, LeftOutReason
from detectors.reuse.texts import Text
from detectors.reuse.work import Work
from detectors.spans import Span, outside, union

SHORTEST_TEMPLATE_RUN = 6
LIKE_TEMPLATE = 80
_BLOCKS: dict[BlockKind, LeftOutReason] = {BlockKind.TITLE_PAGE: "title_page", BlockKind.CONTENTS: "contents"}
_OPENING_WORDS = 3


def left_out(work: Work, template: str) -> list[LeftOut]:
    """In order and without overlaps."""
    blocks = work.document.blocks
    found = {reason: union(block.span for block in blocks if block.kind == kind) for kind, reason in _BLOCKS.items()}
    found["template"] = union(_template(work, Text.of_source(template)))
    found["stock_phrase"] = union(_stock_phrases(work))
    result: list[LeftOut] = []
    taken: list[Span] = []
    for reason, spans in found.items():
        result += [LeftOut(start=s, end=e, reason=reason) for span in spans for s, e in outside(span, taken)]
        taken = union([*taken, *spans])
    return sorted(result, key=lambda part: part["start"])


def _template(work: Work, template: Text) -> Iterator[Span]:
    """Students fill in and reword a template, so a sentence need only be much like one of its sentences."""
    if not template.words:
        return
    yield from (
        work.span_of_words(run.here)
        for run in work.copies.runs(template.words)
        if run.agreeing >= SHORTEST_TEMPLATE_RUN
    )
    given = [" ".join(words) for words in template.unit_words]
    for span, words in zip(work.spans, work.unit_words, strict=True):
        if words and process.extractOne(" ".join(words), given, scorer=fuzz.ratio, score_cutoff=LIKE_TEMPLATE):
            yield span


def _stock_phrases(work: Work) -> Iterator[Span]:
    words, by_opening = work.words, _phrases_by_opening()
    for at in range(len(words)):
        for phrase in by_opening.get(tuple(words[at : at + _OPENING_WORDS]), ()):
            if words[at : at + len(phrase)] == phrase:
                yield work.span_of_words(range(at, at + len(phrase)))


@cache
def _phrases_by_opening() -> dict[tuple[str, ...], list[list[str]]]:
    phrases: dict[tuple[str, ...], list[list[str]]] = {}
    for words in map(TOKEN.findall, STOCK_PHRASES):
        phrases.setdefault(tuple(words[:_OPENING_WORDS]), []).append(words)
    return phrases
