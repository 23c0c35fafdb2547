"""The trainable twin of `detectors.reuse.classifier`."""

import torch
from torch import Tensor, nn

from detectors.inference.embedding import SHARED_LAYERS
from detectors.inference.models import LABSE, LAYERS, WIDTH
from training.adapters import UpperLayers
from training.pairs import Batch

RANK = 16


class CrossEncoder(nn.Module):
    """It starts out repeating the log-odds that it is given, and learns to correct them."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = UpperLayers(LABSE, range(SHARED_LAYERS, LAYERS), RANK, first_token_only=True)
        self.sides = nn.Parameter(torch.randn(2, WIDTH) * 0.05)
        self.head = nn.Parameter(torch.zeros(WIDTH))
        self.calibration = nn.Parameter(torch.tensor([1.0, 0.0]))

    def forward(self, batch: Batch) -> Tensor:
        lengths = batch.mask.sum(1).tolist()
        joined = [
            torch.cat([batch.states[at, : lengths[at]] + self.sides[side] for side, at in enumerate(pair)])
            for pair in zip(batch.first.tolist(), batch.second.tolist(), strict=True)
        ]
        states = nn.utils.rnn.pad_sequence(joined, batch_first=True)
        mask = torch.arange(states.shape[1]) < torch.tensor([len(pair) for pair in joined])[:, None]
        correction = (self.layers(states, mask)[:, 0] * self.head).sum(1)
        odds = correction + self.calibration[0] * batch.features[:, 0] + self.calibration[1]
        return torch.stack([torch.zeros_like(odds), odds], dim=1)
