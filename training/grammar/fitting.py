"""The two stages of training on encoded shards, with a checkpoint that a later run continues from."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from detectors.grammar.tags import GAP, KEEP, OTHER, TOKEN
from training.grammar import shards
from training.grammar.network import Network

TOKENS_A_BATCH = 1200
RAREST_TAG = 25
"""A tag with fewer examples cannot be learnt, and counts as `other`."""


class Stage(NamedTuple):
    name: str
    shards: dict[str, int]
    """How many times an epoch sees each kind of shard."""
    epochs: int
    learning_rate: float


def fit(folder: Path, stages: Sequence[Stage], deadline: float) -> Network | None:
    """The trained network, or None if `deadline` (of `time.monotonic`) came first."""
    kinds = {kind: shards.read(folder, kind) for stage in stages for kind in stage.shards}
    checkpoint = folder / "checkpoint.pt"
    saved = torch.load(checkpoint) if checkpoint.exists() else None
    torch.manual_seed(0)
    network = Network(saved["tags"] if saved else _tag_set([shard for kind in kinds.values() for shard in kind]))
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    if saved:
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
    steps: dict[str, int] = saved["steps"] if saved else {}

    def save() -> None:
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save({**state, "tags": network.tags, "steps": steps}, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)

    for stage in stages:
        sentences = _Sentences([s for kind, times in stage.shards.items() for s in kinds[kind] * times], network.tags)
        rng = random.Random(stage.name)
        batches = [batch for _ in range(stage.epochs) for batch in sentences.batches(rng)]
        losses = []
        for step in range(steps.get(stage.name, 0), len(batches)):
            for group in optimizer.param_groups:
                group["lr"] = stage.learning_rate * min((step + 1) / 100, 1.02 - step / len(batches))
            losses.append(_step(network, optimizer, *sentences.tensors(batches[step])))
            steps[stage.name] = step + 1
            late = time.monotonic() > deadline
            if late or len(losses) % 500 == 0 or step + 1 == len(batches):
                print(f"{folder.name} {stage.name} {step + 1}/{len(batches)}: loss {np.mean(losses[-500:]):.4f}")
                save()
            if late:
                return None
    return network.eval()


def _step(network: Network, optimizer: torch.optim.Optimizer, states: Tensor, facts: Tensor, labels: Tensor) -> float:
    with torch.autocast("cpu", torch.bfloat16):
        outputs = network(states, facts)
    loss = torch.zeros(())
    for (wrong, tag), label in zip(outputs, labels.unbind(-1), strict=True):
        loss = loss + binary_cross_entropy_with_logits(wrong, (label >= 0).float(), reduction="sum")
        loss = loss + cross_entropy(tag[label >= 0], label[label >= 0], reduction="sum")
    optimizer.zero_grad()
    torch.autograd.backward(loss / TOKENS_A_BATCH)
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimizer.step()
    return loss.item() / labels[..., 0].numel()


def _tag_set(encoded: Sequence[shards.Shard]) -> list[list[str]]:
    counts = [Counter(tag for shard in encoded for tag in shard.tags[slot]) for slot in (GAP, TOKEN)]
    return [
        [OTHER, *sorted(tag for tag, count in slot.items() if count >= RAREST_TAG and tag not in (KEEP, OTHER))]
        for slot in counts
    ]


class _Sentences:
    """Batches hold sentences of exactly one length, so that nothing is padded."""

    def __init__(self, encoded: Sequence[shards.Shard], tags: list[list[str]]) -> None:
        self._shards = encoded
        numbers = [{KEEP: -1} | {tag: at for at, tag in enumerate(slot)} for slot in tags]
        self._labels = [
            np.array([[numbers[slot].get(tag, 0) for tag in shard.tags[slot]] for slot in (GAP, TOKEN)]).T
            for shard in encoded
        ]
        self._by_length: dict[int, list[tuple[int, slice]]] = defaultdict(list)
        for number, shard in enumerate(encoded):
            for length, end in zip(shard.lengths, np.cumsum(shard.lengths).tolist(), strict=True):
                self._by_length[length].append((number, slice(end - length, end)))

    def batches(self, rng: random.Random) -> Iterator[list[tuple[int, slice]]]:
        batches = []
        for length, sentences in self._by_length.items():
            rng.shuffle(sentences)
            size = TOKENS_A_BATCH // length
            batches += [sentences[at : at + size] for at in range(0, len(sentences), size)]
        rng.shuffle(batches)
        return iter(batches)

    def tensors(self, batch: Sequence[tuple[int, slice]]) -> tuple[Tensor, Tensor, Tensor]:
        return (
            torch.from_numpy(np.stack([self._shards[number].states[rows] for number, rows in batch])),
            torch.from_numpy(np.stack([self._shards[number].facts[rows] for number, rows in batch])).long(),
            torch.from_numpy(np.stack([self._labels[number][rows] for number, rows in batch])),
        )
