"""Trains the root tagger of `detectors.coherence.roots` on Tikhonov's dictionary."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from wordfreq import top_n_list

from detectors.coherence.roots import LAYERS, LETTERS, REACH, WEIGHTS, is_taggable, split
from detectors.inference.arrays import Floats
from detectors.language.lemmas import lemma
from training.corpus import held_out, rows

_MOST_PREFIXES = 5
"""A root that takes more prefixes than this among common words, like -став- or -ход-, has no one meaning."""
_COMMON_WORD_FORMS = 40_000

Morphemes = list[tuple[str, str]]


def dictionary(data: Path, *, test: bool) -> dict[str, Morphemes]:
    """Tikhonov's words, each with its (letters, kind) parts. A fifth is for testing."""
    words = {}
    for row in rows(data, "coherence/ru_tikhonov"):
        word = row["word"].replace("ё", "е")
        if is_taggable(word) and held_out(f"test {word}", 0.2) == test:
            parts = [part.split(":") for part in row["morphemes"].replace("ё", "е").split("/")]
            words[word] = [(letters, kind) for letters, kind in parts]
    return words


def build(data: Path) -> None:
    torch.manual_seed(0)
    tagger = RootTagger()
    tagger.fit(dictionary(data, test=False))
    weights = tagger.arrays()
    prefixes = defaultdict(set)
    for word in filter(is_taggable, {lemma(form, "ru") for form in top_n_list("ru", _COMMON_WORD_FORMS)}):
        prefix, root = split(word, weights)
        prefixes[root].add(prefix)
    productive = sorted(root for root, taken in prefixes.items() if len(taken) > _MOST_PREFIXES)
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    np.savez_compressed(WEIGHTS, allow_pickle=False, productive=productive, **halves)


class RootTagger(nn.Module):
    """Points at the first and the last letter of the root, in words of one length."""

    def __init__(self, width: int = 80) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(LETTERS), width)
        self.layers = nn.ModuleList(nn.Conv1d(width, width, 2 * REACH + 1, padding=REACH) for _ in range(LAYERS))
        self.dropout = nn.Dropout(0.1)
        self.ends = nn.Linear(width, 2, bias=False)

    def forward(self, words: Sequence[str]) -> Tensor:
        length = len(words[0])
        hidden = self.letters(torch.tensor([[LETTERS.index(letter) for letter in word] for word in words])).mT
        for layer in self.layers:
            hidden = hidden + self.dropout(layer(hidden).relu())
        first, last = self.ends(hidden.mT).unbind(2)
        spans: Tensor = first[:, :, None] + last[:, None, :] + torch.full((length, length), -1e4).tril(-1)
        return spans.flatten(1)

    def fit(self, words: dict[str, Morphemes], epochs: int = 12) -> None:
        spans = {word: span for word, parts in words.items() if (span := _last_root(parts))}
        batches = _of_one_length(list(spans), 64)
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=epochs * len(batches))
        for _ in range(epochs):
            for at in torch.randperm(len(batches)).tolist():
                wanted = torch.tensor([spans[word][0] * len(word) + spans[word][1] - 1 for word in batches[at]])
                optimiser.zero_grad()
                torch.autograd.backward(nn.functional.cross_entropy(self(batches[at]), wanted))
                optimiser.step()
                schedule.step()
        self.eval()

    def arrays(self) -> dict[str, Floats]:
        state = self.state_dict()
        filters = [state[f"layers.{at}.weight"].permute(2, 1, 0).flatten(0, 1) for at in range(LAYERS)]
        return {
            "letters": state["letters.weight"].numpy(),
            "filters": np.stack(filters),
            "biases": np.stack([state[f"layers.{at}.bias"] for at in range(LAYERS)]),
            "ends": state["ends.weight"].numpy(),
        }


def _last_root(parts: Morphemes) -> tuple[int, int] | None:
    span, at = None, 0
    for letters, kind in parts:
        if kind == "ROOT":
            span = at, at + len(letters)
        at += len(letters)
    return span


def _of_one_length(words: Sequence[str], size: int) -> list[list[str]]:
    by_length = defaultdict(list)
    for word in words:
        by_length[len(word)].append(word)
    return [same[at : at + size] for same in by_length.values() for at in range(0, len(same), size)]
