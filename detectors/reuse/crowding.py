"""How often others say what a sentence says.

A class that answers one question writes many like sentences. A likeness that several sources reach, each in its own
words and by the way, is no sign that any of them was used.
"""

from collections.abc import Sequence

from detectors.reuse.index.base import Hit

RIVAL = 3
"""The best source may be the one that was used, and the next may have used it too."""
SAME_WORDING = 0.7
NEAR_SENTENCES = 2
NEAR_CHARACTERS = 600
# In log-odds. In a library on many subjects, few sentences have a rival above the usual one.
USUAL_RIVAL = -2.0
USUAL_TRANSLATED_RIVAL = -1.0
CAUTION_PER_ODDS = 2.0
MOST_CAUTION = 8.0


class Crowding:
    def __init__(self) -> None:
        self._rivals: dict[tuple[int, str], list[tuple[float, Hit]]] = {}
        self._cautions: dict[tuple[int, str], float] = {}

    def note(self, sentence: int, language: str, ranked: Sequence[tuple[float, Hit]], translated: bool) -> None:
        """`ranked` are the sentence's hits in one language with their log-odds, best first."""
        usual = USUAL_TRANSLATED_RIVAL if translated else USUAL_RIVAL
        self._rivals[sentence, language] = [(odds - usual, hit) for odds, hit in ranked if odds > usual]

    def caution(self, sentences: range, language: str) -> float:
        """The log-odds to take from any link of these sentences to a source in this language."""
        for at in sentences:
            if (at, language) not in self._cautions:
                self._cautions[at, language] = min(MOST_CAUTION, CAUTION_PER_ODDS * self._rival(at, language))
        return sum(self._cautions[at, language] for at in sentences) / len(sentences)

    def _rival(self, at: int, language: str) -> float:
        voices: dict[int, set[str]] = {}
        for lead, hit in self._rivals.get((at, language), ()):
            terms = set(hit.terms.split())
            # Mirrors of a text, and classmates who copied it, are one voice.
            if hit.source in voices or any(_same_wording(terms, other) for other in voices.values()):
                continue
            if not voices or not self._keeps_in_step(at, language, hit):
                voices[hit.source] = terms
                if len(voices) == RIVAL:
                    return lead
        return 0

    def _keeps_in_step(self, at: int, language: str, hit: Hit) -> bool:
        """Classmates who reword one passage follow it sentence by sentence, and must not hide each other."""
        return any(
            other.source == hit.source and 0 < (other.start - hit.start) * side < NEAR_CHARACTERS
            for side in (-1, 1)
            for step in range(1, NEAR_SENTENCES + 1)
            for _, other in self._rivals.get((at + side * step, language), ())
        )


def _same_wording(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= SAME_WORDING * len(one | other)
