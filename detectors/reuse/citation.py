"""Whether the student credited a passage."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz

from detectors.documents.model import BlockKind, Document
from detectors.reuse.findings import Cited, CountedAs, Label
from detectors.reuse.passages import Passage
from detectors.reuse.work import Work
from detectors.spans import Span, inside, outside, union

# Characters between a quotation and its reference: an introduction before it, or just punctuation after it.
REFERENCE_BEFORE_QUOTATION = 200
REFERENCE_AFTER_QUOTATION = 120
# A reference that closes a sentence also speaks for some before it in the paragraph; any other, for some after it.
SENTENCES_BEFORE_REFERENCE = 3
SENTENCES_AFTER_REFERENCE = 2
FEWEST_QUOTED_WORDS = 4
SHORTEST_UNQUOTED = 40
SHORTEST_WITH_BORROWED_REFERENCE = 250
COPIED_SHARE = 0.7


class Verdict(NamedTuple):
    counted_as: CountedAs
    label: Label | None = None


class Credit:
    """The quotations of a work and the stretches that its references speak for."""

    def __init__(self, work: Work, passages: list[Passage]) -> None:
        self._work = work
        document = work.document
        # A reference that was copied along with the passage credits the source's sources, not the source.
        # But two students may well quote, or briefly report, the same words with the same reference.
        borrowed = {
            reference
            for passage in passages
            for reference in inside(passage.here, document.references)
            if passage.here.length > SHORTEST_WITH_BORROWED_REFERENCE
            and _is_in_source(document.text[slice(*reference)], passage)
        }
        references = [reference for reference in document.references if reference not in borrowed]
        self._quotations = [
            q for q in document.quotations if len(document.text[slice(*q)].split()) >= FEWEST_QUOTED_WORDS
        ]
        self._cited_quotations = [q for q in self._quotations if _has_reference(document, q, document.references)]
        self._referenced = union(self._spoken_for(reference) for reference in references if work.units)

    def cited(self) -> list[Cited]:
        """What is cited whether or not we hold its source."""
        blocks = [block.span for block in self._work.document.blocks if block.kind == BlockKind.BIBLIOGRAPHY]
        found = [Cited(start=start, end=end, reason="bibliography") for start, end in blocks]
        found += [Cited(start=start, end=end, reason="quotation") for start, end in self._cited_quotations]
        return sorted(found, key=lambda cited: cited["start"])

    def judge(self, passage: Passage) -> Iterator[tuple[Passage, Verdict]]:
        """The passage, cut wherever the way that it counts changes."""
        stretches = [(span, Verdict("cited")) for span in inside(passage.here, self._cited_quotations)]
        copied, spans = passage.copied, self._work.spans
        for rest in outside(passage.here, self._cited_quotations):
            if rest == passage.here or rest.length >= SHORTEST_UNQUOTED:
                stretches += [(span, self._verdict(passage, span, copied)) for span in inside(rest, spans)]
        for counted_as, group in groupby(sorted(stretches), key=lambda stretch: stretch[1].counted_as):
            parts = list(group)
            here = Span(parts[0][0].start, parts[-1][0].end)
            label: Label | None = None
            if counted_as == "matched" and _share(here, self._quotations) > 0.5:
                label = "quoted"
            elif any(verdict.label for _, verdict in parts):
                label = "referenced"
            yield passage.part(here), Verdict(counted_as, label)

    def _verdict(self, passage: Passage, sentence: Span, copied: list[Span]) -> Verdict:
        referenced = _share(sentence, self._referenced) > 0.5
        if referenced and _share(sentence, copied) < COPIED_SHARE:
            return Verdict("cited")
        if passage.candidate.source.own:
            return Verdict("self_cited")
        return Verdict("matched", "referenced" if referenced else None)

    def _spoken_for(self, reference: Span) -> Span:
        spans, blocks, own = self._work.spans, self._work.blocks, self._work.unit_at(reference.start)
        if not spans[own].overlap(reference):
            return reference
        closes = spans[own].end - reference.end < 4
        before, after = (SENTENCES_BEFORE_REFERENCE, 0) if closes else (0, SENTENCES_AFTER_REFERENCE)
        around = [
            at for at in range(own - before, own + after + 1) if 0 <= at < len(spans) and blocks[at] == blocks[own]
        ]
        return Span(spans[around[0]].start, spans[around[-1]].end)


def _has_reference(document: Document, quotation: Span, references: list[Span]) -> bool:
    reach = Span(max(0, quotation.start - REFERENCE_BEFORE_QUOTATION), quotation.end + REFERENCE_AFTER_QUOTATION)
    for reference in inside(reach, references):
        if reference.end > quotation.start:
            between = document.text[quotation.end : reference.start]
            if "\n\n" not in between or not between.strip():
                return True
        else:
            # Only one in the sentence that introduces the quotation counts.
            after = bisect_left(document.sentences, reference.end, key=lambda sentence: sentence.span.end)
            if after < len(document.sentences):
                rest = document.text[document.sentences[after].span.end : quotation.start]
                if not rest.strip():
                    return True
    return False


def _share(span: Span, cover: list[Span]) -> float:
    return sum(part.length for part in inside(span, cover)) / max(1, span.length)


def _is_in_source(reference: str, passage: Passage) -> bool:
    """A number means the same source only in the same place. A name or an address does nearby, even if mistyped."""
    wanted = "".join(reference.lower().split())
    reach, likeness = (20, 100) if len(wanted) < 12 else (500, 92)
    nearby = passage.candidate.source.text[max(0, passage.there.start - reach) : passage.there.end + reach]
    return bool(fuzz.partial_ratio(wanted, "".join(nearby.lower().split()), score_cutoff=likeness))
