"""The tagger's verdicts on sentences and on their edited versions, within a budget."""

from collections.abc import Sequence
from typing import NamedTuple

from detectors.grammar.tagger import Tagger, Verdicts
from detectors.grammar.tokens import Token, tokenize
from detectors.inference.backbone import Encoded, encode

REREAD_SHARE, REREAD_ALWAYS = {"ru": 0.2, "en": 0.4}, 1500
"""Beyond the shared pass, this share of the characters may be encoded again, and this many besides."""
_ASSUMED_TOKENS = 150


class Reading(NamedTuple):
    tokens: list[Token]
    verdicts: list[Verdicts]

    def doubt(self, start: int, end: int, margin: int) -> float:
        """The expected number of errors in these characters and `margin` tokens on each side."""
        first = sum(token.end < start for token in self.tokens)
        last = sum(token.start <= end + 1 for token in self.tokens)
        return sum(float(slot.wrong[max(0, first - margin) : last + margin].sum()) for slot in self.verdicts)


class Reader(dict[str, Reading]):
    def __init__(self, tagger: Tagger, texts: Sequence[str], encoded: Sequence[Encoded]) -> None:
        self.tagger = tagger
        self._allowance = REREAD_ALWAYS + REREAD_SHARE[tagger.lexicon.language] * sum(map(len, texts))
        self._add(texts, encoded)
        self._tokens = sum(len(reading.tokens) for reading in self.values())
        self._doubt = sum(float(slot.wrong.sum()) for reading in self.values() for slot in reading.verdicts)

    def density(self, usual: float) -> float:
        """How many times more errors than `usual` the original sentences seem to have. Near 1 for a short text."""
        return (self._doubt / usual + _ASSUMED_TOKENS) / (self._tokens + _ASSUMED_TOKENS)

    def read(self, texts: Sequence[str], share: float = 1.0) -> None:
        """Read texts in their order until `share` of what is left of the budget is spent."""
        reserve, chosen = self._allowance * (1 - share), []
        for text in dict.fromkeys(texts):
            if text not in self and text.strip() and self._allowance - len(text) >= reserve:
                self._allowance -= len(text)
                chosen.append(text)
        if chosen:
            self._add(chosen, encode(chosen))

    def _add(self, texts: Sequence[str], encoded: Sequence[Encoded]) -> None:
        sentences = [tokenize(text) for text in texts]
        self.update(zip(texts, map(Reading, sentences, self.tagger(sentences, encoded)), strict=True))
