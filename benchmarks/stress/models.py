"""The pair models to choose among."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from benchmarks.stress.cascade import Cascade
from benchmarks.stress.pairs import Case


class PairModel(Protocol):
    def margins(self, cases: Sequence[Case]) -> list[float]:
        """Above zero where the work's sentence is taken for a translation of the source's."""

    def pieces(self, word: str) -> list[str]: ...


class FrozenEncoder:
    """An encoder as published, under a logistic regression on the cosine of two sentences and of their tokens."""

    def __init__(self, name: str, layers: int, training: Sequence[Case]) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        self._encoder = AutoModel.from_pretrained(name, dtype=torch.bfloat16).eval()
        self._encoder.encoder.layer = self._encoder.encoder.layer[:layers]
        self._sources: dict[str, Tensor] = {}
        works = self._states([case.work for case in training])
        # Without its own centre, a language is most of what a multilingual encoder's vector says.
        self._centres = {
            language: torch.cat([s for s, c in zip(works, training, strict=True) if c.language == language]).mean(0)
            for language in ("ru", "en")
        }
        features = self._features([*training, *with_decoys(training)], works * 2)
        labels = [1] * len(training) + [0] * len(training)
        self._head = make_pipeline(StandardScaler(), LogisticRegression()).fit(features, labels)

    def margins(self, cases: Sequence[Case]) -> list[float]:
        return list(self._head.decision_function(self._features(cases, self._states([case.work for case in cases]))))

    def pieces(self, word: str) -> list[str]:
        return list(self._tokenizer.tokenize(word))

    def _features(self, cases: Sequence[Case], works: Sequence[Tensor]) -> np.ndarray:
        new = list({case.source for case in cases} - self._sources.keys())
        self._sources.update(zip(new, self._states(new), strict=True))
        features = []
        for case, states in zip(cases, works, strict=True):
            work = states - self._centres[case.language]
            source = self._sources[case.source] - self._centres[case.source_language]
            tokens = normalize(work) @ normalize(source).T
            means = torch.cosine_similarity(work.mean(0), source.mean(0), 0)
            features.append([means, tokens[0, 0], tokens.max(0).values.mean(), tokens.max(1).values.mean()])
        return np.array(features)

    @torch.no_grad()
    def _states(self, texts: Sequence[str]) -> list[Tensor]:
        states, by_length = {}, sorted(set(texts), key=len)
        for at in range(0, len(by_length), 24):
            batch = self._tokenizer(by_length[at : at + 24], padding=True, return_tensors="pt")
            outputs = self._encoder(**batch).last_hidden_state.float()
            for text, rows, mask in zip(by_length[at:], outputs, batch["attention_mask"], strict=False):
                states[text] = rows[mask.bool()]
        return [states[text] for text in texts]


def with_decoys(cases: Sequence[Case]) -> list[Case]:
    return [case._replace(source=case.decoy) for case in cases]


# Encoders trained only to fill in masked words align languages best below their top layers.
MODELS: dict[str, Callable[[Sequence[Case]], PairModel]] = {
    "XLM-R": partial(FrozenEncoder, "FacebookAI/xlm-roberta-base", 8),
    "mBERT": partial(FrozenEncoder, "google-bert/bert-base-multilingual-cased", 8),
    "MiniLM": partial(FrozenEncoder, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 12),
    "LaBSE": partial(FrozenEncoder, "sentence-transformers/LaBSE", 12),
    "cascade": lambda training: Cascade(),
}
