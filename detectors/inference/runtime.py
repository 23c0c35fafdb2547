"""Runs prepared models: text to input vectors, and vectors through a run of layers."""

import mmap
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np

from detectors.cache import prepared
from detectors.cores import threads
from detectors.inference.arrays import Floats
from detectors.inference.models import WIDTH, BaseModel
from detectors.inference.tokenising import tokenise

BATCH_TOKENS = 256


@dataclass(frozen=True, slots=True)
class Tokens:
    """One text's tokens, the opening and closing marks included, with a row of `states` for each."""

    ids: list[int]
    offsets: list[tuple[int, int]]
    states: Floats


def exporter() -> ModuleType:
    """Imported only when a model must be prepared, since importing `onnx` is slow."""
    from detectors.inference import export

    return export


class Inputs:
    """A model's tokeniser and embedding layer."""

    def __init__(self, model: BaseModel) -> None:
        self._model = model
        words = prepared(f"{model.name}.words", lambda path: exporter().write_word_vectors(path, model))
        with words.open("rb") as file:
            self._mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.word_vectors = np.frombuffer(self._mapped, np.float16).reshape(-1, WIDTH)
        weights = np.load(prepared(f"{model.name}.npz", lambda path: exporter().write_input_weights(path, model)))
        self._positions, self._scale, self._shift = weights["positions"], weights["scale"], weights["shift"]

    def __call__(self, texts: Sequence[str]) -> list[Tokens]:
        tokens = [Tokens(ids, offsets, self.states(ids)) for ids, offsets in tokenise(self._model, texts)]
        # The kernel maps much more than each row that is read, and in time a worker would hold the whole gigabyte.
        self._mapped.madvise(mmap.MADV_DONTNEED)
        return tokens

    def states(self, ids: Sequence[int]) -> Floats:
        states = self.word_vectors[list(ids)] + self._positions[: len(ids)]
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.einsum("ij,ij->i", states, states)[:, None] / WIDTH + self._model.norm_epsilon)
        return np.asarray(states * self._scale + self._shift, np.float32)


@cache
def inputs(model: BaseModel) -> Inputs:
    return Inputs(model)


class Layers:
    """A run of a model's layers in int8. A text's result does not depend on the others in the call."""

    def __init__(
        self,
        model: BaseModel,
        layers: range,
        *,
        first_token_only: bool = False,
        variant: str = "",
        changes: Callable[[], Mapping[str, Floats]] = dict,
    ) -> None:
        import onnxruntime

        def write(path: Path) -> None:
            exporter().write_layers(path, model, layers, changes(), first_token_only)

        name = f"{model.name}-{layers.start}-{layers.stop}{'-first' * first_token_only}{variant}.onnx"
        options = onnxruntime.SessionOptions()
        # Batches run side by side, one a core: that scales better than sharing each small product among cores.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = False  # Each session's would grow to hold a chunk's results, and never shrink.
        # The graph is written as it should run. The optimiser would fuse each sum with its normalisation, into an
        # operator that takes nine times as long as the two.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(prepared(name, write), options, ["CPUExecutionProvider"])

    def run(self, states: Sequence[Floats]) -> list[Floats]:
        results: dict[int, Floats] = {}

        def run_batch(batch: list[int]) -> None:
            padded = np.zeros((len(batch), len(states[batch[0]]), WIDTH), np.float32)
            mask = np.zeros(padded.shape[:2], np.int32)
            for row, at in enumerate(batch):
                padded[row, : len(states[at])] = states[at]
                mask[row, : len(states[at])] = 1
            output = self._session.run(None, {"states": padded, "mask": mask})[0]
            results.update({at: output[row, : len(states[at])] for row, at in enumerate(batch)})

        with ThreadPoolExecutor(threads()) as pool:
            list(pool.map(run_batch, _batches([len(rows) for rows in states])))
        return [results[at] for at in range(len(states))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions in groups of similar length, longest first, with little padding."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        if batch and (lengths[batch[0]] * len(batch) >= BATCH_TOKENS or lengths[at] < 0.8 * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch
