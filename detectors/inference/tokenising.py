"""Cuts texts into the pieces that each model knows."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from detectors.cache import prepared
from detectors.inference.models import LABSE, XLMR, BaseModel

if TYPE_CHECKING:
    from sentencepiece import SentencePieceProcessor
    from tokenizers import Tokenizer

# XLM-R numbers its pieces one higher than its SentencePiece model does, to make room for these.
OPENING, CLOSING, UNKNOWN = 0, 2, 3


class Pieces(NamedTuple):
    """The opening and closing marks are included. What is past the model's limit is not."""

    ids: list[int]
    offsets: list[tuple[int, int]]


def tokenise(model: BaseModel, texts: Sequence[str]) -> list[Pieces]:
    if model == XLMR:
        return [_xlmr_pieces(text) for text in texts]
    return [Pieces(encoding.ids, encoding.offsets) for encoding in labse_tokenizer().encode_batch(list(texts))]


@cache
def labse_tokenizer() -> "Tokenizer":
    # The tokeniser's own threads would be lost when a worker forks, and it is fast enough without them.
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(_kept(LABSE, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LABSE.longest_input)
    tokenizer.encode_special_tokens = True  # "[SEP]" in a work is text, not a command
    return tokenizer


def _xlmr_pieces(text: str) -> Pieces:
    found = _sentencepiece().encode(text, out_type="offset_mapping")
    ids = [number + 1 if number else UNKNOWN for number in found["ids"][: XLMR.longest_input - 2]]
    offsets = []
    for start, end in found["offsets"][: len(ids)]:
        # A piece leaves out the space before it, and one that is only that space stands on the next character.
        first = end - len(text[start:end].lstrip())
        offsets.append((first, max(end, first + 1)))
    return Pieces([OPENING, *ids, CLOSING], [(0, 0), *offsets, (0, 0)])


@cache
def _sentencepiece() -> "SentencePieceProcessor":
    """It loads in a third of the time that `tokenizers` takes for the same pieces, and in 200 MB less."""
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_file=str(_kept(XLMR, "sentencepiece.bpe.model")))


def _kept(model: BaseModel, name: str) -> Path:
    return prepared(f"{model.name}-{name}", lambda path: path.write_bytes(model.file(name).read_bytes()))
