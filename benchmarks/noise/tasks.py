"""The five tasks: how each is learnt from a system's vectors, and how it is scored."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from seqeval.metrics import f1_score as entity_f1
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.preprocessing import normalize
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from benchmarks.noise import datasets, networks, vectors
from benchmarks.noise.networks import Texts
from benchmarks.noise.vectors import View
from detectors.inference.arrays import Floats

Inputs = Sequence[tuple[View, ...]]
Predictor = Callable[[Inputs], Any]
Learner = Callable[[Inputs, Sequence[Any]], Predictor]


@dataclass(frozen=True)
class Entrant:
    name: str
    system: str
    learn: Learner


@dataclass(frozen=True)
class Task:
    title: str
    dataset: str
    read: datasets.Reader
    entrants: Sequence[Entrant]
    score: Callable[[Sequence[Any], Any], float]
    training_share: float = 1.0
    """Of the size asked for: an example of two sentences costs twice as much."""

    @property
    def language(self) -> str:
        return self.dataset[:2]


def by_cosine(inputs: Inputs, labels: Sequence[Any]) -> Predictor:
    """Nothing is learnt: the cosine of two centred sentence vectors is the score."""
    return lambda test: np.multiply(*_sentence_vectors(test)).sum(1)


def by_regression(inputs: Inputs, labels: Sequence[Any]) -> Predictor:
    centre = _centre(inputs)

    def features(pairs: Inputs) -> Floats:
        first, second = _sentence_vectors(pairs, centre)
        return np.hstack([np.abs(first - second), first * second])

    model = LogisticRegression(C=10, max_iter=200).fit(features(inputs), labels)
    return lambda test: model.decision_function(features(test))


def by_classifier(network: Callable[[int, int], nn.Module], inputs: Inputs, labels: Sequence[Any]) -> Predictor:
    names, numbers, counts = np.unique(labels, return_inverse=True, return_counts=True)
    texts, wanted = _texts(inputs), torch.from_numpy(numbers)
    model, loss = network(texts.words.shape[2], len(names)), nn.CrossEntropyLoss(torch.tensor(1 / counts).float())
    networks.train(model, texts, lambda batch, chosen: loss(model(batch), wanted[chosen]), epochs=5)
    return lambda test: names[model(_texts(test)).argmax(1).numpy()]


def by_tagger(with_letters: bool, inputs: Inputs, labels: Sequence[Any]) -> Predictor:
    names = sorted({tag for tags in labels for tag in tags})
    wanted = pad_sequence([torch.tensor([names.index(tag) for tag in tags]) for tags in labels], batch_first=True)
    texts = _texts(inputs)
    steps = (wanted[:, :-1] * len(names) + wanted[:, 1:])[texts.mask[:, 1:]]
    followers = steps.bincount(minlength=len(names) ** 2).view(len(names), -1)
    model = networks.BiLSTMCRF(texts.words.shape[2], followers, with_letters=with_letters)

    def loss(batch: Texts, chosen: torch.Tensor) -> torch.Tensor:
        likelihood: torch.Tensor = model.crf(model(batch), wanted[chosen, : batch.mask.shape[1]], batch.mask, "mean")
        return -likelihood

    def predict(test: Inputs) -> list[list[str]]:
        batch = _texts(test)
        return [[names[tag] for tag in tags] for tags in model.crf.decode(model(batch), batch.mask)]

    networks.train(model, texts, loss, epochs=7)
    return predict


def by_aspects(inputs: Inputs, labels: Sequence[Any]) -> Predictor:
    """Labels only name the aspects found, in place of the paper's naming by eye."""
    texts = _texts(inputs)
    model = networks.ABAE(texts)
    networks.train(model, texts, lambda batch, _: model.loss(batch), epochs=3)
    found, names = model(texts)[2].argmax(1).tolist(), Counter(labels)
    together = Counter(zip(found, labels, strict=True))
    meaning = [max(names, key=lambda name: together[at, name] / names[name]) for at in range(len(model.aspects))]
    return lambda test: [meaning[at] for at in model(_texts(test))[2].argmax(1).tolist()]


def _texts(inputs: Inputs) -> Texts:
    return Texts.of([views[0] for views in inputs])


def _centre(pairs: Inputs) -> Floats:
    return np.asarray(np.mean([view.whole for pair in pairs for view in pair], axis=0))


def _sentence_vectors(pairs: Inputs, centre: Floats | None = None) -> tuple[Floats, Floats]:
    centre = _centre(pairs) if centre is None else centre
    first, second = (normalize(np.array([pair[side].whole for pair in pairs]) - centre) for side in (0, 1))
    return first, second


def _each_system(learn: Learner) -> list[Entrant]:
    return [Entrant(name, name, learn) for name in vectors.NAMES]


_macro_f1 = partial(f1_score, average="macro")
_entity_f1 = partial(entity_f1, zero_division=0)
_COSINES = _each_system(by_cosine)
_CLASSIFIERS = [
    *_each_system(partial(by_classifier, networks.WordRNN)),
    # These two read only the letters of whichever system they are handed.
    Entrant("CharCNN", "word2vec", partial(by_classifier, networks.CharCNN)),
    Entrant("CharCNN-WordRNN", "word2vec", partial(by_classifier, partial(networks.WordRNN, from_letters=True))),
]
_TAGGERS = [
    *_each_system(partial(by_tagger, False)),
    *(Entrant(f"{name} + CNN", name, partial(by_tagger, True)) for name in ("word2vec", "fastText")),
]
_ASPECTS = _each_system(by_aspects)
_ENTAILMENT = datasets.sentence_pairs("entailment", "contradiction")

TASKS = (
    Task(
        "Paraphrase, ru (ROC AUC)", "ru_paraphraser.train", datasets.sentence_pairs(1, -1), _COSINES, roc_auc_score, 0
    ),
    Task("Paraphrase, en (ROC AUC)", "en_mrpc", datasets.sentence_pairs(1, 0), _COSINES, roc_auc_score, 0),
    Task("Entailment, en (ROC AUC)", "en_sick", _ENTAILMENT, _each_system(by_regression), roc_auc_score, 0.5),
    Task("Sentiment, ru (macro F1)", "ru_tweets", datasets.labelled_text, _CLASSIFIERS, _macro_f1),
    Task("Sentiment, en (macro F1)", "en_airline", datasets.labelled_text, _CLASSIFIERS, _macro_f1),
    Task("Entities, ru (F1)", "ru_factrueval.train", datasets.named_entities, _TAGGERS, _entity_f1, 0.6),
    Task("Entities, en (F1)", "en_wnut17", datasets.named_entities, _TAGGERS, _entity_f1, 0.6),
    Task("Aspects, ru (macro F1)", "ru_restaurants.train", datasets.restaurant_sentences, _ASPECTS, _macro_f1, 0.6),
    Task("Aspects, en (macro F1)", "en_citysearch", datasets.labelled_text, _ASPECTS, _macro_f1, 0.6),
)
