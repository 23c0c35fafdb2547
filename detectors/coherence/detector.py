"""Scores each pair of neighbouring sentences of prose, and sums the scores up by section."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from statistics import fmean
from typing import NamedTuple

import numpy as np

from detectors.coherence.context import LOOK_BACK, evidence
from detectors.coherence.cues import cues
from detectors.coherence.findings import LINK_KINDS, CoherenceFindings, Level, Link, Pair, Range, SectionScore
from detectors.coherence.head import Reading, shipped_head, sigmoid
from detectors.coherence.lexicon import LANGUAGES as SCORED_LANGUAGES
from detectors.coherence.links import measured_kinds, ties
from detectors.coherence.norms import level, norm
from detectors.coherence.words import Words, words_of
from detectors.documents.model import BlockKind, Document, Sentence
from detectors.errors import NotMeasured
from detectors.inference.backbone import Encoded
from detectors.language.data import LANGUAGES

FEWEST_PAIRS = 3
_MOST_WEAKEST = 10
_LINKS_OF_A_KIND = 3


class _Read(NamedTuple):
    sentence: Sentence
    words: Words
    reading: Reading


class Detector:
    def __init__(self, document: Document) -> None:
        if document.language not in LANGUAGES:
            raise NotMeasured("unsupported_language", "Coherence is not measured in this language.")
        self._document = document
        self._neighbours = list(_neighbours(document))
        if len(self._neighbours) < FEWEST_PAIRS:
            raise NotMeasured("too_short", f"Coherence needs at least {FEWEST_PAIRS + 1} sentences of running prose.")
        self._is_scored = document.language in SCORED_LANGUAGES
        paired = dict.fromkeys(sentence for pair in self._neighbours for sentence in pair)
        self.sentences: list[Sentence] = list(paired) if self._is_scored else []
        self._continuing = {second for _, second in self._neighbours}
        self._recent: deque[_Read] = deque(maxlen=LOOK_BACK)
        self._pairs: list[Pair] = []
        self._link_scores: list[float] = []

    def read(self, sentences: Sequence[Sentence], encoded: Sequence[Encoded]) -> None:
        if not sentences:
            return
        head, language = shipped_head(), self._document.language
        transitions = []
        for sentence, reading in zip(sentences, head.read([one.states for one in encoded], language), strict=True):
            current = _Read(sentence, words_of(sentence.text, language), reading)
            if sentence in self._continuing:
                transitions.append((list(self._recent), current))
            else:
                self._recent.clear()
            self._recent.append(current)
        if transitions:
            self._score(transitions)

    def findings(self) -> CoherenceFindings:
        language = self._document.language
        pairs = self._pairs if self._is_scored else self._unscored_pairs()
        having = Counter(kind for pair in pairs for kind in {link[0] for link in pair["links"]})
        measured = measured_kinds(language)
        score, typical, standing = _summary(pairs, language)
        return {
            "score": score,
            "typical": typical,
            "level": standing,
            "link_score": round(fmean(self._link_scores), 4) if self._link_scores else None,
            "features": {
                kind: round(having[kind] / len(pairs), 4) if kind in measured else None for kind in LINK_KINDS
            },
            "sections": list(self._sections(pairs)),
            "pairs": pairs,
            "weakest": _weakest(pairs, language),
        }

    def _score(self, transitions: Sequence[tuple[list[_Read], _Read]]) -> None:
        head = shipped_head()
        pairs = [(other, current) for earlier, current in transitions for other in earlier]
        told = np.array([cues(a.words, b.words) for a, b in pairs], np.float32)
        logits = head.logits([(a.reading, b.reading) for a, b in pairs], told)
        each = np.split(logits, np.cumsum([len(earlier) for earlier, _ in transitions[:-1]], dtype=int))
        for ((*further, a), b), own in zip(transitions, each, strict=True):
            score = head.score(evidence(own[:, 0].tolist(), [other.words for other in (*further, a)], b.words))
            self._pairs.append(_pair(a.sentence, b.sentence, a.words, b.words, round(score, 3)))
            self._link_scores.append(float(sigmoid(own[-1])[1]))

    def _unscored_pairs(self) -> list[Pair]:
        language = self._document.language
        return [_pair(a, b, words_of(a.text, language), words_of(b.text, language), None) for a, b in self._neighbours]

    def _sections(self, pairs: list[Pair]) -> Iterator[SectionScore]:
        starts = [pair["start"] for pair in pairs]
        for section in self._document.sections:
            if own := pairs[bisect_left(starts, section.span.start) : bisect_left(starts, section.span.end)]:
                score, typical, standing = _summary(own, self._document.language)
                yield {
                    "title": section.title,
                    "start": section.span.start,
                    "end": section.span.end,
                    "pairs": len(own),
                    "score": score,
                    "typical": typical,
                    "level": standing,
                }


def _neighbours(document: Document) -> Iterator[tuple[Sentence, Sentence]]:
    """A heading, list, table or sentence in another language parts the prose around it. A footnote does not."""
    previous = None
    for sentence in document.sentences:
        if sentence.kind is BlockKind.FOOTNOTE:
            continue
        is_prose = sentence.kind is BlockKind.PROSE and sentence.language == document.language
        if is_prose and not any(map(str.isalpha, sentence.text)):
            continue
        if is_prose and previous:
            yield previous, sentence
        previous = sentence if is_prose else None


def _pair(first: Sentence, second: Sentence, first_words: Words, second_words: Words, score: float | None) -> Pair:
    links: list[Link] = []
    counts: Counter[str] = Counter()
    for kind, a, b in ties(first_words, second_words):
        counts[kind] += 1
        if counts[kind] <= _LINKS_OF_A_KIND:
            links.append((kind, *first.locate(a.start, a.end), *second.locate(b.start, b.end)))
    return {
        "start": first.span.start,
        "first_end": first.span.end,
        "second_start": second.span.start,
        "end": second.span.end,
        "score": score,
        "new_paragraph": first.block != second.block,
        "links": links,
    }


def _summary(pairs: Sequence[Pair], language: str) -> tuple[float | None, Range | None, Level | None]:
    scores = [score for pair in pairs if (score := pair["score"]) is not None]
    if not scores:
        return None, None, None
    mean, typical = round(fmean(scores), 4), norm(language).typical(len(scores))
    return mean, typical, level(mean, typical)


def _weakest(pairs: Sequence[Pair], language: str) -> list[int]:
    scored = [(score, at) for at, pair in enumerate(pairs) if (score := pair["score"]) is not None]
    return [at for score, at in nsmallest(_MOST_WEAKEST, scored) if score < norm(language).weak]
