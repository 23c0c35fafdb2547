"""The classifier: linear in a sentence's encoder states and n-grams, and in a fragment's hand-made features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from detectors.generated.calibration import ScoredWork
from detectors.generated.fragments import cut
from detectors.generated.ngrams import ngram_shares
from detectors.generated.prose import LANGUAGES
from detectors.generated.style import style_features
from detectors.inference.arrays import Floats

if TYPE_CHECKING:
    from detectors.inference.backbone import Encoded

FOLDER = Path(__file__).parent.parent / "weights" / "generated"
WEIGHTS = FOLDER / "classifier.npz"
CALIBRATION = FOLDER / "calibration.json"
# A few of XLM-R's dimensions take huge values at some tokens, and would swamp a mean.
MOST_DEVIATIONS = 5.3


class ScoredSentence(NamedTuple):
    text: str
    language: str
    words: int
    score: float


class ScoredFragment(NamedTuple):
    sentences: range
    language: str
    words: int
    score: float


@dataclass(frozen=True)
class LanguageWeights:
    states: Floats
    ngrams: Floats
    style: Floats
    bias: Floats
    # Slope and intercept that turn a score into the log odds of a machine author.
    odds: Floats


@dataclass(frozen=True)
class Classifier:
    token_scale: Floats
    weights: dict[str, LanguageWeights]

    def score_sentence(self, text: str, language: str, words: int, states: Floats) -> ScoredSentence:
        weights = self.weights[language]
        buckets, shares = ngram_shares([text])
        return ScoredSentence(text, language, words, float(weights.states @ states + weights.ngrams[buckets] @ shares))

    def score_fragments(self, sentences: Sequence[ScoredSentence], breaks: Iterable[int] = ()) -> list[ScoredFragment]:
        scores = np.array([s.score + float(self.weights[s.language].bias) for s in sentences])
        words = np.array([sentence.words for sentence in sentences])
        fragments = []
        for within in cut(scores, words, breaks):
            own = sentences[within.start : within.stop]
            languages: Counter[str] = Counter()
            for sentence in own:
                languages[sentence.language] += sentence.words
            language = languages.most_common(1)[0][0]
            style = self.weights[language].style @ style_features([sentence.text for sentence in own], language)
            score = np.average(scores[within], weights=words[within]) + style
            fragments.append(ScoredFragment(within, language, languages.total(), float(score)))
        return fragments

    def probability(self, fragment: ScoredFragment) -> float:
        slope, intercept = self.weights[fragment.language].odds
        return float(0.5 + 0.5 * np.tanh((slope * fragment.score + intercept) / 2))

    def save(self, path: Path) -> None:
        arrays = {
            f"{language}.{name}": array.astype(np.float16 if name == "ngrams" else np.float32)
            for language, weights in self.weights.items()
            for name, array in vars(weights).items()
        }
        np.savez_compressed(path, allow_pickle=False, token_scale=self.token_scale, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            names = LanguageWeights.__annotations__
            weights = {
                language: LanguageWeights(*(arrays[f"{language}.{name}"].astype(np.float32) for name in names))
                for language in LANGUAGES
            }
            return cls(arrays["token_scale"], weights)


def pooled_states(encoded: "Encoded", token_scale: Floats) -> Floats:
    """The sentence's mean token after the last shared layer, and after the middle one."""
    mean, deviation = token_scale
    last = np.clip((encoded.states - mean) / deviation, -MOST_DEVIATIONS, MOST_DEVIATIONS)
    return np.concatenate([last.mean(0), encoded.middle.mean(0)])


def as_work(fragments: Sequence[ScoredFragment]) -> ScoredWork:
    return ScoredWork(np.array([f.score for f in fragments]), np.array([f.words for f in fragments], float))


def fingerprint(weights: Path) -> str:
    return sha256(weights.read_bytes()).hexdigest()[:16]


@cache
def shipped() -> tuple[Classifier, str]:
    """The classifier, and the fingerprint that ties a calibration to it."""
    return Classifier.load(WEIGHTS), fingerprint(WEIGHTS)
