"""A sentence may go on from any of the last few, so a transition is judged with those in view."""

from collections.abc import Sequence
from statistics import fmean

from detectors.coherence.cues import shortens_a_name
from detectors.coherence.words import Words

LOOK_BACK = 3


def evidence(logits: Sequence[float], earlier: Sequence[Words], sentence: Words) -> list[float]:
    """`earlier` ends with the sentence just before, and `logits` are the pair model's for each of them."""
    further = earlier[:-1]
    return [
        logits[-1],
        fmean(logits[:-1]) if further else 0,
        any(shortens_a_name(other, sentence) for other in further),
        # A name given in full only after its short form.
        any(shortens_a_name(sentence, other) for other in further),
    ]
