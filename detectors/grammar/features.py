"""The tagger's inputs for each token: the backbone's states, and hashed facts about the word."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from detectors.grammar.lexicon import Lexicon
from detectors.grammar.tokens import Token, is_word
from detectors.inference.arrays import Floats
from detectors.inference.backbone import Encoded

BUCKETS = 16_384
FACTS = 24
"""A token's facts are padded to this many with bucket 0, which stands for nothing."""


def fact_buckets(tokens: Sequence[Token], lexicon: Lexicon) -> NDArray[np.int16]:
    buckets = np.zeros((len(tokens), FACTS), np.int16)
    for at, token in enumerate(tokens):
        row = (_bucket(_gap_fact(tokens[at - 1], token, lexicon) if at else "first"), *_word_facts(token.text, lexicon))
        buckets[at, : len(row)] = row
    return buckets


def token_states(tokens: Sequence[Token], encoded: Encoded) -> Floats:
    """For each token the mean state of its first and last subword, and the middle layer's state of the last."""
    starts, ends = np.array(encoded.offsets[1:-1] or [(0, 0)]).T
    # A token past the backbone's limit gets the last subword; the detector leaves such sentences alone.
    first = np.minimum(np.searchsorted(ends, [token.start for token in tokens], side="right"), len(ends) - 1) + 1
    last = np.maximum(first, np.searchsorted(starts, [token.end for token in tokens], side="left"))
    return np.hstack([(encoded.states[first] + encoded.states[last]) / 2, encoded.middle[last]])


def _gap_fact(before: Token, token: Token, lexicon: Lexicon) -> str:
    if before.end == token.start:
        return "no space"
    left, right = before.text.lower(), token.text.lower()
    if not (left.isalpha() and right.isalpha()):
        return "space"
    if lexicon.language == "ru" and lexicon.knows(f"{left}-{right}"):
        return "known with a hyphen"
    joined = lexicon.zipf(left + right)
    if not joined or not lexicon.knows(left + right):
        return "space"
    return f"joined leads by {round(2 * (joined - min(lexicon.zipf(left), lexicon.zipf(right))))}"


@lru_cache(100_000)
def _word_facts(text: str, lexicon: Lexicon) -> tuple[int, ...]:
    word = text.lower()
    shape = "title" if text.istitle() else "lower" if text.islower() else "digit" if text[0].isdigit() else "other"
    if not is_word(text):
        facts = [f"mark {text}"]
    elif not lexicon.is_native(word):
        facts = [shape, "foreign"]
    else:
        zipf, known = lexicon.zipf(word), lexicon.knows(word)
        facts = [
            f"{shape} {known} {'-' in word}",
            f"zipf {round(2 * zipf)} {known}",
            f"word {word}" if zipf > 4.5 else "rare word",
            f"ends {word[-2:]}",
            f"ends {word[-4:] if word.endswith('ся') else word[-3:]}",
            *lexicon.traits(word),
        ]
    return tuple(map(_bucket, facts[: FACTS - 1]))


def _bucket(fact: str) -> int:
    return 1 + zlib.crc32(fact.encode()) % (BUCKETS - 1)
