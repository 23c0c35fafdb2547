"""Hashed character and word n-grams of a sentence."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from detectors.language.data import STOP_WORDS

BITS = 19
BUCKETS = 2 << BITS

_TOKEN = re.compile(r"\w+|[^\w\s]")
_DIGIT = re.compile(r"\d")
_FUNCTION_WORDS = frozenset(STOP_WORDS["ru"]) | frozenset(STOP_WORDS["en"])
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def ngram_shares(sentences: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The buckets that occur, and each one's share among the n-grams of its kind. Word n-grams have the upper half."""
    buckets, shares = [], []
    for offset, extract in ((0, _character_ngrams), (BUCKETS // 2, _word_ngrams)):
        found, counts = np.unique(np.concatenate([extract(sentence) for sentence in sentences]), return_counts=True)
        buckets.append(found + offset)
        shares.append(counts / counts.sum())
    return np.concatenate(buckets), np.concatenate(shares, dtype=np.float32)


def _character_ngrams(sentence: str) -> NDArray[np.int32]:
    padded = f" {_DIGIT.sub('0', sentence)} "
    return _hashed(np.frombuffer(padded.encode("utf-32-le"), np.uint32).astype(np.uint64), orders=(2, 3, 4, 5))


def _word_ngrams(sentence: str) -> NDArray[np.int32]:
    """Words and their pairs, and longer runs with content words cut to their endings, which hides the topic."""
    tokens = ["^", *_TOKEN.findall(_DIGIT.sub("0", sentence.lower()))]
    skeleton = [token if token in _FUNCTION_WORDS or len(token) < 3 else "~" + token[-2:] for token in tokens]
    words = np.array([crc32(token.encode()) for token in tokens], np.uint64)
    shapes = np.array([crc32(token.encode(), 1) for token in skeleton], np.uint64)
    return np.concatenate([_hashed(words, orders=(1, 2)), _hashed(shapes, orders=(2, 3))])


def _hashed(symbols: NDArray[np.uint64], orders: tuple[int, ...]) -> NDArray[np.int32]:
    hashes, found = (symbols + np.uint64(1)) * _MIXER, []
    for order in range(1, max(orders) + 1):
        if order in orders:
            found.append(hashes >> np.uint64(64 - BITS))
        hashes = ((hashes[:-1] ^ (hashes[:-1] >> np.uint64(29))) + symbols[order:]) * _MIXER
    return np.concatenate(found).astype(np.int32)
