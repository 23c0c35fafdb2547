"""The cross-language dictionary: each language's frequent terms, their meaning vectors and their translations."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detectors.inference.arrays import Floats
from detectors.inference.embedding import embed
from detectors.inference.tokenising import labse_tokenizer

FOLDER = Path(__file__).parent.parent / "weights" / "dictionary"
DIMENSIONS = 160
TRANSLATIONS = 4
LEVELS = 16


class Lexicon:
    """One language's part. A term's number is its rank by frequency."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._file = dict(np.load(FOLDER / f"{language}.npz"))
        self.terms: list[str] = self._file["terms"].tobytes().decode().split()
        self.ranks = {term: rank for rank, term in enumerate(self.terms)}

    @cached_property
    def vectors(self) -> Floats:
        """Unit vectors in a space that all six languages share."""
        return unpack(self._file["vectors"])

    def translations(self, language: str) -> NDArray[np.uint16]:
        """For each term, the numbers of the nearest terms of another language."""
        return np.asarray(self._file[language])

    def embed(self, terms: Sequence[str]) -> Floats:
        """Vectors for terms that the dictionary lacks. This runs LaBSE."""
        return unit((embed_terms(terms, self.language) - self._file["centre"]) @ _projection())


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def embed_terms(terms: Sequence[str], language: str) -> Floats:
    """LaBSE minds case, so a name or a German noun gets its capital back if that splits it into fewer pieces."""
    if language == "hy":
        terms = [term.replace("եւ", "և") for term in terms]
    tokenizer = labse_tokenizer()
    first, second = list(terms), [term.capitalize() for term in terms]
    if language == "de":
        first, second = second, first
    return embed([min(pair, key=lambda word: len(tokenizer.encode(word))) for pair in zip(first, second, strict=True)])


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def pack(vectors: Floats) -> NDArray[np.uint8]:
    """Unit vectors at four bits a number. A third of a standard deviation is the best step for normal values."""
    levels = np.clip(np.floor(vectors * DIMENSIONS**0.5 * 3 + LEVELS / 2), 0, LEVELS - 1).astype(np.uint8)
    return np.asarray(levels[:, : DIMENSIONS // 2] << 4 | levels[:, DIMENSIONS // 2 :])


def unpack(packed: NDArray[np.uint8]) -> Floats:
    return unit(np.hstack([packed >> 4, packed & 15]).astype(np.float32) - (LEVELS - 1) / 2)


@cache
def _projection() -> Floats:
    return np.asarray(np.load(FOLDER / "projection.npz")["projection"], np.float32)
