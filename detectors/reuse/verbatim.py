"""Runs of words that a work and a source share, with small edits bridged. No model is involved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from detectors.reuse.fingerprints import Hashes, shingles, word_hashes

SEED_WORDS = 4
# A phrase that a text repeats is tried at only this many places, which keeps the time linear.
MOST_PLACES = 6
# Words skipped in the work and in the source, and the words that must then agree again. Smallest edits first.
_EDITS = sorted(((a, b, 2 if max(a, b) == 1 else 3) for a in range(4) for b in range(4) if a or b), key=sum)


@dataclass(frozen=True, slots=True)
class Run:
    """Word numbers in the work and in the source, and how many of the words agree."""

    here: range
    there: range
    agreeing: int


class Copies:
    """Finds runs of one work in any number of sources. `spellings` are its words, as typed and as meant."""

    def __init__(self, spellings: Sequence[Sequence[str]]) -> None:
        self._words = spellings[0]
        self.hashes: list[Hashes] = [word_hashes(words) for words in spellings]
        seeds = [shingles(hashes, SEED_WORDS) for hashes in self.hashes]
        positions = [np.arange(len(seeds[0])), *(np.flatnonzero(other != seeds[0]) for other in seeds[1:])]
        every = np.concatenate([hashes[at] for hashes, at in zip(seeds, positions, strict=True)])
        order = np.argsort(every, kind="stable")
        self._seeds, self._positions = every[order], np.concatenate(positions)[order]

    def runs(self, source: Sequence[str]) -> list[Run]:
        """Runs in the order of the work. They do not overlap there."""
        runs: list[Run] = []
        done = 0
        for at, places in sorted(self._shared_seeds(source).items()):
            if at >= done:
                expected = runs[-1].there.stop if runs else 0
                grown = [self._grow(source, at, place, done) for place in places]
                runs.append(max(grown, key=lambda run: (run.agreeing, -abs(run.there.start - expected))))
                done = runs[-1].here.stop
        return runs

    def _shared_seeds(self, source: Sequence[str]) -> dict[int, list[int]]:
        theirs = shingles(word_hashes(source), SEED_WORDS)
        firsts, stops = np.searchsorted(self._seeds, theirs), np.searchsorted(self._seeds, theirs, "right")
        places: dict[int, list[int]] = {}
        for place in np.flatnonzero(stops > firsts).tolist():
            if len(known := places.setdefault(int(firsts[place]), [])) < MOST_PLACES:
                known.append(place)
        return {
            at: known for first, known in places.items() for at in self._positions[first : stops[known[0]]].tolist()
        }

    def _grow(self, source: Sequence[str], at: int, place: int, earliest: int) -> Run:
        start, source_start, before = self._follow(source, at - 1, place - 1, -1, earliest)
        stop, source_stop, after = self._follow(source, at + SEED_WORDS, place + SEED_WORDS, 1, earliest)
        return Run(range(start + 1, stop), range(source_start + 1, source_stop), before + SEED_WORDS + after)

    def _follow(self, source: Sequence[str], at: int, place: int, step: int, earliest: int) -> tuple[int, int, int]:
        """Walk in the direction `step` while the words agree. Gives the first places that do not, and the count."""
        words = self._words

        def agree(at: int, place: int) -> bool:
            inside = earliest <= at < len(words) and 0 <= place < len(source)
            return inside and (words[at] == source[place] or _is_typo(words[at], source[place]))

        agreeing = 0
        while True:
            while agree(at, place):
                at, place, agreeing = at + step, place + step, agreeing + 1
            for ours, theirs, needed in _EDITS:
                if all(agree(at + (ours + n) * step, place + (theirs + n) * step) for n in range(needed)):
                    at, place = at + ours * step, place + theirs * step
                    break
            else:
                return at, place, agreeing


def _is_typo(word: str, other: str) -> bool:
    return max(len(word), len(other)) > 3 and word.isalpha() and OSA.distance(word, other, score_cutoff=1) <= 1
