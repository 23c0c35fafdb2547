"""Tells a hyphen that belongs to a word from one that only breaks it at the end of a line."""

from collections.abc import Container

_HEADS = frozenset(
    "well self non so half full high low long short first second third two three four five cross world "  # noqa: SIM905
    "из кое во научно социально северо юго вице экс бизнес интернет онлайн веб санкт нью "
    "peut là au dix vingt quatre".split()
)
_TAILS = frozenset(
    "based known term old year called scale level making related like free driven specific oriented "  # noqa: SIM905
    "либо нибудь таки "
    "même mêmes il ils elle elles vous nous là".split()
)
_PRONOUNS = frozenset(
    "кто что как где когда куда почему кого чего кому чему кем чем ком какой какая какое какие каких каким "  # noqa: SIM905
    "какого какую каком какому какими чей откуда зачем сколько".split()
)


def keeps_hyphen(head: str, tail: str, known: Container[str] = ()) -> bool:
    """Whether `head-` and `tail` on the next line form a compound. `known` has the text's other words, lower-case."""
    first, second = head.lower(), tail.lower()
    if f"{first}-{second}" in known:
        return True
    if first + second in known:
        return False
    if tail[0].isupper() != head[-1].isupper() or min(len(head), len(tail)) == 1:
        return True
    if first in ("из", "во", "so", "au"):  # also the first syllables of many plain words
        return second in ("за", "под", "первых", "вторых", "called", "delà", "dessus", "dessous")
    return first in _HEADS or second in _TAILS or (second == "то" and first in _PRONOUNS)
