"""Scores a work's own prose, fragment by fragment, and flags what human writers almost never produce."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from detectors.documents.model import Document, Sentence
from detectors.errors import NotMeasured
from detectors.generated.calibration import load
from detectors.generated.findings import Fragment, GeneratedFindings, Part, SectionEstimate
from detectors.generated.fragments import FEWEST_WORDS
from detectors.generated.model import CALIBRATION, ScoredFragment, ScoredSentence, as_work, pooled_states, shipped
from detectors.generated.prose import LANGUAGES, own_sentences, prose_sentences
from detectors.generated.significance import adjusted
from detectors.language.words import count_words
from detectors.spans import Span

if TYPE_CHECKING:
    from detectors.inference.backbone import Encoded

FEWEST_PROSE_WORDS = 150


class Detector:
    def __init__(self, document: Document, calibration: Path | None = None) -> None:
        too_short = NotMeasured(
            "too_short", f"Estimating generated text needs at least {FEWEST_PROSE_WORDS} words of running prose."
        )
        if document.language not in LANGUAGES:
            if count_words(document.text) < FEWEST_PROSE_WORDS:
                raise too_short
            raise NotMeasured("unsupported_language", "Generated text is estimated in Russian and English only.")
        if sum(count_words(sentence.text) for sentence in prose_sentences(document)) < FEWEST_PROSE_WORDS:
            raise too_short
        self._document, self._own = document, own_sentences(document)
        if sum(own.words for own in self._own) < FEWEST_WORDS:
            raise NotMeasured("too_short", f"Fewer than {FEWEST_WORDS} words are left outside quotations.")
        self._classifier, model = shipped()
        self._references = load(CALIBRATION, model) | (load(calibration, model) if calibration else {})
        self._scored: list[ScoredSentence] = []
        self.sentences = [own.sentence for own in self._own]
        starts = [section.span.start for section in document.sections]
        self._section_numbers = [bisect_right(starts, sentence.span.start) - 1 for sentence in self.sentences]

    def read(self, sentences: Sequence[Sentence], encoded: Sequence["Encoded"]) -> None:
        for sentence, tokens in zip(sentences, encoded, strict=True):
            states = pooled_states(tokens, self._classifier.token_scale)
            words = self._own[len(self._scored)].words
            self._scored.append(self._classifier.score_sentence(sentence.text, sentence.language, words, states))

    def scored_fragments(self) -> list[ScoredFragment]:
        places = zip(self._section_numbers, (sentence.language for sentence in self.sentences), strict=True)
        breaks = [at for at, (before, after) in enumerate(pairwise(places), 1) if before != after]
        return self._classifier.score_fragments(self._scored, breaks)

    def findings(self) -> GeneratedFindings:
        scored = self.scored_fragments()
        p_values = np.concatenate([self._references[f.language].rule.human.p_values(*as_work([f])) for f in scored])
        reference = self._references[self._document.language]
        flags = adjusted(p_values) <= reference.rule.level
        fragments = [self._fragment(*found) for found in zip(scored, p_values.tolist(), flags.tolist(), strict=True)]
        probability, flagged_share, words = _means([(fragment, fragment["words"]) for fragment in fragments])
        return GeneratedFindings(
            probability=probability,
            flagged=bool(flags.any()),
            flagged_share=flagged_share,
            words=words,
            level=reference.rule.level,
            false_alarms=reference.false_alarms,
            sections=self._sections(scored, fragments),
            fragments=fragments,
        )

    def _fragment(self, scored: ScoredFragment, p_value: float, flagged: bool) -> Fragment:
        spans: list[Span] = []
        for span in (part for at in scored.sentences for part in self._own[at].parts):
            if spans and not self._document.text[spans[-1].end : span.start].strip():
                span = Span(spans.pop().start, span.end)
            spans.append(span)
        return Fragment(
            start=spans[0].start,
            end=spans[-1].end,
            parts=[Part(start=span.start, end=span.end) for span in spans],
            words=scored.words,
            probability=round(self._classifier.probability(scored), 4),
            p_value=float(f"{p_value:.4g}"),
            flagged=flagged,
        )

    def _sections(self, scored: Sequence[ScoredFragment], fragments: Sequence[Fragment]) -> list[SectionEstimate]:
        contents = defaultdict(list)
        for found, fragment in zip(scored, fragments, strict=True):
            for at in found.sentences:
                contents[self._section_numbers[at]].append((fragment, self._own[at].words))
        sections = []
        for number, sentences in contents.items():
            section = self._document.sections[number]
            probability, flagged_share, words = _means(sentences)
            sections.append(
                SectionEstimate(
                    title=section.title,
                    start=section.span.start,
                    end=section.span.end,
                    words=words,
                    probability=probability,
                    flagged=any(fragment["flagged"] for fragment, _ in sentences),
                    flagged_share=flagged_share,
                )
            )
        return sections


def _means(weighted: Sequence[tuple[Fragment, int]]) -> tuple[float, float, int]:
    """The mean probability, the flagged share and the number of words."""
    total = sum(words for _, words in weighted)
    probability = sum(fragment["probability"] * words for fragment, words in weighted) / total
    flagged = sum(words for fragment, words in weighted if fragment["flagged"]) / total
    return round(probability, 4), round(flagged, 4), total
