"""The tagger in torch. `detectors.grammar.tagger` is its twin for run time."""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from detectors.grammar.features import BUCKETS
from detectors.inference.arrays import Floats
from training.grammar.shards import STEPS_PER_DEVIATION

STATES, FROM_STATES, FROM_FACTS, HIDDEN, LAYERS = 1536, 320, 64, 192, 2


class Heads(nn.Module):
    """Is this slot wrong, and if it is, which tag mends it."""

    def __init__(self, inputs: int, tags: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(inputs, HIDDEN)
        self.wrong = nn.Linear(HIDDEN, 1)
        self.tag = nn.Linear(HIDDEN, tags)
        nn.init.constant_(self.wrong.bias, -3.0)

    def forward(self, context: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(context).relu()
        return self.wrong(hidden).squeeze(-1).float(), self.tag(hidden).float()


class Network(nn.Module):
    def __init__(self, tags: list[list[str]]) -> None:
        super().__init__()
        self.tags = tags
        self.states = nn.Linear(STATES, FROM_STATES)
        self.facts = nn.EmbeddingBag(BUCKETS, FROM_FACTS, mode="sum", padding_idx=0)
        nn.init.normal_(self.facts.weight, std=0.05)
        self.facts.weight.data[0] = 0
        self.context = nn.ModuleList(
            nn.LSTM(2 * HIDDEN, HIDDEN, batch_first=True, bidirectional=True) for _ in range(LAYERS)
        )
        self.gap = Heads(4 * HIDDEN, len(tags[0]))
        self.token = Heads(2 * HIDDEN, len(tags[1]))

    def forward(self, states: Tensor, facts: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Sentences of one length, with the int8 states of a shard."""
        known = self.facts(facts.flatten(0, 1)).unflatten(0, facts.shape[:2]).bfloat16()
        projected = self.states(self._thinned(states.bfloat16()) / STEPS_PER_DEVIATION)
        context = torch.cat([projected, known], -1)
        for layer in self.context:
            context = context + layer(self._thinned(context))[0]
        context = self._thinned(context)
        before = nn.functional.pad(context, (0, 0, 1, -1))
        return [self.gap(torch.cat([before, context], -1)), self.token(context)]

    def _thinned(self, values: Tensor) -> Tensor:
        """Dropout with one mask for a whole sentence, since drawing a mask for every token is slow on a CPU."""
        return values * nn.functional.dropout(torch.ones_like(values[:, :1]), 0.2) if self.training else values

    def export(self, path: Path, scaling: Floats) -> None:
        weights = {name: tensor.detach().half().contiguous() for name, tensor in self.state_dict().items()}
        save_file({**weights, "scaling": torch.tensor(scaling)}, path, {"tags": json.dumps(self.tags)})
