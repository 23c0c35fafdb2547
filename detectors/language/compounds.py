"""German compounds, which no dictionary can list, as the words that they are made of."""

import math

from detectors.language.lemmas import lemma
from detectors.language.lexicon import lexicon

SHORTEST_PART = 4
# A word this frequent has a good translation of its own.
FREQUENT = 6000
_JOINTS = ("", "s", "es", "n", "en", "e")


def parts(term: str) -> tuple[str, ...]:
    """The dictionary terms that make up `term`, by the split with the most frequent parts; none if it is simple."""
    if len(term) < 2 * SHORTEST_PART or lexicon("de").ranks.get(term, FREQUENT) < FREQUENT:
        return ()
    return _split(term, most_parts=3)[1]


def _split(word: str, most_parts: int) -> tuple[float, tuple[str, ...]]:
    ranks = lexicon("de").ranks
    best: tuple[float, tuple[str, ...]] = (math.inf, ())
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        first, rest = word[:cut], word[cut:]
        stems = [first.removesuffix(joint) for joint in _JOINTS] + [first + "e", first + "en"]
        if not (heads := [stem for stem in stems if stem in ranks and len(stem) >= SHORTEST_PART - 1]):
            continue
        head = min(heads, key=ranks.__getitem__)
        if (last := rest if rest in ranks else lemma(rest, "de")) in ranks:
            cost, tail = math.log(ranks[last] + 100), (last,)
            best = min(best, (math.log(ranks[head] + 100) + cost, (head, *tail)))
        elif most_parts > 2:
            cost, others = _split(rest, most_parts - 1)
            if others:
                best = min(best, (math.log(ranks[head] + 100) + cost, (head, *others)))
    return best
