"""Negative sampling: a word's vector must pick out its neighbours, and its own correct spelling."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

import torch
from torch import Tensor, nn

from training.rove.model import WIDTH, RoVe
from training.rove.typos import one_typo

_STRETCH = 16
_STRETCHES_IN_BATCH = 48
_NEGATIVES = 192
_CONTEXT_VOCABULARY = 20_000
_MISSPELT_SHARE = 0.3
_REACH = 5


def fit(sentences: Sequence[Sequence[str]], epochs: int) -> RoVe:
    rng = Random(0)
    torch.manual_seed(0)
    stream = list(chain(*sentences))
    vocabulary, counts = zip(*Counter(stream).most_common(), strict=True)
    number = {word: at for at, word in enumerate(vocabulary)}
    numbers = torch.tensor([number[word] for word in stream[: len(stream) // _STRETCH * _STRETCH]]).view(-1, _STRETCH)
    frequency = torch.tensor(counts) / len(stream)
    drawn_as = frequency**0.75 / (frequency**0.75).sum()
    # As in word2vec, the commonest words count for less.
    importance = (1e-4 / frequency).sqrt().clamp(max=1)

    model, contexts = RoVe(), nn.Embedding(_CONTEXT_VOCABULARY, WIDTH)
    nn.init.zeros_(contexts.weight)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(numbers)).split(_STRETCHES_IN_BATCH)]
    optimiser = torch.optim.Adam([*model.parameters(), *contexts.parameters()], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=len(batches), pct_start=0.1)
    draws = torch.multinomial(drawn_as, len(batches) * _NEGATIVES, replacement=True).view(len(batches), -1)
    for batch, negatives in zip(batches, draws, strict=True):
        clean = numbers[batch]
        typed = [[vocabulary[at] for at in stretch] for stretch in clean.tolist()]
        typed = [[one_typo(w, rng) if rng.random() < _MISSPELT_SHARE else w for w in stretch] for stretch in typed]
        vectors = model(typed)

        neighbours = clean.roll(rng.choice((-1, 1)) * rng.randint(1, _REACH), 1).flatten()
        weights = importance[neighbours] * importance[clean.flatten()] * (neighbours < _CONTEXT_VOCABULARY)
        near, far = (contexts(words.clamp(max=_CONTEXT_VOCABULARY - 1)) for words in (neighbours, negatives))
        context_loss = (_contrast(vectors, near, far, neighbours, negatives) * weights).sum() / weights.sum()

        distinct, where = torch.cat([clean.flatten(), negatives]).unique(return_inverse=True)
        spelt = model.spell([vocabulary[at] for at in distinct.tolist()]).index_select(0, where)
        own, others = spelt.split([clean.numel(), _NEGATIVES])
        spelling_loss = _contrast(vectors, own, others, clean.flatten(), negatives).mean()

        optimiser.zero_grad()
        torch.autograd.backward(context_loss + spelling_loss)
        optimiser.step()
        schedule.step()
    return model.eval()


def _contrast(vectors: Tensor, right: Tensor, wrong: Tensor, right_words: Tensor, wrong_words: Tensor) -> Tensor:
    against = (vectors @ wrong.T).masked_fill(right_words[:, None] == wrong_words, -1e4)
    return -torch.cat([(vectors * right).sum(1, keepdim=True), against], 1).log_softmax(1)[:, 0]
