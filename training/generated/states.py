"""The encoder's pooled states of the sample's sentences, cached on disk so that the encoder runs once."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from detectors.generated.model import pooled_states
from detectors.inference.arrays import Floats
from detectors.inference.backbone import encode
from training.generated.sample import Excerpt

SHARD_EXCERPTS = 100


def token_scale(excerpts: Sequence[Excerpt], work: Path) -> Floats:
    path = work / "scale.npy"
    if not path.exists():
        tokens = np.concatenate([one.states for one in encode([excerpt.sentences[0] for excerpt in excerpts[:400]])])
        np.save(path, np.stack([tokens.mean(0), tokens.std(0)]))
    scale: Floats = np.load(path)
    return scale


def encode_sample(excerpts: Sequence[Excerpt], work: Path, seconds: float) -> bool:
    """Encode what is not yet cached, for about `seconds`. Says whether all is done."""
    deadline = time.monotonic() + seconds
    scale = token_scale(excerpts, work)
    for at in range(0, len(excerpts), SHARD_EXCERPTS):
        path = work / f"pooled-{at:06}.npy"
        if path.exists():
            continue
        if time.monotonic() > deadline:
            return False
        encoded = encode([text for excerpt in excerpts[at : at + SHARD_EXCERPTS] for text in excerpt.sentences])
        np.save(work / "partial.npy", np.array([pooled_states(one, scale) for one in encoded], np.float16))
        (work / "partial.npy").replace(path)
        print(f"encoded {min(at + SHARD_EXCERPTS, len(excerpts))} of {len(excerpts)} excerpts", flush=True)
    return True


def load_states(excerpts: Sequence[Excerpt], work: Path) -> list[Floats]:
    """A matrix for each excerpt, with a row for each sentence."""
    pooled = np.concatenate([np.load(path) for path in sorted(work.glob("pooled-*.npy"))], dtype=np.float32)
    return np.split(pooled, np.cumsum([len(excerpt.sentences) for excerpt in excerpts])[:-1])
