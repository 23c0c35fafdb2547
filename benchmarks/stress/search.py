"""The paper's search for the few changes that flip a decision, and random typos to compare it with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from detectors.language.words import TOKEN
from training.rove.typos import all_typos, one_typo

MOST_CHANGED = 0.4
_TYPOS_TRIED = 3
_SYNONYMS_TRIED = 2

Margins = Callable[[Sequence[str]], Sequence[float]]
"""Scores versions of one sentence against its source. Above zero, the model calls it a translation."""


@dataclass(frozen=True)
class Outcome:
    text: str
    changed_share: float
    flipped: bool


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = list(TOKEN.finditer(text))
        self.budget = max(1, int(MOST_CHANGED * len(self.words)))

    def changed(self, changes: Mapping[int, str]) -> str:
        text = self.text
        for at in sorted(changes, reverse=True):
            text = text[: self.words[at].start()] + changes[at] + text[self.words[at].end() :]
        return " ".join(text.split())

    def outcome(self, changes: Mapping[int, str], margin: float) -> Outcome:
        return Outcome(self.changed(changes), len(changes) / len(self.words), margin <= 0)


def search(
    text: str, margins: Margins, pieces: Callable[[str], Sequence[str]], synonyms: Callable[[str], Sequence[str]]
) -> Outcome:
    """Change the most important words first, each in its most damaging way; then undo what was not needed."""
    sentence = Sentence(text)
    margin, *without = margins([text, *(sentence.changed({at: ""}) for at in range(len(sentence.words)))])
    changes: dict[int, str] = {}
    for at in sorted(range(len(without)), key=without.__getitem__):
        if margin <= 0 or len(changes) == sentence.budget:
            break
        if options := _replacements(sentence.words[at][0], pieces, synonyms):
            lowest, best = min(
                zip(margins([sentence.changed(changes | {at: o}) for o in options]), options, strict=True)
            )
            if lowest < margin:
                margin, changes[at] = lowest, best
    for at in list(changes) if margin <= 0 else ():
        fewer = {other: word for other, word in changes.items() if other != at}
        if margins([sentence.changed(fewer)])[0] <= 0:
            changes = fewer
    return sentence.outcome(changes, margin)


def at_random(text: str, margins: Margins, rng: Random) -> Outcome:
    """One typo in each of as many words as the search may change."""
    sentence = Sentence(text)
    open_to_typos = [at for at, word in enumerate(sentence.words) if all_typos(word[0])]
    chosen = rng.sample(open_to_typos, min(sentence.budget, len(open_to_typos)))
    changes = {at: one_typo(sentence.words[at][0], rng) for at in chosen}
    return sentence.outcome(changes, margins([sentence.changed(changes)])[0])


def least_alike_typos(word: str, pieces: Callable[[str], Sequence[str]], count: int) -> list[str]:
    """The keyboard typos that share the fewest subword tokens with the word."""
    own = set(pieces(word))

    def overlap(typo: str) -> float:
        theirs = set(pieces(typo))
        return len(own & theirs) / len(own | theirs)

    typos = all_typos(word)
    Random(word).shuffle(typos)  # Many tie at no overlap, and the alphabet should not choose among them.
    return sorted(typos, key=overlap)[:count]


def _replacements(
    word: str, pieces: Callable[[str], Sequence[str]], synonyms: Callable[[str], Sequence[str]]
) -> list[str]:
    others = synonyms(word)[:_SYNONYMS_TRIED]
    misspelt = [typo for other in others for typo in least_alike_typos(other, pieces, 1)]
    return [*least_alike_typos(word, pieces, _TYPOS_TRIED), *others, *misspelt]
