"""Ridge regression to +1 (machine) and -1 (human), for many folds at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from detectors.inference.arrays import Floats
from training.generated.sample import Excerpt

# Texts on one prompt or source share an error of this variance, so the fit learns from how they differ, not from
# their topic.
TOPIC_VARIANCE = 1.0
# Russian rewrites are few and close to their originals; at +1 the fit gives up on them. A fit for English
# loses by favouring them.
RUSSIAN_REWRITE_TARGET = 2.5
# Fluent essays by non-native students are few too, and are the human texts nearest to machine ones.
NON_NATIVE_CORPUS, NON_NATIVE_TARGET = "en-herbold", -2.0
TOLERANCE = 0.02
MOST_STEPS = 300


def fit_ridge(
    features: Floats | sparse.csr_array, excerpts: Sequence[Excerpt], seen: NDArray[np.bool_], language: str = "ru"
) -> Floats:
    """Weights for scoring `language`, by conjugate gradients on the dual. Column k fits the rows in `seen[:, k]`."""
    topics = _topics(excerpts)
    words = np.array([min(sum(excerpt.words), 400) for excerpt in excerpts], np.float32)
    noise = (0.4 + 100 / words)[:, None]
    residual = np.array([_target(excerpt, language) for excerpt in excerpts], np.float32)[:, None] * seen
    dual, direction, error = np.zeros_like(residual), residual.copy(), (residual**2).sum(0)
    enough = error * TOLERANCE**2
    for _ in range(MOST_STEPS):
        shared = features @ (features.T @ direction) + TOPIC_VARIANCE * (topics @ (topics.T @ direction))
        image = seen * (shared + noise * direction)
        step = error / (direction * image).sum(0)
        dual += step * direction
        residual -= step * image
        error, before = (residual**2).sum(0), error
        if (error < enough).all():
            weights: Floats = features.T @ dual
            return weights
        direction = residual + error / before * direction
    raise ArithmeticError("The ridge regression did not converge.")


def _topics(excerpts: Sequence[Excerpt]) -> sparse.csr_array:
    """A column for each group that has both labels. Discounting a one-label group would only throw its texts away."""
    groups = np.unique([excerpt.source.group for excerpt in excerpts], return_inverse=True)[1]
    members = sparse.csr_array((np.ones(len(groups), np.float32), (np.arange(len(groups)), groups)))
    human = np.bincount(groups, [excerpt.source.kind == "human" for excerpt in excerpts])
    return members[:, np.flatnonzero((human > 0) & (human < np.bincount(groups)))]


def _target(excerpt: Excerpt, language: str) -> float:
    if excerpt.source.kind == "human":
        return NON_NATIVE_TARGET if excerpt.source.corpus == NON_NATIVE_CORPUS else -1.0
    return (
        RUSSIAN_REWRITE_TARGET
        if excerpt.source.kind == "reworded" and excerpt.source.language == language == "ru"
        else 1.0
    )
