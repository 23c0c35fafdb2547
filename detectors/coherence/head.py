"""The pair model: a narrow head that aligns the encoder states of two sentences. `training` holds its torch twin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from detectors.coherence.lexicon import FOLDER
from detectors.inference.arrays import Floats

WEIGHTS = FOLDER / "head.safetensors"
MOST_TOKENS = 64
MATCH_WIDTH = 32
"""How many of a token's channels are pooled by how well the other sentence matches it."""
MATCH_STEPS = np.array([0.25, 0.4, 0.55, 0.7], np.float32)
MATCH_SHARPNESS = 15.0
_KEPT_AT_END = 24


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a pair needs of one sentence."""

    directions: Floats
    channels: Floats
    summary: Floats


def kept_tokens(states: Floats) -> Floats:
    """Of a long sentence the head reads both ends, where it joins its neighbours."""
    if len(states) <= MOST_TOKENS:
        return states
    return np.concatenate([states[: MOST_TOKENS - _KEPT_AT_END], states[-_KEPT_AT_END:]])


def directions(standard: Floats) -> Floats:
    """Unit vectors of the tokens and, in the last row, of their mean. `<s>` and `</s>` match nothing."""
    rows = np.vstack([standard, standard.mean(0)])
    rows[[0, -2]] = 0
    units: Floats = rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-6)
    return units


def alignment(first: Floats, second: Floats) -> Floats:
    """Each token's best cosine in the other sentence, padded, for one and then the other; then that of the means."""
    cosines = first[:-1] @ second[:-1].T
    aligned = np.zeros(2 * MOST_TOKENS + 1, np.float32)
    aligned[: len(cosines)] = cosines.max(1)
    aligned[MOST_TOKENS : MOST_TOKENS + cosines.shape[1]] = cosines.max(0)
    aligned[-1] = first[-1] @ second[-1]
    return aligned


class Head:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights

    def read(self, states: Sequence[Floats], language: str) -> list[Reading]:
        """Takes the encoder's states of each sentence."""
        kept = [kept_tokens(one) for one in states]
        standard = (np.concatenate(kept) - self._weights[f"mean_{language}"]) / self._weights[f"spread_{language}"]
        channels = np.maximum(self._linear("tokens", standard), 0)
        cuts = np.cumsum([len(one) for one in kept[:-1]], dtype=int)
        each = np.split(channels, cuts)
        pooled = np.array([np.concatenate([one.mean(0), one.max(0), one[0], one[1], one[-2]]) for one in each])
        return [
            Reading(directions(tokens), own[:, :MATCH_WIDTH], summary)
            for tokens, own, summary in zip(
                np.split(standard, cuts), each, self._linear("summary", pooled), strict=True
            )
        ]

    def logits(self, pairs: Sequence[tuple[Reading, Reading]], cues: Floats) -> Floats:
        """For each pair: that the second sentence is the true next one, and that a rule links the two."""
        inputs = np.array([_compared(first, second) for first, second in pairs])
        hidden = self._linear("compare", inputs)
        follows = self._linear("follows", np.maximum(hidden + self._linear("cues", cues), 0))
        return np.hstack([follows, self._linear("linked", np.maximum(hidden, 0))])

    def score(self, evidence: Sequence[float]) -> float:
        """A transition's score, from its `context.evidence`."""
        return float(sigmoid(np.array(evidence, np.float32) @ self._weights["context"]))

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


def sigmoid(logits: Floats) -> Floats:
    squashed: Floats = (1 + np.tanh(logits / 2)) / 2
    return squashed


@cache
def shipped_head() -> Head:
    return Head(load_file(WEIGHTS))


def _compared(first: Reading, second: Reading) -> Floats:
    aligned = alignment(first.directions, second.directions)
    before, after = np.split(first.summary, 2)[0], np.split(second.summary, 2)[1]
    matched = _matched(first.channels, aligned[:MOST_TOKENS]), _matched(second.channels, aligned[MOST_TOKENS:-1])
    return np.concatenate([before, after, before * after, *matched, aligned[-1:] * 4])


def _matched(channels: Floats, best: Floats) -> Floats:
    """What kinds of token the other sentence echoes, at each strength of echo."""
    strengths = sigmoid((best[: len(channels), None] - MATCH_STEPS) * MATCH_SHARPNESS)
    pooled: Floats = (strengths.T @ channels).ravel() / np.float32(len(channels) ** 0.5)
    return pooled
