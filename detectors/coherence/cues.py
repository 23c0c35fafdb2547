"""What the pair model is told about the words of two sentences.

None of it comes from a thesaurus's relations, so scores stay comparable when RuWordNet is added.
"""

import re
from itertools import pairwise
from math import log1p

from detectors.coherence import anaphora
from detectors.coherence.words import Words

COUNT = 18
_NUMBER = re.compile(r"\d\d+")
_OPENING_QUOTE = re.compile(r'(?:^|[ (])"\w')


def cues(first: Words, second: Words) -> list[float]:
    shared = [(first.content[stem], word) for stem, word in second.content.items() if stem in first.content]
    names = sum(a.text[0].isupper() and b.text[0].isupper() for a, b in shared)
    antecedents = [noun is not None for noun, _ in anaphora.references(first, second)]
    return [
        float(bool(shared)),
        log1p(len(shared)),
        log1p(names),
        log1p(sum(len(word.stem) for _, word in shared) / 6),
        3 * len(shared) / (len(first.content) + 1),
        3 * len(shared) / (len(second.content) + 1),
        log1p(len(set(pairwise(first.content)) & set(pairwise(second.content)))),
        log1p(len(set(_NUMBER.findall(first.text)) & set(_NUMBER.findall(second.text)))),
        # What one sentence ends on, the next often starts from.
        max((word.end / len(first.text) for word, _ in shared), default=0),
        max((1 - word.start / len(second.text) for _, word in shared), default=0),
        float(any(antecedents)),
        float(not all(antecedents)),
        float(_leaves_quotation_open(first.text)),
        float(_closes_quotation(second.text)),
        float(_leaves_quotation_open(first.text) and _closes_quotation(second.text)),
        float(shortens_a_name(first, second)),
        float(shortens_a_name(second, first)),
        abs(log1p(len(first.all)) - log1p(len(second.all))),
    ]


def _leaves_quotation_open(text: str) -> bool:
    return 2 * len(_OPENING_QUOTE.findall(text)) > text.count('"')


def _closes_quotation(text: str) -> bool:
    return 2 * len(_OPENING_QUOTE.findall(text)) < text.count('"')


def shortens_a_name(full: Words, short: Words) -> bool:
    """Whether a name of two words in `full` appears in `short` by its last word alone, as after an introduction."""
    return any(
        a.stem and a.text.istitle() and b.text.istitle() and b.stem in short.content and a.stem not in short.content
        for a, b in pairwise(full.all)
    )
