"""The BME encoding of a word, and the recurrent encoder that reads it in context."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

ALPHABET = "abcdefghijklmnopqrstuvwxyzабвгдежзийклмнопрстуфхцчшщъыьэюя0"
EDGE = 3
WIDTH = 128
_SYMBOLS = len(ALPHABET) + 1
BME_SIZE = (2 * EDGE + 1) * _SYMBOLS


@lru_cache(maxsize=200_000)
def bme(word: str) -> tuple[int, ...]:
    """The places of the word's BME vector that hold a one, repeated where the middle part counts more.

    The vector is the first letters one by one (B), the sum of all letters (M), and the last letters one by one (E).
    """
    letters = [ALPHABET.find("0" if c.isdigit() else c) + 1 for c in word.lower().replace("ё", "е")]
    beginning = [slot * _SYMBOLS + letter for slot, letter in enumerate(letters[:EDGE])]
    end = [(2 * EDGE - slot) * _SYMBOLS + letter for slot, letter in enumerate(letters[::-1][:EDGE])]
    return (*beginning, *(EDGE * _SYMBOLS + letter for letter in letters), *end)


class RoVe(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.EmbeddingBag(BME_SIZE, 2 * WIDTH, mode="sum")
        nn.init.normal_(self.letters.weight, std=0.2)
        self.word = nn.Linear(2 * WIDTH, WIDTH)
        self.context = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.output = nn.Linear(2 * WIDTH, WIDTH)

    @classmethod
    def load(cls, folder: Path, language: str) -> "RoVe":
        model = cls()
        model.load_state_dict(load_file(weights_path(folder, language)))
        return model.eval()

    def spell(self, words: Sequence[str]) -> Tensor:
        """A vector for each word from its letters alone."""
        places = [bme(word) for word in words]
        starts = torch.tensor([0, *accumulate(map(len, places[:-1]))])
        vectors: Tensor = self.word(self.letters(torch.tensor(list(chain(*places))), starts).relu())
        return vectors

    def forward(self, texts: Sequence[Sequence[str]]) -> Tensor:
        """A vector for each word in its context, text after text. No text may be empty."""
        spelt = self.spell(list(chain(*texts)))
        lengths = [len(text) for text in texts]
        if len(set(lengths)) == 1:  # Several times as fast as the packed path, and training always takes it.
            context = self.context(spelt.view(len(texts), -1, WIDTH))[0].flatten(0, 1)
        else:
            packed = pack_sequence(list(spelt.split(lengths)), enforce_sorted=False)
            context = torch.cat(unpack_sequence(self.context(packed)[0]))
        vectors: Tensor = self.output(torch.cat([spelt, context], 1))
        return vectors


def weights_path(folder: Path, language: str) -> Path:
    return folder / f"rove-{language}.safetensors"
