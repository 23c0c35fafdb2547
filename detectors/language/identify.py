"""Which of the six languages a paragraph is in, by its script and its function words."""

import re
from collections import Counter

from detectors.language.data import FOREIGN_WORDS, LANGUAGES, STOP_WORDS, UNDETERMINED
from detectors.language.words import TOKEN

SAMPLE_CHARACTERS = 1200
# Prose of this many words that has hardly any of a language's function words is not in that language.
TELLING_WORDS = 25

_SCRIPTS = {
    "latin": re.compile("[a-zà-ÿ]+"),
    "cyrillic": re.compile("[а-яё]+"),
    "armenian": re.compile("[ա-և]+"),
    "other": re.compile("[α-ω\u0590-\u1cff\u3040-\ud7af]+"),
}
_CANDIDATES = {"latin": ("en", "es", "fr", "de", "it", "pt", "nl", "pl", "cs", "sv", "tr"), "cyrillic": ("ru", "bg")}
_FUNCTION_WORDS = STOP_WORDS | FOREIGN_WORDS
# Most paragraphs are in the language of those around them. Enough of these words show that at a glance.
_HALLMARKS = {
    "ru": (" и ", " в ", " на ", " что ", " с ", "ых ", "ый "),
    "en": (" the ", " and ", " of ", " to ", " is "),
    "es": (" el ", " y ", " los ", " del ", " las ", " por "),
    "fr": (" le ", " et ", " les ", " des ", " est ", " du "),
    "de": (" der ", " und ", " die ", " das ", " ist ", " den "),
}
CHARACTERS_A_HALLMARK = 100
_NOT_RUSSIAN = re.compile("[іїєґўђјљњћџәғқңөұүһ]")


def identify(text: str, default: str = UNDETERMINED) -> str:
    """A code of `LANGUAGES`, "und" for any other language, or `default` if the text is too short to tell."""
    if sum(map(text.count, _HALLMARKS.get(default, ()))) > len(text) / CHARACTERS_A_HALLMARK:
        return default
    sample = _sample(text).lower()
    if sample.isascii():
        script = "latin"
    else:
        letters = {name: sum(map(len, pattern.findall(sample))) for name, pattern in _SCRIPTS.items()}
        # Latin names, terms and formulas are common in texts of every script, so they weigh less.
        letters["latin"] //= 2
        script = max(letters, key=letters.__getitem__)
        if script == "other":
            return UNDETERMINED
        if script == "armenian":
            return "hy"
        if script == "cyrillic" and len(_NOT_RUSSIAN.findall(sample)) > max(1, letters[script] / 60):
            return UNDETERMINED
    words = TOKEN.findall(sample)
    counts = Counter(words)
    votes = {code: sum(counts[w] for w in _FUNCTION_WORDS[code].intersection(counts)) for code in _CANDIDATES[script]}
    best = max(votes, key=lambda code: (votes[code], code == default))
    if script == "cyrillic":
        return UNDETERMINED if votes["bg"] > votes["ru"] + 1 else "ru"
    if votes[best] < max(2, len(words) / 16):
        is_prose = sum(word.isalpha() for word in words) >= TELLING_WORDS
        return UNDETERMINED if is_prose and default not in votes else default
    if default in votes and votes[best] - votes[default] < 2:
        return default
    return best if best in LANGUAGES else UNDETERMINED


def _sample(text: str) -> str:
    """Pieces from all along a long text, whose start is often a title page or an abstract in another language."""
    if len(text) <= SAMPLE_CHARACTERS:
        return text
    pieces = 6
    starts = range(len(text) // (2 * pieces), len(text), len(text) // pieces)
    return " ".join(text[start : start + SAMPLE_CHARACTERS // pieces] for start in starts)
