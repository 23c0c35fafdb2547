"""Hashes of word shingles that ignore the order within a shingle, and a winnowed sample of them for the index."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

INDEXED_WORDS = 6
WINDOW = 5
"""With the above, any ten words that two texts share give them a common fingerprint."""
TOKEN_BYTES = 6


def word_hashes(words: Sequence[str]) -> Hashes:
    hashes = np.fromiter(map(zlib.crc32, " ".join(words).encode().split()), np.uint64, len(words))
    # CRC is linear, so sums of CRCs would collide. These are the mixing steps of SplitMix64.
    hashes = (hashes ^ hashes >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = (hashes ^ hashes >> 27) * np.uint64(0x94D049BB133111EB)
    return np.asarray(hashes ^ hashes >> 31)


def shingles(hashes: Hashes, length: int) -> Hashes:
    """A hash for the `length` words from each position. A sum is the same in any order, as if they were sorted."""
    totals = np.concatenate([np.zeros(1, np.uint64), np.cumsum(hashes, dtype=np.uint64)])
    return np.asarray(totals[length:] - totals[:-length], np.uint64)


def fingerprints(hashes: Hashes) -> tuple[NDArray[np.intp], str]:
    """The smallest shingle of every window: the word positions, and the tokens parted by spaces."""
    every = shingles(hashes, INDEXED_WORDS)
    if len(every) < WINDOW:
        return np.empty(0, np.intp), ""
    smallest = np.lib.stride_tricks.sliding_window_view(every, WINDOW).argmin(axis=1)
    positions = smallest + np.arange(len(smallest))
    positions = positions[np.diff(positions, prepend=-1) > 0]
    low_bytes = every[positions].astype("<u8").view(np.uint8).reshape(-1, 8)[:, :TOKEN_BYTES]
    return positions, low_bytes.tobytes().hex(" ", TOKEN_BYTES)
