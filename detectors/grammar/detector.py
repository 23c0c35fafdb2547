"""Grammar corrections for a document in Russian or English."""

from collections import Counter
from collections.abc import Callable, Sequence

from detectors.documents.model import BlockKind, Document, Sentence
from detectors.errors import NotMeasured
from detectors.grammar.corrector import Corrector, corrector_for
from detectors.grammar.drafts import Proposal
from detectors.grammar.explanations import CATEGORY_OF, explain
from detectors.grammar.findings import Correction, GrammarFindings
from detectors.grammar.guard import Guard
from detectors.grammar.lexicon import LANGUAGES
from detectors.grammar.typography import Typography
from detectors.inference.backbone import Encoded
from detectors.inference.models import XLMR
from detectors.language.words import count_words
from detectors.spans import outside

_CHECKED = (BlockKind.PROSE, BlockKind.LIST_ITEM, BlockKind.HEADING)


class Detector:
    def __init__(self, document: Document, correctors: Callable[[str], Corrector] = corrector_for) -> None:
        if document.language not in LANGUAGES:
            raise NotMeasured("unsupported_language", "Grammar is checked in Russian and English only.")
        self._document, self._correctors = document, correctors
        self._guard, self._typography = Guard(document), Typography(document.text)
        own_words = {
            sentence: sum(
                count_words(document.text[start:end]) for start, end in outside(sentence.span, self._guard.closed)
            )
            for sentence in document.sentences
            if sentence.kind in _CHECKED and sentence.language in LANGUAGES
        }
        self.sentences = [sentence for sentence, words in own_words.items() if words and sentence.text.strip()]
        if not self.sentences:
            raise NotMeasured("too_short", "There is no running text of the author's own to check.")
        self._words = sum(own_words.values())
        self._corrections: list[Correction] = []

    def read(self, sentences: Sequence[Sentence], encoded: Sequence[Encoded]) -> None:
        for language in LANGUAGES:
            own = [
                (sentence, states)
                for sentence, states in zip(sentences, encoded, strict=True)
                if sentence.language == language and _is_whole(states)
            ]
            if own:
                self._correct(language, [sentence for sentence, _ in own], [states for _, states in own])

    def findings(self) -> GrammarFindings:
        corrections = sorted(self._corrections, key=lambda correction: (correction["start"], correction["end"]))
        return {
            "corrections": corrections,
            "counts": dict(Counter(correction["category"] for correction in corrections).most_common()),
            "words": self._words,
            "per_1000_words": round(1000 * len(corrections) / self._words, 1),
        }

    def _correct(self, language: str, sentences: Sequence[Sentence], encoded: Sequence[Encoded]) -> None:
        drafts = self._correctors(language).correct(
            [sentence.text for sentence in sentences],
            encoded,
            lambda at, proposal: self._guard.permits(sentences[at], proposal),
        )
        for sentence, draft in zip(sentences, drafts, strict=True):
            self._corrections += [self._located(sentence, change) for change in draft.changes]

    def _located(self, sentence: Sentence, change: Proposal) -> Correction:
        start, end = sentence.locate(change.edit.start, change.edit.end)
        correction: Correction = {
            "start": start,
            "end": end,
            "original": self._document.text[start:end],
            "replacement": self._typography.dress(change.edit.replacement),
            "rule": change.rule,
            "category": CATEGORY_OF[change.rule],
            "message": "",
            "confidence": round(change.probability, 2),
        }
        correction["message"] = explain(correction, self._document.language)
        return correction


def _is_whole(encoded: Encoded) -> bool:
    """The backbone drops what is past its limit, which only a run of symbols can reach."""
    return 2 < len(encoded.ids) < XLMR.longest_input
