"""The 26 hand-made features of a passage: lengths, readability, vocabulary, punctuation and parts of speech."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from detectors.language.data import STOP_WORDS
from detectors.language.words import WORD

VARIETY_WINDOW = 50

_MARKS = {
    "commas": ",",
    "colons": ":",
    "semicolons": ";",
    "dashes": " - ",
    "brackets": "(",
    "questions": "?",
    "exclamations": "!",
    "quotation marks": '"',
}
# Closed lists and endings stand in for a tagger, which would cost more than the rest of the detector.
_WORD_CLASSES = {
    "numbers": r"\d.*",
    "conjunctions": r"и|а|но|или|and|but|or",
    "prepositions": r"в|на|с|по|к|из|от|для|о|об|при|за|у|of|in|on|to|for|with|by|at|from",
    "personal pronouns": r"я|мы|ты|вы|он|она|они|меня|мне|нас|нам|i|we|you|he|she|they|me|us",
    "verbs": r".+(?:ть|ться|ет|ит|ют|ат|ят|тся|[аиея]л[аои]?|ed)|is|are|was|were|be|has|have|had",
    "participles": r".+(?:[юуая]щ(?:ий|ая|ее|ие|их|его|ей|им)|вш\w+|[аяу]я|ing)",
    "adjectives": r".+(?:ый|ые|ых|ое|ого|ыми?|ск\w\w|ous|ive|ful|al|able|ic)",
    "adverbs": r".{3,}(?:но|ски|ly)",
    "abstract nouns": r".+(?:[нтц]и[еяюий]|ост[ьи]|[ts]ions?|ments?|ness|ity)",
}
_CLASS_PATTERNS = [re.compile(f"(?m)^(?:{pattern})$") for pattern in _WORD_CLASSES.values()]
_SYLLABLE = re.compile(r"[аеиоуыэюя]|[aeiouy]+")
# Flesch's reading ease, with Oborneva's coefficients for Russian.
_READING_EASE = {"en": (1.015, 84.6), "ru": (1.3, 60.1)}

NAMES = (
    "sentence length",
    "spread of sentence lengths",
    "step between sentence lengths",
    "word length",
    "spread of word lengths",
    "reading ease",
    "variety of words",
    "stop words",
    "capitalised words",
    *_MARKS,
    *_WORD_CLASSES,
)


def style_features(sentences: Sequence[str], language: str) -> NDArray[np.float32]:
    """One value for each of `NAMES`. None grows with the length of the passage."""
    by_sentence = [WORD.findall(sentence) for sentence in sentences]
    words = [word.lower() for sentence in by_sentence for word in sentence]
    text, word_lines, count = " ".join(sentences), "\n".join(words), len(words)
    lengths = np.log1p([len(sentence) for sentence in by_sentence])
    word_lengths = np.array([len(word) for word in words])
    per_word, per_syllable = _READING_EASE[language]
    windows = [words[at : at + VARIETY_WINDOW] for at in range(0, max(1, count - VARIETY_WINDOW + 1), 10)]
    counts = [
        sum(word in STOP_WORDS[language] for word in words),
        sum(word[0].isupper() for sentence in by_sentence for word in sentence[1:]),
        *(text.count(mark) for mark in _MARKS.values()),
        *(len(pattern.findall(word_lines)) for pattern in _CLASS_PATTERNS),
    ]
    return np.array(
        [
            lengths.mean(),
            lengths.std(),
            np.abs(np.diff(lengths)).sum() / max(1, len(lengths) - 1),
            word_lengths.mean(),
            word_lengths.std(),
            206.835 - per_word * count / len(sentences) - per_syllable * len(_SYLLABLE.findall(word_lines)) / count,
            np.mean([len(set(window)) / len(window) for window in windows]),
            *(np.array(counts) / count),
        ],
        np.float32,
    )
