"""A tagger that finds the root of a Russian word, and the word families that follow from it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from wordfreq import zipf_frequency

from training.corpus import held_out, rows

_LETTERS = "абвгдежзийклмнопрстуфхцчшщъыьэюя-"
_LONGEST = 24
_MOST_PREFIXES = 5
"""A root that takes more prefixes than this among common words, like -став- or -ход-, has no one meaning."""
_COMMON_ZIPF = 3.3
_ALTERNATIONS = [(re.compile(old), new) for old, new in [
    ("[ьй]$", ""), ("(?<=..[бвмпф])л$", ""), ("(?<=..)[чц]$", "к"), ("(?<=..)жд$", "д"), ("(?<=..)ж$", "г"),
    ("(?<=..)ш$", "х"), ("(?<=..)щ$", "т"),
]]  # fmt: skip

Morphemes = list[tuple[str, str]]


def dictionary(data: Path, *, test: bool) -> dict[str, Morphemes]:
    """Tikhonov's words, each with its (letters, kind) parts. A fifth is for testing."""
    words = {}
    for row in rows(data, "coherence/ru_tikhonov"):
        word = row["word"].replace("ё", "е")
        if held_out(f"test {word}", 0.2) == test:
            parts = [part.split(":") for part in row["morphemes"].replace("ё", "е").split("/")]
            words[word] = [(letters, kind) for letters, kind in parts]
    return words


def is_taggable(word: str) -> bool:
    return len(word) <= _LONGEST and set(word) <= set(_LETTERS)


class RootTagger(nn.Module):
    """Points at the first and the last letter of the root. In a compound it takes the last root."""

    def __init__(self, width: int = 96) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(_LETTERS) + 1, width)
        self.layers = nn.ModuleList(nn.Conv1d(width, width, 5, padding=2) for _ in range(3))
        self.dropout = nn.Dropout(0.1)
        self.ends = nn.Conv1d(width, 2, 1)

    def forward(self, words: Sequence[str]) -> Tensor:
        length = len(words[0])
        hidden = self.letters(torch.tensor([[_LETTERS.index(letter) + 1 for letter in word] for word in words])).mT
        for layer in self.layers:
            hidden = hidden + self.dropout(layer(hidden).relu())
        first, last = self.ends(hidden).unbind(1)
        spans: Tensor = first[:, :, None] + last[:, None, :] + torch.full((length, length), -1e4).tril(-1)
        return spans.flatten(1)

    def fit(self, words: dict[str, Morphemes], epochs: int = 8) -> None:
        spans = {word: span for word, parts in words.items() if is_taggable(word) and (span := _last_root(parts))}
        batches = _of_one_length(list(spans), 64)
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=epochs * len(batches))
        for _ in range(epochs):
            for at in torch.randperm(len(batches)).tolist():
                wanted = torch.tensor([spans[word][0] * len(word) + spans[word][1] - 1 for word in batches[at]])
                optimiser.zero_grad()
                torch.autograd.backward(nn.functional.cross_entropy(self(batches[at]), wanted))
                optimiser.step()
                schedule.step()
        self.eval()

    @torch.inference_mode()
    def split(self, words: Sequence[str]) -> dict[str, tuple[str, str]]:
        """What precedes each word's root, and the root."""
        parts = {}
        for batch in _of_one_length(words, 512):
            for word, best in zip(batch, self(batch).argmax(1).tolist(), strict=True):
                first, last = divmod(best, len(word))
                parts[word] = word[:first], word[first : last + 1]
        return parts


def families(parts: dict[str, tuple[str, str]]) -> dict[str, str]:
    """A family is a root, or a prefix and a root where the root alone is too short or too productive."""
    plain = {word: (prefix, _without_alternation(root)) for word, (prefix, root) in parts.items()}
    prefixes = defaultdict(set)
    for word, (prefix, root) in plain.items():
        if zipf_frequency(word, "ru") >= _COMMON_ZIPF:
            prefixes[root].add(prefix)
    keys = {
        word: prefix.removeprefix("не") + root if len(root) < 4 or len(prefixes[root]) > _MOST_PREFIXES else root
        for word, (prefix, root) in plain.items()
    }
    return {word: key for word, key in keys.items() if len(key) >= 3}


def _without_alternation(root: str) -> str:
    for old, new in _ALTERNATIONS:
        root = old.sub(new, root)
    return root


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
