"""XLM-R's frozen lower layers, run once a sentence for the generated-text, grammar and coherence detectors."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from detectors.inference.arrays import Floats
from detectors.inference.models import XLMR
from detectors.inference.runtime import Layers, inputs

MIDDLE_LAYER = 4
SHARED_LAYERS = 8
CHUNKS_AHEAD = 1


@dataclass(frozen=True, slots=True)
class Encoded:
    """A text's tokens, `<s>` and `</s>` included, with their vectors after the shared and the middle layer."""

    ids: list[int]
    offsets: list[tuple[int, int]]
    states: Floats
    middle: Floats


def encode(texts: Sequence[str]) -> list[Encoded]:
    """Encode each text on its own. Tokens past the model's limit of 512 are dropped."""
    lower, upper = _halves()
    tokens = inputs(XLMR)(texts)
    middles = lower.run([text.states for text in tokens])
    return [
        Encoded(text.ids, text.offsets, states, middle)
        for text, states, middle in zip(tokens, upper.run(middles), middles, strict=True)
    ]


@contextmanager
def encoded_ahead(chunks: Sequence[Sequence[str]]) -> Iterator[Iterator[list[Encoded]]]:
    """Each chunk's encoding, begun at once. Python keeps only one core busy, so the encoder runs beside it."""
    encoder = ThreadPoolExecutor(1)
    begun = deque(encoder.submit(encode, chunk) for chunk in chunks[:CHUNKS_AHEAD])

    def results() -> Iterator[list[Encoded]]:
        for chunk in chunks[CHUNKS_AHEAD:]:
            begun.append(encoder.submit(encode, chunk))
            yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()

    try:
        yield results()
    finally:
        encoder.shutdown(cancel_futures=True)


@cache
def _halves() -> tuple[Layers, Layers]:
    return Layers(XLMR, range(MIDDLE_LAYER)), Layers(XLMR, range(MIDDLE_LAYER, SHARED_LAYERS))
