"""LaBSE sentence vectors: close for sentences that mean the same, in whatever language."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from detectors.cache import prepared
from detectors.inference.arrays import Floats
from detectors.inference.models import LABSE, LAYERS, WIDTH
from detectors.inference.runtime import Layers, exporter, inputs

SHARED_LAYERS = 10
"""The sentence-pair classifier reads the token vectors of this layer."""
TEXTS_AT_ONCE = 512


def embed(texts: Sequence[str]) -> Floats:
    """A unit vector for each text."""
    parts = [pool(token_states(texts[at : at + TEXTS_AT_ONCE])) for at in range(0, len(texts), TEXTS_AT_ONCE)]
    return np.concatenate([np.empty((0, WIDTH), np.float32), *parts])


def token_states(texts: Sequence[str]) -> list[Floats]:
    return _lower().run([tokens.states for tokens in inputs(LABSE)(texts)])


def pool(states: Sequence[Floats]) -> Floats:
    """Finish what `token_states` began."""
    top, weight, bias = _top()
    vectors = np.tanh(np.concatenate(top.run(states)) @ weight.T + bias)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


@cache
def _lower() -> Layers:
    return Layers(LABSE, range(SHARED_LAYERS))


@cache
def _top() -> tuple[Layers, Floats, Floats]:
    dense = np.load(prepared(f"{LABSE.name}-pooling.npz", lambda path: exporter().write_pooling_weights(path, LABSE)))
    return Layers(LABSE, range(SHARED_LAYERS, LAYERS), first_token_only=True), dense["weight"], dense["bias"]
