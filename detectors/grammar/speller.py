"""What a misspelt word may have meant, judged by the word alone. The corrector then asks the context."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from detectors.grammar.lexicon import Lexicon
from detectors.grammar.slips import SLIPS

# Costs and scores are in powers of ten, like Zipf frequencies.
SLIP, LOST_LETTER, SWAPPED_LETTERS, EXTRA_LETTER, WRONG_LETTER = 1.2, 2.2, 2.2, 3.0, 3.4
AT_THE_START, SECOND_MISTAKE = 1.0, 0.6
FREQUENCY_WEIGHT = 0.8
LONGEST_WORD = 24


class Candidate(NamedTuple):
    word: str
    score: float


@lru_cache(10_000)
def candidates(word: str, lexicon: Lexicon) -> list[Candidate]:
    """Up to four dictionary words, the likeliest first."""
    if len(word) > LONGEST_WORD:
        return []
    slipped = list(_slips_undone(word, lexicon))
    near = [*slipped, *_keystrokes_undone(word, lambda head: lexicon.keys)]
    near += [
        (other, cost + more + SECOND_MISTAKE) for once, cost in slipped for other, more in _slips_undone(once, lexicon)
    ]
    scores = _scores(near, word, lexicon)
    if not scores and len(word) > 5 and not lexicon.knows(word):
        # These would be thousands of strings, so only those that begin like a word of the frequency list are made.
        letters_after = cache(lexicon.letters_after)
        far = [
            (other, cost + more + SECOND_MISTAKE)
            for once, cost in slipped
            for other, more in _keystrokes_undone(once, letters_after)
            if lexicon.zipf(other)
        ]
        scores = _scores(far, word, lexicon)
    return sorted((Candidate(*pair) for pair in scores.items()), key=lambda candidate: -candidate.score)[:4]


def score_as_written(word: str, lexicon: Lexicon) -> float:
    """The rival of every candidate: the word is a term that the dictionary lacks."""
    return max(-2.2, FREQUENCY_WEIGHT * lexicon.zipf(word) - 2.6)


def is_slip(word: str, right: str, lexicon: Lexicon) -> bool:
    return any(other == right for other, _ in _slips_undone(word, lexicon))


def _scores(costs: list[tuple[str, float]], word: str, lexicon: Lexicon) -> dict[str, float]:
    scores: dict[str, float] = {}
    for other, cost in sorted(costs, key=lambda pair: pair[1]):
        if other != word and other not in scores and lexicon.offers(other):
            scores[other] = FREQUENCY_WEIGHT * max(lexicon.zipf(other), 0.5) - cost
    return scores


def _slips_undone(word: str, lexicon: Lexicon) -> Iterator[tuple[str, float]]:
    for right, wrong in SLIPS[lexicon.language]:
        at = word.find(wrong) if wrong else 1
        while at >= 0:
            yield word[:at] + right + word[at + len(wrong) :], SLIP if wrong else SLIP + 0.5
            at = word.find(wrong, at + 1)


def _keystrokes_undone(word: str, letters_after: Callable[[str], str]) -> Iterator[tuple[str, float]]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        dearer = 0 if at else AT_THE_START
        for letter in letters_after(head):
            yield head + letter + tail, LOST_LETTER + dearer
            if tail:
                yield head + letter + tail[1:], WRONG_LETTER + dearer
        if tail:
            yield head + tail[1:], (LOST_LETTER if head.endswith(tail[0]) else EXTRA_LETTER) + dearer
        if len(tail) > 1:
            yield head + tail[1] + tail[0] + tail[2:], SWAPPED_LETTERS + dearer
