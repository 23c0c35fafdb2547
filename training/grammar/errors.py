"""The synthetic error generator: spoils a clean sentence and says which tags mend it."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from detectors.grammar.lexicon import Lexicon
from detectors.grammar.slips import SLIPS
from detectors.grammar.tags import DELETE, KEEP, Tags, mended, rewritten
from detectors.grammar.tokens import capitalized, in_case_of, is_word, tokenize


class Example(NamedTuple):
    text: str
    tags: list[Tags]
    clean: str


@dataclass(slots=True)
class Word:
    """A token of the sentence being spoiled. An empty `text` is a token left out."""

    text: str
    spaced: bool
    part: str = ""
    tag: str = KEEP
    gap: str = KEEP
    extra_before: "Word | None" = None
    lower: str = field(init=False)

    def __post_init__(self) -> None:
        self.lower = self.text.lower()

    @property
    def untouched(self) -> bool:
        return bool(self.text) and self.tag == KEEP and self.gap == KEEP and self.extra_before is None


_EDGE = Word("", False, "EDGE")


@dataclass(slots=True)
class Site:
    """A token and the ways to spoil it. Each way returns whether it could."""

    words: list[Word]
    at: int
    lexicon: Lexicon
    rng: random.Random

    def near(self, distance: int) -> Word:
        return self.words[self.at + distance] if 0 <= self.at + distance < len(self.words) else _EDGE

    @property
    def word(self) -> Word:
        return self.words[self.at]

    def pick(self, options: str) -> str:
        """One of the words; repeat a word to make it likelier."""
        return self.rng.choice(options.split())

    def write(self, wrong: str | None, *tags: str) -> bool:
        """Put `wrong` in the token's place, if one of the tags brings the token back."""
        if not wrong:
            return False
        word = self.word
        wrong = in_case_of(word.text, wrong)
        for tag in tags:
            if tag == "replace:a" or rewritten(wrong, tag, self.lexicon) == word.text:
                if not is_word(wrong):
                    word.spaced = wrong == "-"
                word.text, word.tag = wrong, tag
                return True
        return False

    def swap(self, wrong: str) -> bool:
        return self.write(wrong, f"replace:{self._named()}")

    def drop(self) -> bool:
        after = self.near(1)
        first_of_its_phrase = self.at > 0 and is_word(self.word.text) and not self.word.spaced
        if not after.untouched or not after.spaced or first_of_its_phrase:
            return False
        after.gap = f"insert:{self._named()}"
        if self.at == 0:
            after.text = capitalized(after.text)
        self.word.text = ""
        return True

    def add_before(self, extra: str) -> bool:
        word = self.word
        if self.at == 0 and is_word(extra) and self.lexicon.is_common(word.lower):
            extra, word.text = capitalized(extra), word.lower
        elif not word.spaced or (not is_word(extra) and not is_word(self.near(-1).text)):
            return False
        word.extra_before = Word(extra, is_word(extra) or extra == "-", tag=DELETE)
        word.spaced = True
        return True

    def cut(self, first: str, tag: str) -> bool:
        """Write the token as two, the first of which is `first`."""
        word = self.word
        rest = word.text[len(first) :].removeprefix("-")
        if not word.lower.startswith(first) or not rest:
            return False
        word.extra_before = Word(word.text[: len(first)], word.spaced)
        word.text, word.spaced, word.gap = rest, True, tag
        return True

    def glue(self, joint: str) -> bool:
        """Write the token and the next as one."""
        word, after = self.word, self.near(1)
        if not (after.untouched and after.spaced and after.text.isalpha() and after.text.islower()):
            return False
        if not joint and not self.lexicon.knows(after.lower):
            return False
        word.text, word.tag = word.text + joint + after.text, "split" if joint else f"detach:{word.lower}"
        after.text = ""
        return True

    def _named(self) -> str:
        return "a" if self.word.lower == "an" else self.word.lower


class Error(NamedTuple):
    rate: float
    """The chance that a token is tried."""
    make: Callable[[Site], bool]
    punctuation: bool = False


class Recipe(NamedTuple):
    lexicon: Lexicon
    mark_parts: Callable[[list[Word]], None]
    errors: Mapping[str, Sequence[Error]]
    """By part of speech or by the token itself; "*" is any word."""


def spoil(clean: str, recipe: Recipe, rng: random.Random, words: float = 1.0, punctuation: float = 1.0) -> Example:
    """`words` and `punctuation` scale the rates of the two kinds of error."""
    for _ in range(3):
        example = attempt(clean, recipe, rng, words, punctuation)
        # Neighbouring errors can get in each other's way, and a first word does not always show that it is a name.
        if len(tokenize(example.text)) == len(example.tags) and mended(*example[:2], recipe.lexicon) == clean:
            return example
    return Example(clean, [Tags()] * len(tokenize(clean)), clean)


def attempt(clean: str, recipe: Recipe, rng: random.Random, words: float, punctuation: float) -> Example:
    sentence = [Word(token.text, clean[: token.start].endswith(" ")) for token in tokenize(clean)]
    recipe.mark_parts(sentence)
    for at, word in enumerate(sentence):
        if not word.untouched:
            continue
        site = Site(sentence, at, recipe.lexicon, rng)
        keys = (word.lower, word.part, "*" if is_word(word.text) else "")
        for error in (error for key in keys for error in recipe.errors.get(key, ())):
            if rng.random() < error.rate * (punctuation if error.punctuation else words) and error.make(site):
                break
    written = [part for word in sentence for part in (word.extra_before, word) if part and part.text]
    text = "".join(" " * word.spaced + word.text for word in written).lstrip()
    return Example(text, [Tags(word.gap, word.tag) for word in written], clean)


def table(*rows: tuple[str, Error]) -> dict[str, list[Error]]:
    """Rows of (keys separated by spaces, error), by key."""
    errors: dict[str, list[Error]] = {}
    for keys, error in rows:
        for key in keys.split():
            errors.setdefault(key, []).append(error)
    return errors


def swaps(rate: float, options: Mapping[str, str], punctuation: bool = False) -> list[tuple[str, Error]]:
    """Rows that write, for each key, one of its options."""
    error = Error(rate, lambda site: site.swap(site.pick(options[site.word.lower])), punctuation)
    return [(" ".join(options), error)]


def affixes(action: str, pairs: str) -> Callable[[Site], bool]:
    """Confuses "right/wrong" endings or prefixes, where both give real words."""
    options = [pair.partition("/")[::2] for pair in pairs.split()]

    def make(site: Site) -> bool:
        word = site.word.lower
        for right, wrong in site.rng.sample(options, len(options)):
            stem = word.removesuffix(right) if action == "ending" else word.removeprefix(right)
            spoiled = stem + wrong if action == "ending" else wrong + stem
            if len(stem) == len(word) - len(right) > 2 and site.lexicon.knows(spoiled) and site.lexicon.zipf(spoiled):
                return site.write(spoiled, f"{action}:{wrong}>{right}")
        return False

    return make


def misspell(site: Site) -> bool:
    """Mostly a slip that the sound of the word invites, sometimes a slip of the finger."""
    word, rng = site.word.lower, site.rng
    if len(word) < 4 or not word.isalpha() or not site.lexicon.knows(word):
        return False
    # Long and rare words are the ones that people get wrong.
    if rng.random() > len(word) / 10:
        return False
    slips = [(right, wrong) for right, wrong in SLIPS[site.lexicon.language] if right in word[1:]]
    at = rng.randrange(1, len(word) - 1)
    if slips and rng.random() < 0.7:
        right, wrong = rng.choice(slips)
        at = rng.choice([start for start in range(1, len(word)) if word.startswith(right, start)])
        spoiled = word[:at] + wrong + word[at + len(right) :]
    else:
        letter = rng.choice(site.lexicon.alphabet)
        middle = rng.choice([word[at + 1], word[at + 1], word[at + 1] + word[at], letter + word[at + 1]])
        spoiled = word[:at] + rng.choice([middle, middle, middle, letter + word[at : at + 2]]) + word[at + 2 :]
    return site.write(spoiled, f"respell:{word}")


def wrong_capital(site: Site) -> bool:
    word = site.word
    if not word.text.isalpha() or len(word.text) < 2 or not (word.text.istitle() or word.text.islower()):
        return False
    word.text, word.tag = (word.lower, "upper") if word.text.istitle() else (capitalized(word.text), "lower")
    return True


def lost_capital(site: Site) -> bool:
    return site.word.text.istitle() and wrong_capital(site)


def stray(mark: str) -> Callable[[Site], bool]:
    return lambda site: site.add_before(mark)


def stray_after(mark: str) -> Callable[[Site], bool]:
    def make(site: Site) -> bool:
        after = site.near(1)
        following = Site(site.words, site.at + 1, site.lexicon, site.rng)
        return after.untouched and is_word(after.text) and following.add_before(mark)

    return make
