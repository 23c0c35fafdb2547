"""Reuse detection from end to end."""

from detectors.documents.model import Document
from detectors.errors import NotMeasured
from detectors.language.data import LANGUAGES
from detectors.language.lexicon import lexicon
from detectors.reuse import classifier
from detectors.reuse.boilerplate import left_out
from detectors.reuse.citation import Credit, Verdict
from detectors.reuse.counting import recount
from detectors.reuse.findings import LeftOut, Match, ReuseFindings, Shares, SourcePassage
from detectors.reuse.keys import terms_of
from detectors.reuse.library import Library
from detectors.reuse.meaning import meanings
from detectors.reuse.passages import Passage, attribute, passages
from detectors.reuse.search import Search, Stages
from detectors.reuse.verification import Verifier
from detectors.reuse.work import Work
from detectors.spans import Span, outside, union

FEWEST_WORDS = 15
FEWEST_BESIDE_STOCK = 8
WHOLE_CASCADE = Stages()
# A short phrase that this many sources share is the common coin of its field.
COMMON_PHRASE_SOURCES = 5
COMMON_PHRASE_WORDS = 20


def find_reuse(document: Document, library: Library | None, stages: Stages = WHOLE_CASCADE) -> ReuseFindings:
    if len(document.text.split(None, FEWEST_WORDS)) < FEWEST_WORDS:
        raise NotMeasured("too_short", f"Reuse is measured on texts of at least {FEWEST_WORDS} words.")
    if document.language not in LANGUAGES:
        raise NotMeasured(
            "unsupported_language", "Reuse is measured in Russian, English, Armenian, Spanish, French and German."
        )
    if library is None or not library.index.count(library.collections):
        raise NotMeasured("no_sources", "There were no sources to compare the work with.")
    work = Work(document)
    omitted = left_out(work, library.template)
    stock = [Span(part["start"], part["end"]) for part in omitted if part["reason"] == "stock_phrase"]
    barred = union(Span(part["start"], part["end"]) for part in omitted if part["reason"] != "stock_phrase")
    candidates = Search(work, library, stages).candidates()
    Verifier(work, stages).confirm(candidates)
    found = [passage for candidate in candidates for passage in passages(work, candidate)]
    kept = []
    for passage in attribute((p for p in found if _words(work, p.here, stock) >= FEWEST_BESIDE_STOCK), barred):
        if len(passage.others) + 1 >= COMMON_PHRASE_SOURCES and _words(work, passage.here, []) < COMMON_PHRASE_WORDS:
            omitted += [LeftOut(start=s, end=e, reason="stock_phrase") for s, e in outside(passage.here, stock)]
        else:
            kept.append(passage)
    credit = Credit(work, kept)
    uncounted = ReuseFindings(
        shares=Shares(original=1, matched=0, cited=0, self_cited=0),
        counted_characters=0,
        matches=[_match(*judged) for passage in kept for judged in credit.judge(passage)],
        sources=[],
        left_out=sorted(omitted, key=lambda part: part["start"]),
        cited=credit.cited(),
    )
    findings = recount(uncounted, document.text)
    if not findings["counted_characters"]:
        raise NotMeasured("too_short", "The work holds nothing but a title page, contents or the template.")
    return findings


def warm_up() -> None:
    meanings(["Ready."])
    classifier.load()
    for language in ("ru", "en"):
        terms_of(lexicon(language).terms[:1], language)


def _words(work: Work, span: Span, without: list[Span]) -> int:
    return sum(len(work.content[start:end].split()) for start, end in outside(span, without))


def _match(passage: Passage, verdict: Verdict) -> Match:
    return Match(
        start=passage.here.start,
        end=passage.here.end,
        kind=passage.kind,
        counted_as=verdict.counted_as,
        label=verdict.label,
        score=round(passage.score, 3),
        source=_source_passage(passage),
        also_in=[_source_passage(other) for other in passage.others],
    )


def _source_passage(passage: Passage) -> SourcePassage:
    candidate, (start, end) = passage.candidate, passage.there
    return SourcePassage(
        id=candidate.id,
        name=candidate.source.name,
        language=candidate.text.units[candidate.text.unit_at(start)].language,
        own=candidate.source.own,
        start=start,
        end=end,
        excerpt=candidate.source.text[start:end],
        kind=passage.kind,
    )
