import numpy as np
import pytest

pytest.importorskip("simpletransformers", reason="only training/requirements.txt installs it")

import torch
from safetensors.torch import load_file

from training import pairs


class SameDirection(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.frozen = torch.nn.Linear(4, 4).requires_grad_(False)
        self.head = torch.nn.Linear(4, 2)

    def forward(self, batch):
        vectors = batch.states.sum(1) / batch.mask.sum(1, keepdim=True)
        return self.head(vectors[batch.first] * vectors[batch.second])


def test_a_head_learns_from_cached_states_and_only_it_is_saved(tmp_path):
    torch.manual_seed(0)
    states = [np.full((1 + n % 3, 4), (-1) ** n, np.float16) for n in range(12)]
    examples = [pairs.Pair(a, b, int(a % 2 == b % 2)) for a in range(12) for b in range(12)]
    model, checkpoint = SameDirection(), tmp_path / "head.safetensors"
    options = {"epochs": 4, "groups_per_batch": 16, "learning_rate": 0.1, "cycles": 2, "checkpoint": checkpoint}

    pairs.train(model, states, [[pair] for pair in examples], pairs.focal_loss(), **options)

    assert pairs.predict(model, states, examples).argmax(1).tolist() == [pair.label for pair in examples]
    assert set(load_file(checkpoint)) == {"head.weight", "head.bias"}
