"""The trained tagger: two bidirectional LSTM layers over the backbone's states, then two heads for every slot."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from detectors.cores import threads
from detectors.grammar.features import fact_buckets, token_states
from detectors.grammar.lexicon import Lexicon
from detectors.grammar.tokens import Token
from detectors.inference.arrays import Floats, Integers
from detectors.inference.backbone import Encoded

SENTENCES_A_BATCH = 75
_LSTM_PARTS = ("weight_ih", "weight_hh", "bias_ih")


class Verdicts(NamedTuple):
    """For one kind of slot, a row for each token."""

    wrong: Floats
    """The probability that the slot needs mending."""
    tags: Floats
    """The probability of each tag, given that it does."""


class Tagger:
    def __init__(self, path: Path, lexicon: Lexicon) -> None:
        with safe_open(path, "numpy") as file:
            self._weights: dict[str, Floats] = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
            self.tags: list[list[str]] = json.loads(file.metadata()["tags"])
        self.lexicon = lexicon
        for name in [name for name in self._weights if "bias_hh" in name]:
            self._weights[name.replace("_hh", "_ih")] += self._weights.pop(name)
        # sigmoid(x) = (tanh(x / 2) + 1) / 2, so with three gates' weights halved one tanh serves all four.
        for name, tensor in self._weights.items():
            if name.startswith("context"):
                halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), len(tensor) // 4)
                self._weights[name] = np.ascontiguousarray(tensor.T * halves)

    def __call__(self, sentences: Sequence[Sequence[Token]], encoded: Sequence[Encoded]) -> list[list[Verdicts]]:
        """For each sentence, none of them empty, the verdicts on its gaps and on its tokens."""
        facts = [fact_buckets(tokens, self.lexicon) for tokens in sentences]
        mean, deviation = self._weights["scaling"]

        def tag(batch: slice) -> list[list[Verdicts]]:
            states = np.concatenate(
                [token_states(*pair) for pair in zip(sentences[batch], encoded[batch], strict=True)]
            )
            states -= mean
            states /= deviation
            # Training kept states as int8, and so never saw a larger value.
            states.clip(-5.3, 5.3, out=states)
            return self.verdicts(states, np.concatenate(facts[batch], dtype=np.int64), list(map(len, facts[batch])))

        batches = [slice(at, at + SENTENCES_A_BATCH) for at in range(0, len(sentences), SENTENCES_A_BATCH)]
        with ThreadPoolExecutor(threads()) as pool:
            return [verdicts for batch in pool.map(tag, batches) for verdicts in batch]

    def verdicts(self, states: Floats, facts: Integers, lengths: Sequence[int]) -> list[list[Verdicts]]:
        """`states` are standardised, and the sentences follow one another in both arrays."""
        ends = np.cumsum(lengths)
        starts = ends - lengths
        context = np.hstack([self._linear("states", states), self._weights["facts.weight"][facts].sum(1)])
        longest_first = np.argsort(starts - ends)
        alive = [longest_first[: np.count_nonzero(ends - starts > step)] for step in range(max(lengths))]
        forward = [starts[rows] + step for step, rows in enumerate(alive)]
        backward = [ends[rows] - 1 - step for step, rows in enumerate(alive)]
        for layer in ("context.0", "context.1"):
            context += np.hstack(
                [self._lstm(layer, "l0", context, forward), self._lstm(layer, "l0_reverse", context, backward)]
            )
        before = np.roll(context, 1, axis=0)
        before[starts] = 0
        slots = self._heads("gap", np.hstack([before, context])), self._heads("token", context)
        return [
            [Verdicts(slot.wrong[start:end], slot.tags[start:end]) for slot in slots]
            for start, end in zip(starts, ends, strict=True)
        ]

    def _lstm(self, layer: str, direction: str, inputs: Floats, steps: Sequence[Integers]) -> Floats:
        """All sentences advance together. Each step lists its rows, and the sentences that end first come last."""
        from_input, from_hidden, bias = (self._weights[f"{layer}.{name}_{direction}"] for name in _LSTM_PARTS)
        size = len(from_hidden)
        driven = inputs @ from_input
        driven += bias
        outputs = np.empty((len(inputs), size), np.float32)
        hidden = cell = np.zeros((len(steps[0]), size), np.float32)
        for rows in steps:
            gates = np.tanh(driven[rows] + hidden[: len(rows)] @ from_hidden)
            admit, forget, news, show = (gates[:, at : at + size] for at in range(0, 4 * size, size))
            cell = 0.5 * ((forget + 1) * cell[: len(rows)] + (admit + 1) * news)
            outputs[rows] = hidden = 0.5 * (show + 1) * np.tanh(cell)
        return outputs

    def _heads(self, slot: str, context: Floats) -> Verdicts:
        hidden = np.maximum(self._linear(f"{slot}.hidden", context), 0)
        scores = self._linear(f"{slot}.tag", hidden)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return Verdicts(_sigmoid(self._linear(f"{slot}.wrong", hidden)[:, 0]), odds / odds.sum(axis=1, keepdims=True))

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


def _sigmoid(values: Floats) -> Floats:
    return np.asarray(0.5 * np.tanh(0.5 * values) + 0.5, np.float32)
