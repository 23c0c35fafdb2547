"""RoVe against the product's edit-distance lookup, at bringing misspelled words back."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import torch
from wordfreq import get_frequency_dict, top_n_list

from benchmarks.noise.results import Point
from detectors.language.lemmas import is_known, lemma
from detectors.language.spelling import ALPHABETS, SHORTEST_WORD, restore
from training.rove.model import RoVe
from training.rove.texts import sentences
from training.rove.typos import noisy_word

LEVELS = (0.02, 0.05, 0.1, 0.2, 0.3)
_DICTIONARY_WORDS = 100_000
Restorer = Callable[[Sequence[Sequence[str]]], list[str]]


class RoVeRestorer:
    """Replaces a word that is not in the dictionary by the one whose spelling best fits its vector in context."""

    @torch.inference_mode()
    def __init__(self, model: RoVe, language: str) -> None:
        self._model, self._language = model, language
        listed = top_n_list(language, _DICTIONARY_WORDS)
        self._words = [word for word in listed if set(word) <= set(ALPHABETS[language])]
        self._vectors = model.spell(self._words)
        # Training drew negatives by frequency to this power, so scores lack that much of the prior.
        self._prior = 0.75 * torch.tensor([get_frequency_dict(language)[word] for word in self._words]).log()

    @torch.inference_mode()
    def __call__(self, texts: Sequence[Sequence[str]]) -> list[str]:
        words, vectors = list(chain(*texts)), self._model(texts)
        unknown = [at for at, word in enumerate(words) if self._is_suspect(word)]
        for batch in torch.tensor(unknown, dtype=torch.long).split(256):
            best = torch.addmm(self._prior, vectors[batch], self._vectors.T).argmax(1)
            for at, found in zip(batch.tolist(), best.tolist(), strict=True):
                words[at] = self._words[found]
        return words

    def _is_suspect(self, word: str) -> bool:
        return len(word) >= SHORTEST_WORD and word.isalpha() and not is_known(word, self._language)


def compare_restorers(data: Path, work: Path, language: str, words: int, repeats: int) -> Iterator[Point]:
    """A word counts as restored if it gets its lemma back, which is what retrieval needs."""
    restorers: dict[str, Restorer] = {
        "Edit-distance lookup": partial(_by_lookup, language),
        "RoVe": RoVeRestorer(RoVe.load(work, language), language),
        "No correction": lambda texts: list(chain(*texts)),
    }
    rng, texts = Random(0), sentences(data, language, words * repeats, test=True)
    seconds = dict.fromkeys(restorers, 0.0)
    for level in LEVELS:
        for repeat in range(repeats):
            meant = texts[repeat::repeats]
            typed = [[noisy_word(word, level, rng) for word in text] for text in meant]
            for name, restorer in restorers.items():
                started = time.process_time()
                restored = restorer(typed)
                seconds[name] += time.process_time() - started
                right: dict[bool, list[bool]] = {True: [], False: []}
                for clean, seen, guess in zip(chain(*meant), chain(*typed), restored, strict=True):
                    right[clean != seen].append(guess == clean or lemma(guess, language) == lemma(clean, language))
                for is_misspelt, title in ((True, "Misspelled words restored"), (False, "Correct words kept")):
                    yield Point(f"{title}, {language}", name, level, sum(right[is_misspelt]) / len(right[is_misspelt]))
    print(f"CPU seconds, {language}: " + ", ".join(f"{name} {spent:.1f}" for name, spent in seconds.items()))


def _by_lookup(language: str, texts: Sequence[Sequence[str]]) -> list[str]:
    return [restore(word, language) for word in chain(*texts)]
