"""How edited prose scores."""

import json
from dataclasses import dataclass
from functools import cache
from math import sqrt

from detectors.coherence.findings import Level, Range
from detectors.coherence.lexicon import FOLDER

NORMS = FOLDER / "norms.json"
_NINE_IN_TEN = 1.645


@dataclass(frozen=True, slots=True)
class Norm:
    mean: float
    between_texts: float
    """The standard deviation of texts' own means, with the scatter of their pairs taken out."""
    between_pairs: float
    weak: float
    """One true transition in ten scores under this."""

    def typical(self, pairs: int) -> Range:
        """A mean over few pairs scatters more, so a short section gets a wider range."""
        reach = _NINE_IN_TEN * sqrt(self.between_texts**2 + self.between_pairs**2 / pairs)
        return {"low": round(max(0.0, self.mean - reach), 3), "high": round(min(1.0, self.mean + reach), 3)}


def level(score: float, typical: Range) -> Level:
    return "below" if score < typical["low"] else "above" if score > typical["high"] else "typical"


@cache
def norm(language: str) -> Norm:
    return Norm(**json.loads(NORMS.read_text(encoding="utf-8"))[language])
