"""The paper's task models, kept small. Word vectors stay frozen."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from benchmarks.noise.vectors import View
from training.rove.model import ALPHABET

HIDDEN = 48
_LETTERS_IN_WORD = 12
_BATCH = 48


class Texts(NamedTuple):
    """Padded: [texts, words, ...]. `words` has unit vectors, and after each a mark for a capital letter."""

    words: Tensor
    letters: Tensor
    mask: Tensor

    @classmethod
    def of(cls, views: Sequence[View]) -> "Texts":
        words = normalize(pad_sequence([torch.tensor(view.words) for view in views], batch_first=True), dim=2)
        capitals = pad_sequence([torch.tensor([t[0].isupper() for t in v.tokens]) for v in views], batch_first=True)
        letters = pad_sequence([torch.tensor([_spelt(t) for t in v.tokens]) for v in views], batch_first=True)
        return cls(4 * torch.cat([words, capitals[..., None]], 2), letters, letters[..., 0] > 0)

    def take(self, chosen: Tensor) -> "Texts":
        longest = int(self.mask[chosen].sum(1).max())
        return Texts(*(part[chosen, :longest] for part in self))


def train(model: nn.Module, texts: Texts, loss: Callable[[Texts, Tensor], Tensor], epochs: int) -> None:
    """`loss` gets a batch and the numbers of its texts. Texts of like length go together."""
    optimiser = torch.optim.Adam(model.parameters(), 1e-2, fused=True)
    for _ in range(epochs):
        batches = (texts.mask.sum(1) + 4 * torch.rand(len(texts.mask))).argsort().split(_BATCH)
        for at in torch.randperm(len(batches)).tolist():
            optimiser.zero_grad()
            torch.autograd.backward(loss(texts.take(batches[at]), batches[at]))
            optimiser.step()
    model.eval()


class LetterFilters(nn.Module):
    """A convolution over letters, with each filter's maximum."""

    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(ALPHABET) + 2, 12, padding_idx=0)
        self.filters = nn.Linear(3 * 12, HIDDEN)

    def forward(self, texts: Texts) -> Tensor:
        windows = self.letters(texts.letters).unfold(2, 3, 1).flatten(3)
        strongest: Tensor = self.filters(windows).max(2).values.relu()
        return strongest * texts.mask[..., None]


class CharCNN(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.filters = LetterFilters()
        self.decide = nn.Sequential(nn.Dropout(0.2), nn.Linear(HIDDEN, classes))

    def forward(self, texts: Texts) -> Tensor:
        logits: Tensor = self.decide(self.filters(texts).max(1).values)
        return logits


class WordRNN(nn.Module):
    """A GRU over word vectors or, as CharCNN-WordRNN, over what letter filters make of each word."""

    def __init__(self, width: int, classes: int, *, from_letters: bool = False) -> None:
        super().__init__()
        self.filters = LetterFilters() if from_letters else None
        self.reader = nn.GRU(HIDDEN if from_letters else width, HIDDEN, batch_first=True)
        self.decide = nn.Sequential(nn.Dropout(0.3), nn.Linear(HIDDEN, classes))

    def forward(self, texts: Texts) -> Tensor:
        states = self.reader(self.filters(texts) if self.filters else texts.words)[0]
        logits: Tensor = self.decide(states[torch.arange(len(states)), texts.mask.sum(1) - 1])
        return logits


class BiLSTMCRF(nn.Module):
    def __init__(self, width: int, followers: Tensor, *, with_letters: bool) -> None:
        """`followers` counts which tag follows which. Starting from it saves most of the few steps there are."""
        super().__init__()
        self.filters = LetterFilters() if with_letters else None
        self.reader = nn.LSTM(width + HIDDEN * with_letters, HIDDEN, batch_first=True, bidirectional=True)
        self.emit = nn.Linear(2 * HIDDEN, len(followers))
        self.crf = CRF(len(followers), batch_first=True)
        self.crf.transitions.data = (followers + 0.1).log().log_softmax(1)

    def forward(self, texts: Texts) -> Tensor:
        words = torch.cat([texts.words, self.filters(texts)], 2) if self.filters else texts.words
        emissions: Tensor = self.emit(self.reader(words)[0])
        return emissions


class ABAE(nn.Module):
    """An autoencoder that rebuilds a sentence's attended vector from a few aspect vectors, without labels."""

    def __init__(self, texts: Texts, aspects: int = 14) -> None:
        super().__init__()
        words = texts.words[texts.mask][:, :-1]
        self.centre = words.mean(0)
        sample = normalize(words[torch.randperm(len(words))[:1500]] - self.centre).numpy()
        seed = int(torch.randint(1 << 30, ()))
        centres = KMeans(aspects, n_init=1, max_iter=20, random_state=seed).fit(sample).cluster_centers_
        self.aspects = nn.Parameter(normalize(torch.from_numpy(np.asarray(centres, np.float32))))
        self.attention = nn.Parameter(torch.ones(words.shape[1]))
        self.choose = nn.Linear(words.shape[1], aspects)
        self.choose.weight.data = 8 * self.aspects.data.clone()

    def forward(self, texts: Texts) -> tuple[Tensor, Tensor, Tensor]:
        """Each sentence's plain mean, its attended vector, and its weights over aspects."""
        words = normalize(texts.words[..., :-1] - self.centre, dim=2) * texts.mask[..., None]
        mean = normalize(words.sum(1))
        attention = (words @ (mean * self.attention)[..., None]).masked_fill(~texts.mask[..., None], -1e4).softmax(1)
        attended = normalize((attention * words).sum(1))
        return mean, attended, self.choose(attended).softmax(1)

    def loss(self, texts: Texts) -> Tensor:
        mean, attended, weights = self(texts)
        rebuilt, aspects = normalize(weights @ self.aspects), normalize(self.aspects)
        margins: Tensor = (1 - (rebuilt * attended).sum(1, keepdim=True) + rebuilt @ mean.T).relu()
        return margins.mean() + 0.1 * (aspects @ aspects.T - torch.eye(len(aspects))).square().sum()


@lru_cache(maxsize=100_000)
def _spelt(word: str) -> list[int]:
    letters = [ALPHABET.find(letter) + 2 for letter in word.lower()[:_LETTERS_IN_WORD]]
    return letters + [0] * (_LETTERS_IN_WORD - len(letters))
