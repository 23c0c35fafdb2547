"""Train a sentence-pair model with simpletransformers on states that the frozen layers gave once a sentence."""

import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from safetensors.torch import load_file, save_file
from simpletransformers.classification import ClassificationArgs, ClassificationModel
from simpletransformers.losses import FocalLoss
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

States = Sequence[NDArray[Any]]
"""One array [tokens, width] a sentence. A sentence vector is an array of one row."""


class Pair(NamedTuple):
    """`first` and `second` index the states. `features` is whatever else the model reads about the pair."""

    first: int
    second: int
    label: ArrayLike
    features: ArrayLike = ()


@dataclass(frozen=True)
class Batch:
    """Each sentence appears once in `states` [sentences, tokens, width], however many pairs it is in."""

    states: Tensor
    mask: Tensor
    first: Tensor
    second: Tensor
    labels: Tensor
    features: Tensor


Loss = Callable[[Tensor, Batch], Tensor]


def focal_loss(gamma: float = 2.0, alpha: float | None = None) -> Loss:
    """For logits [pairs, 2]. `alpha` is the weight of class 0, and 1 - alpha that of class 1."""
    focal = FocalLoss(alpha=alpha, gamma=gamma)
    return lambda logits, batch: focal(logits, batch.labels.long())


def collate(states: States, pairs: Sequence[Pair]) -> Batch:
    used, where = np.unique([(pair.first, pair.second) for pair in pairs], return_inverse=True)
    first, second = torch.from_numpy(where.reshape(-1, 2)).unbind(1)
    sentences = [torch.tensor(states[at]) for at in used]
    lengths = torch.tensor([len(sentence) for sentence in sentences])
    return Batch(
        states=pad_sequence(sentences, batch_first=True).float(),
        mask=torch.arange(int(lengths.max())) < lengths[:, None],
        first=first,
        second=second,
        labels=torch.from_numpy(np.array([pair.label for pair in pairs], np.float32)),
        features=torch.from_numpy(np.array([pair.features for pair in pairs], np.float32)),
    )


def train(
    model: nn.Module,
    states: States,
    groups: Sequence[Sequence[Pair]],
    loss: Loss,
    *,
    epochs: int,
    groups_per_batch: int,
    learning_rate: float,
    cycles: int = 1,
    weight_decay: float = 0.01,
    bfloat16: bool = True,
    seconds: float = math.inf,
    checkpoint: Path | None = None,
) -> None:
    """Fit the parameters of `model` that require gradients. Its forward takes a `Batch` and gives logits.

    The pairs of a group stay in one batch, so sentences that they share are worked on once. The learning rate falls
    along a cosine, `cycles` times. Training stops after `seconds`, starts from the weights in `checkpoint` if that
    exists, and writes them there after every epoch.
    """
    if checkpoint and checkpoint.exists():
        model.load_state_dict(load_file(checkpoint), strict=False)
    batches = _Batches(states, groups, groups_per_batch, time.monotonic() + seconds)
    if checkpoint:
        batches.after_epoch = lambda: save(model, checkpoint)
    with tempfile.TemporaryDirectory() as scratch:
        args = ClassificationArgs(
            num_train_epochs=epochs,
            learning_rate=learning_rate,
            weight_decay=weight_decay,
            scheduler="cosine_with_hard_restarts_schedule_with_warmup",
            cosine_schedule_num_cycles=cycles,
            output_dir=scratch,
            tensorboard_dir=scratch,
            fp16=False,
            no_save=True,
            silent=True,
        )
        _CachedStatesModel(model, args, loss, bfloat16).train(batches, scratch, show_running_loss=False)
    model.eval()


@torch.inference_mode()
def predict(model: nn.Module, states: States, pairs: Sequence[Pair], batch_size: int = 128) -> NDArray[np.float32]:
    model.eval()
    logits = [model(collate(states, pairs[at : at + batch_size])) for at in range(0, len(pairs), batch_size)]
    return torch.cat(logits).float().numpy()


def save(model: nn.Module, path: Path) -> None:
    """Write only what training changes."""
    partial = path.with_suffix(".partial")
    save_file({name: p.detach().contiguous() for name, p in model.named_parameters() if p.requires_grad}, partial)
    os.replace(partial, path)


class _Batches:
    def __init__(self, states: States, groups: Sequence[Sequence[Pair]], size: int, deadline: float) -> None:
        self.states, self.groups, self.size, self.deadline = states, groups, size, deadline
        self.after_epoch: Callable[[], None] = lambda: None

    def __len__(self) -> int:
        return math.ceil(len(self.groups) / self.size)

    def __iter__(self) -> Iterator[Batch]:
        for chosen in torch.randperm(len(self.groups)).split(self.size):
            if time.monotonic() > self.deadline:
                break
            yield collate(self.states, [pair for at in chosen.tolist() for pair in self.groups[at]])
        self.after_epoch()


class _CachedStatesModel(ClassificationModel):
    """The library's training loop around our module. Its own constructor would load the whole frozen encoder."""

    def __init__(self, model: nn.Module, args: ClassificationArgs, loss: Loss, bfloat16: bool) -> None:
        self.model, self.args, self.loss_fct, self.bfloat16 = model, args, loss, bfloat16
        self.device, self.num_labels, self.is_sweeping = "cpu", 2, False

    def _get_inputs_dict(self, batch: Batch) -> Batch:
        return batch

    def _calculate_loss(self, model: nn.Module, inputs: Batch, loss_fct: Loss, **_: object) -> tuple[Tensor]:
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            logits = model(inputs)
        return (loss_fct(logits.float(), inputs),)
