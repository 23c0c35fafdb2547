"""A detector's own layers above the frozen ones: published weights with its low-rank adapter merged in.

An adapter file holds `encoder.layer.N.MODULE.down` and `.up`, whose product is added to that module's weight.
Whatever else it holds, such as a head, belongs to the detector.
"""

import hashlib
from pathlib import Path

import numpy as np
from safetensors.numpy import load

from detectors.inference.arrays import Floats
from detectors.inference.models import BaseModel
from detectors.inference.runtime import Layers


class UpperLayers(Layers):
    def __init__(self, model: BaseModel, weights_path: Path, *, first_token_only: bool = False) -> None:
        content = weights_path.read_bytes()
        self.weights: dict[str, Floats] = {name: value.astype(np.float32) for name, value in load(content).items()}
        modules = [n.removesuffix(".up") for n in self.weights if n.startswith("encoder.layer.") and n.endswith(".up")]
        numbers = [int(module.split(".")[2]) for module in modules]
        super().__init__(
            model,
            range(min(numbers), max(numbers) + 1),
            first_token_only=first_token_only,
            variant="-" + hashlib.sha256(content).hexdigest()[:12],
            changes=lambda: {f"{m}.weight": self.weights[f"{m}.up"] @ self.weights[f"{m}.down"] for m in modules},
        )
