"""Fits the classifier's two halves, encoder states with hand-made features and n-grams, once for each fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from detectors.generated.model import Classifier, LanguageWeights
from detectors.generated.ngrams import BUCKETS, ngram_shares
from detectors.generated.prose import LANGUAGES
from detectors.generated.style import NAMES, style_features
from detectors.inference.arrays import Floats
from training.generated.corpora import Text
from training.generated.ridge import fit_ridge
from training.generated.sample import Excerpt

# The mean squared length that each block of features is scaled to: the more, the less its weights are shrunk.
STATES_ENERGY, STYLE_ENERGY, NGRAM_ENERGY = 1.0, 0.07, 3.0
FEWEST_EXCERPTS_WITH_NGRAM = 4
# The name of a corpus or of a generator family leaves it out; this leaves out nothing.
WHOLE = "whole"


class Linear(NamedTuple):
    """Weights on raw features, and the bias, with a column for each fold."""

    weights: Floats
    bias: Floats


@dataclass(frozen=True)
class Fitted:
    folds: list[str]
    dense: dict[str, Linear]
    ngrams: dict[str, Linear]

    def classifier(self, fold: str, token_scale: Floats) -> Classifier:
        """The mean of the two halves. Fitted apart they carry over to new corpora better than one joint fit."""
        at, half, weights = self.folds.index(fold), np.float32(0.5), {}
        for language in LANGUAGES:
            dense, ngrams = self.dense[language], self.ngrams[language]
            states, style = np.split(dense.weights[:, at] * half, [-len(NAMES)])
            bias = np.array((dense.bias[at] + ngrams.bias[at]) * half)
            odds = np.zeros(2, np.float32)
            weights[language] = LanguageWeights(states, ngrams.weights[:, at] * half, style, bias, odds)
        return Classifier(token_scale, weights)


def seen_by(folds: Sequence[str], sources: Sequence[Text]) -> NDArray[np.bool_]:
    return np.array([[fold not in (source.corpus, source.family) for fold in folds] for source in sources])


def dense_features(excerpts: Sequence[Excerpt], states: Sequence[Floats]) -> Floats:
    return np.array(
        [
            np.concatenate([np.average(rows, 0, e.words), style_features(e.sentences, e.source.language)])
            for e, rows in zip(excerpts, states, strict=True)
        ],
        np.float32,
    )


def dense_energy(columns: int) -> Floats:
    states = columns - len(NAMES)
    return np.repeat([STATES_ENERGY / states, STYLE_ENERGY / len(NAMES)], [states, len(NAMES)]).astype(np.float32)


def fit_dense(
    features: Floats, energy: Floats, excerpts: Sequence[Excerpt], seen: NDArray[np.bool_]
) -> dict[str, Linear]:
    """Weights for each language, each fitted to all languages, on features standardised within each."""
    languages = np.array([excerpt.source.language for excerpt in excerpts])
    present = sorted(set(languages.tolist()))
    scaled, scales = np.zeros((len(features), features.shape[1] + len(present)), np.float32), {}
    for at, language in enumerate(present):
        rows = languages == language
        mean, scale = scales[language] = features[rows].mean(0), np.sqrt(energy) / (features[rows].std(0) + 1e-6)
        scaled[rows, len(present) :] = (features[rows] - mean) * scale
        scaled[rows, at] = 1
    fits = {}
    for at, (language, (mean, scale)) in enumerate(scales.items()):
        biases, shared = np.split(fit_ridge(scaled, excerpts, seen, language), [len(present)])
        fits[language] = Linear(shared * scale[:, None], biases[at] - (mean * scale) @ shared)
    return fits


def fit_ngrams(excerpts: Sequence[Excerpt], folds: Sequence[str]) -> Linear:
    """Weights for one language. Rare n-grams are scaled up, much as by inverse document frequency."""
    buckets, shares = zip(*(ngram_shares(excerpt.sentences) for excerpt in excerpts), strict=True)
    starts = np.cumsum([0, *map(len, buckets)], dtype=np.int32)
    features = sparse.csr_array((np.concatenate(shares), np.concatenate(buckets), starts), (len(excerpts), BUCKETS))
    kept = np.flatnonzero(np.bincount(features.indices, minlength=BUCKETS) >= FEWEST_EXCERPTS_WITH_NGRAM)
    features = features[:, kept]
    mean = features.mean(0)
    scale = np.zeros(len(kept), np.float32)
    squares = features.power(2).mean(0) - mean**2
    for kind in (kept < BUCKETS // 2, kept >= BUCKETS // 2):
        rarity = (mean[kind] + np.quantile(mean[kind], 0.9)) ** -0.4
        scale[kind] = rarity * np.sqrt(NGRAM_ENERGY / (squares[kind] @ rarity**2))
    features.data *= scale[features.indices]
    constant = sparse.csr_array(np.ones((len(excerpts), 1), np.float32))
    # Folds that leave out nothing of this language are one and the same fit.
    seen, fits = np.unique(seen_by(folds, [excerpt.source for excerpt in excerpts]), axis=1, return_inverse=True)
    fitted = fit_ridge(sparse.hstack([features, constant], "csr").tocsc(), excerpts, np.ascontiguousarray(seen))[
        :, fits
    ]
    weights = np.zeros((BUCKETS, len(folds)), np.float32)
    weights[kept] = fitted[:-1] * scale[:, None]
    return Linear(weights, fitted[-1])
