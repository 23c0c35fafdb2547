"""Fuses one source's runs and chains into passages, and gives each stretch of the work to one source."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from detectors.language.data import STOP_WORDS
from detectors.language.folding import folded_text
from detectors.language.words import TOKEN
from detectors.reuse.chains import Chain, Link
from detectors.reuse.findings import Kind
from detectors.reuse.keys import terms_of
from detectors.reuse.search import Candidate
from detectors.reuse.verbatim import Run
from detectors.reuse.work import Work
from detectors.spans import Span, inside, outside, union

FEWEST_COPIED_WORDS = 12
FEWEST_CONTENT_WORDS = 5
SHORTEST_REMAINDER = 50
# Characters that may lie between two pieces of one passage, in the work and in the source.
SCRAP = 40
WIDEST_GAP_HERE = 400
BRIDGING_SHARE = 0.33
WIDEST_GAP_THERE: dict[Kind, int] = {"verbatim": 500, "translation": 1000, "paraphrase": 3000}
VERBATIM_SHARE = 0.8


class Piece(NamedTuple):
    here: Span
    there: Span
    kind: Kind
    score: float


@dataclass(slots=True)
class Passage:
    candidate: Candidate
    pieces: list[Piece]
    here: Span
    others: list["Passage"] = field(default_factory=list)
    """The same stretch in other sources."""

    def part(self, span: Span) -> "Passage":
        """The part that lies in `span` of the work."""
        here = Span(max(span.start, self.here.start), min(span.end, self.here.end))
        pieces = [_cut(piece, here) for piece in self.pieces if piece.here.overlap(here)]
        nearest = min(self.pieces, key=lambda piece: abs(piece.here.start - here.start))
        others = [other.part(here) for other in self.others if other.here.overlap(here) > here.length / 2]
        return Passage(self.candidate, pieces or [nearest], here, others)

    @property
    def there(self) -> Span:
        return Span(min(piece.there.start for piece in self.pieces), max(piece.there.end for piece in self.pieces))

    @property
    def copied(self) -> list[Span]:
        return union(piece.here for piece in self.pieces if piece.kind == "verbatim")

    @property
    def kind(self) -> Kind:
        if _length(self.copied) >= VERBATIM_SHARE * self.here.length:
            return "verbatim"
        translated = _length(piece.here for piece in self.pieces if piece.kind == "translation")
        return "translation" if translated >= self.here.length / 2 else "paraphrase"

    @property
    def score(self) -> float:
        return sum(piece.score * piece.here.length for piece in self.pieces) / _length(p.here for p in self.pieces)


def passages(work: Work, candidate: Candidate) -> Iterator[Passage]:
    runs = [(run, _copied_piece(work, candidate, run)) for run in candidate.runs]
    pieces = [piece for run, piece in runs if _stands_alone(work, run)]
    starts = [piece.here.start for _, piece in runs]
    for chain in candidate.chains:
        here, there = work.span_of_units(chain.here), candidate.text.span_of_units(chain.there)
        nearby = runs[max(0, bisect_right(starts, here.start) - 1) : bisect_left(starts, here.end)]
        within = [piece for _, piece in nearby if piece.here.overlap(here) and piece.there.overlap(there)]
        if work.is_long_enough(chain.here):
            pieces += _chain_pieces(work, candidate, chain, within)
    merged: Passage | None = None
    there = Span(0, 0)
    for piece in sorted(set(pieces)):
        apart = max(piece.there.start - there.end, there.start - piece.there.end)
        both = Span(min(there.start, piece.there.start), max(there.end, piece.there.end))
        if (
            merged
            and apart <= max(WIDEST_GAP_THERE[near.kind] for near in (piece, *merged.pieces[-2:]))
            and _may_bridge(work, candidate, Span(merged.here.end, piece.here.start), both)
        ):
            merged.pieces.append(piece)
            merged.here = Span(merged.here.start, max(merged.here.end, piece.here.end))
            there = both
        else:
            if merged:
                yield merged
            merged, there = Passage(candidate, [piece], piece.here), piece.there
    if merged:
        yield merged


def attribute(found: Iterable[Passage], barred: Sequence[Span]) -> list[Passage]:
    """Passages that overlap neither each other nor `barred`. The fullest source wins, and then the oldest."""

    def precedence(passage: Passage) -> tuple[float, int]:
        return -round(passage.here.length * passage.score + _length(passage.copied), -1), passage.candidate.id

    taken = list(barred)
    winners: dict[Span, Passage] = {}
    for passage in sorted(found, key=precedence):
        for part in inside(passage.here, taken):
            winner = winners.get(taken[bisect_right(taken, part.start, key=lambda span: span.end)])
            holders = [winner, *winner.others] if winner else []
            if winner and all(holder.candidate is not passage.candidate for holder in holders):
                winner.others.append(passage.part(part))
        for part in outside(passage.here, taken):
            if part == passage.here or part.length >= SHORTEST_REMAINDER:
                winners[part] = passage.part(part)
                insort(taken, part)
    return [winners[span] for span in sorted(winners)]


def _may_bridge(work: Work, candidate: Candidate, gap: Span, there: Span) -> bool:
    """Whether the text between two pieces is a scrap, or is made of the words that the source has there."""
    if gap.length <= SCRAP or gap.length > WIDEST_GAP_HERE:
        return gap.length <= SCRAP
    language = work.units[work.unit_at(gap.start)].language
    nearby = candidate.text.content[max(0, there.start - gap.length, there.end - 3000) : there.end + gap.length]
    ours, theirs = (
        set(terms_of(TOKEN.findall(folded_text(text).lower()), language).split())
        for text in (work.content[gap.start : gap.end], nearby)
    )
    return len(ours & theirs) >= max(bool(ours), int(BRIDGING_SHARE * len(ours)))


def _stands_alone(work: Work, run: Run) -> bool:
    """Whether a run is too long to be chance, a long name or a row of numbers."""
    stop_words = STOP_WORDS.get(work.units[work.unit_of_word(run.here.start)].language, frozenset())
    words = work.words[run.here.start : run.here.stop]
    content = {word for word in words if len(word) > 2 and word.isalpha() and word not in stop_words}
    return run.agreeing >= FEWEST_COPIED_WORDS and (len(content) >= FEWEST_CONTENT_WORDS or run.agreeing >= 50)


def _copied_piece(work: Work, candidate: Candidate, run: Run) -> Piece:
    score = run.agreeing / max(len(run.here), len(run.there))
    return Piece(work.span_of_words(run.here), candidate.text.span_of_words(run.there), "verbatim", score)


def _chain_pieces(work: Work, candidate: Candidate, chain: Chain, copies: list[Piece]) -> Iterator[Piece]:
    copied = union(piece.here for piece in copies)
    yield from copies
    for link, following in zip(chain.links, [*chain.links[1:], None], strict=True):
        # A link reaches to the next, over any sentence that the chain skipped.
        here = work.span_of_units(range(link.here.start, following.here.start if following else link.here.stop))
        there = candidate.text.span_of_units(link.there)
        is_edge = following is None or link is chain.links[0]
        if not (is_edge and _only_copied(link, _length(inside(here, copied)) / here.length)):
            score = min(1.0, 0.5 + link.overlap.mutual / 2)
            yield Piece(here, there, "translation" if link.translated else "paraphrase", score)


def _only_copied(link: Link, copied_share: float) -> bool:
    """Whether a copied part explains the whole likeness, so that the rest of the sentence is the student's own."""
    return 0.3 < copied_share < 0.85 and link.overlap.ours - copied_share < 0.3 * (1 - copied_share)


def _cut(piece: Piece, span: Span) -> Piece:
    """A copy runs in step with its source, so it can be cut there too. A reworded sentence is kept whole."""
    here = Span(max(span.start, piece.here.start), min(span.end, piece.here.end))
    if piece.kind != "verbatim":
        return piece._replace(here=here)
    scale = piece.there.length / piece.here.length
    start, end = (piece.there.start + round((offset - piece.here.start) * scale) for offset in here)
    return piece._replace(here=here, there=Span(start, end))


def _length(spans: Iterable[Span]) -> int:
    return sum(span.length for span in spans)
