"""The torch twin of `detectors.coherence.head`."""

import torch
from torch import Tensor, nn

from detectors.coherence import cues
from detectors.coherence.head import MATCH_SHARPNESS, MATCH_STEPS, MATCH_WIDTH, MOST_TOKENS
from training.pairs import Batch


class PairHead(nn.Module):
    """Reads standardised states. A pair's features are its `alignment` followed by its `cues`."""

    def __init__(self, width: int = 768, channels: int = 128, summary: int = 96, dropout: float = 0.2) -> None:
        super().__init__()
        self.tokens = nn.Linear(width, channels)
        self.summary = nn.Linear(5 * channels, 2 * summary)
        self.compare = nn.Linear(3 * summary + 2 * len(MATCH_STEPS) * MATCH_WIDTH + 1, channels)
        self.cues = nn.Linear(cues.COUNT, channels)
        self.follows = nn.Linear(channels, 1)
        self.linked = nn.Linear(channels, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, batch: Batch) -> Tensor:
        packed = self.tokens(batch.states[batch.mask]).relu().float()
        channels = packed.new_zeros(*batch.mask.shape, packed.shape[1]).index_put((batch.mask,), packed)
        lengths = batch.mask.sum(1)
        last = channels[torch.arange(len(lengths)), lengths - 2]
        pooled = [channels.sum(1) / lengths[:, None], channels.max(1).values, channels[:, 0], channels[:, 1], last]
        as_first, as_second = self.summary(self.dropout(torch.cat(pooled, 1))).float().chunk(2, 1)
        before, after = as_first[batch.first], as_second[batch.second]

        best_first, best_second, cosine, told = batch.features.split([MOST_TOKENS, MOST_TOKENS, 1, cues.COUNT], 1)
        narrow = channels[..., :MATCH_WIDTH] / lengths[:, None, None].sqrt()
        matched = (
            _matched(narrow.index_select(0, batch.first), best_first),
            _matched(narrow.index_select(0, batch.second), best_second),
        )
        hidden = self.compare(torch.cat([before, after, before * after, *matched, cosine * 4], 1))
        # The rules' own inputs reach only the first output, or the second would have nothing to learn.
        return torch.cat([self.follows((hidden + self.cues(told)).relu()), self.linked(hidden.relu())], 1)


def loss(logits: Tensor, batch: Batch) -> Tensor:
    """Labels are (true neighbour, linked by a rule, weight). A pair has one of the first two, and NaN for the other."""
    follows, linked, weight = batch.labels.unbind(1)
    order = nn.functional.binary_cross_entropy_with_logits(logits[:, 0], follows.nan_to_num(), reduction="none")
    regression = (logits[:, 1].sigmoid() - linked.nan_to_num()).square()
    return (weight * torch.where(follows.isnan(), regression, order)).mean()


def _matched(channels: Tensor, best: Tensor) -> Tensor:
    steps = torch.from_numpy(MATCH_STEPS)[:, None]
    strengths = ((best[:, None, : channels.shape[1]] - steps) * MATCH_SHARPNESS).sigmoid()
    with torch.autocast("cpu", enabled=False):
        return (strengths @ channels).flatten(1)
