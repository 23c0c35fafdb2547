"""The trainable twin of `detectors.inference.adapters`: frozen published layers with low-rank adapters."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from detectors.inference.export import published
from detectors.inference.models import HEADS, BaseModel


class AdaptedLinear(nn.Module):
    weight: Tensor
    bias: Tensor

    def __init__(self, model: BaseModel, name: str, rank: int) -> None:
        super().__init__()
        self.name = name
        for part in ("weight", "bias"):
            value = torch.from_numpy(published(model, f"{name}.{part}")).bfloat16()
            self.register_buffer(part, value, persistent=False)
        self.down = nn.Parameter(torch.randn(rank, self.weight.shape[1]) / self.weight.shape[1] ** 0.5)
        self.up = nn.Parameter(torch.zeros(self.weight.shape[0], rank))

    def forward(self, states: Tensor) -> Tensor:
        states = states.bfloat16()
        change = functional.linear(functional.linear(states, self.down.bfloat16()), self.up.bfloat16())
        return functional.linear(states, self.weight, self.bias) + change


class FrozenNorm(nn.Module):
    weight: Tensor
    bias: Tensor

    def __init__(self, model: BaseModel, name: str) -> None:
        super().__init__()
        self.epsilon = model.norm_epsilon
        for part in ("weight", "bias"):
            self.register_buffer(part, torch.from_numpy(published(model, f"{name}.{part}")), persistent=False)

    def forward(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states.float(), self.weight.shape, self.weight, self.bias, self.epsilon)


class AdaptedLayer(nn.Module):
    def __init__(self, model: BaseModel, number: int, rank: int) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}."
        self.projections = nn.ModuleList(
            AdaptedLinear(model, f"{prefix}attention.self.{part}", rank) for part in ("query", "key", "value")
        )
        self.mix = AdaptedLinear(model, f"{prefix}attention.output.dense", rank)
        self.mix_norm = FrozenNorm(model, f"{prefix}attention.output.LayerNorm")
        self.widen = AdaptedLinear(model, f"{prefix}intermediate.dense", rank)
        self.narrow = AdaptedLinear(model, f"{prefix}output.dense", rank)
        self.narrow_norm = FrozenNorm(model, f"{prefix}output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor, first_token_only: bool) -> Tensor:
        asking = states[:, :1] if first_token_only else states
        query, key, value = (
            project(rows).unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for project, rows in zip(self.projections, (asking, states, states), strict=True)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None, :])
        states = self.mix_norm(asking + self.mix(attended.transpose(1, 2).flatten(2)))
        result: Tensor = self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return result


class UpperLayers(nn.Module):
    """Layers of a base model, numbered from 0, in bfloat16. Only the adapters learn; a rate near 1e-3 suits them."""

    def __init__(self, model: BaseModel, layers: range, rank: int = 32, *, first_token_only: bool = False) -> None:
        super().__init__()
        self.layers = nn.ModuleList(AdaptedLayer(model, number, rank) for number in layers)
        self.first_token_only = first_token_only

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(states, mask.bool(), self.first_token_only and layer is self.layers[-1])
        return states

    def save(self, path: Path, head: Mapping[str, Tensor]) -> None:
        """Write the adapters and the detector's own `head` in half precision."""
        tensors = dict(head)
        for module in self.modules():
            if isinstance(module, AdaptedLinear):
                tensors |= {f"{module.name}.down": module.down, f"{module.name}.up": module.up}
        save_file({name: tensor.detach().half().contiguous() for name, tensor in tensors.items()}, path)


def pad(states: Sequence[NDArray[np.floating]]) -> tuple[Tensor, Tensor]:
    """Cached token vectors of several texts as one batch, with its mask."""
    batch = nn.utils.rnn.pad_sequence([torch.from_numpy(np.array(rows, np.float32)) for rows in states], True)
    return batch, torch.arange(batch.shape[1]) < torch.tensor([len(rows) for rows in states])[:, None]
