"""Trains the pair model, measures it, and writes its weights and the norms of edited prose."""

import json
from dataclasses import asdict
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.linear_model import BayesianRidge

from detectors.coherence.head import WEIGHTS, sigmoid
from detectors.coherence.norms import NORMS
from detectors.inference.arrays import Floats
from training import pairs
from training.coherence import ordering, texts
from training.coherence.examples import PAPER_PAIRS, Sentences, neighbour_groups, paper_groups
from training.coherence.model import PairHead, loss

_CONTEXT_PASSAGES = 500


def fit(data: Path, work: Path, scale: float, epochs: int) -> None:
    sentences, standards = load(data, work, scale)
    rng = Random(0)
    paper_train = paper_groups(sentences, _ranges(sentences, "train", paper=True), round(PAPER_PAIRS * 0.8), rng)
    paper_test = paper_groups(sentences, _ranges(sentences, "test", paper=True), round(PAPER_PAIRS * 0.2), rng)
    groups = list(paper_train)
    for language in ("ru", "en"):
        groups += neighbour_groups(sentences, _ranges(sentences, "train", language), rng)
    print(f"{len(sentences.states)} sentences, {sum(map(len, groups))} training pairs", flush=True)

    torch.manual_seed(0)
    model = PairHead()
    pairs.train(
        model, sentences.states, groups, loss, epochs=epochs, groups_per_batch=8, learning_rate=2e-3, weight_decay=0.1
    )
    ship(model, sentences, standards)
    report_paper_task(model, sentences, *([p for group in part for p in group] for part in (paper_train, paper_test)))


def ship(model: PairHead, sentences: Sentences, standards: dict[str, Floats]) -> None:
    """Fit the weights of context on training passages and the norms on development ones, and write everything."""
    taught = [one for one in sentences.passages if one[0].part == "train" and one[0].corpus != texts.TRANSLATIONS]
    taught = Random(0).sample(taught, min(len(taught), _CONTEXT_PASSAGES))
    context = ordering.context_weights(
        [ordering.Orders(model, sentences, one, members[:14]) for one, members in taught]
    )
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    save_file(weights | standards | {"context": context}, WEIGHTS)

    unseen = [ordering.Orders(model, sentences, *one) for one in sentences.passages if one[0].part == "dev"]
    norms = {}
    for language in ("ru", "en"):
        files = {corpus.file for corpus in texts.CORPORA if corpus.language == language and corpus.edited}
        edited = [one for one in unseen if one.passage.corpus in files]
        norms[language] = asdict(ordering.norm(edited, context))
        print(f"Norms for {language} come from {len(edited)} passages")
    NORMS.write_text(json.dumps(norms, indent=2) + "\n", encoding="utf-8")
    ordering.report(unseen, context)


def load(data: Path, work: Path, scale: float) -> tuple[Sentences, dict[str, Floats]]:
    """Also gives each language's mean and spread of states: a few of XLM-R's channels dwarf the rest."""
    sentences = Sentences()
    standards: dict[str, Floats] = {}
    for passages in [*(texts.passages(data, c, scale) for c in texts.CORPORA), texts.translations(data, scale)]:
        states, language = texts.cached_states(work, passages), passages[0].language
        if f"mean_{language}" not in standards:
            sample = np.concatenate([one[1:-1] for one in states[:2000]], dtype=np.float32)
            standards |= {f"mean_{language}": sample.mean(0), f"spread_{language}": sample.std(0)}
        sentences.add(passages, states, standards[f"mean_{language}"], standards[f"spread_{language}"])
    return sentences, standards


def report_paper_task(model: PairHead, sentences: Sentences, train: list[pairs.Pair], test: list[pairs.Pair]) -> None:
    def vectors(examples: list[pairs.Pair]) -> Floats:
        means = {at: sentences.states[at].mean(0, np.float32) for pair in examples for at in pair[:2]}
        return np.array([means[pair.first] * means[pair.second] for pair in examples])

    wanted, test_wanted = (np.array([pair.label for pair in part])[:, 1] for part in (train, test))
    guesses = {
        "pair model": sigmoid(pairs.predict(model, sentences.states, test)[:, 1]),
        "Bayesian ridge": BayesianRidge().fit(vectors(train), wanted).predict(vectors(test)).clip(0, 1),
    }
    print(f"The paper's task, {len(train)} training and {len(test)} test pairs:")
    for name, guess in guesses.items():
        print(
            f"  {name}: MSE {np.square(guess - test_wanted).mean():.3f}, MAE {np.abs(guess - test_wanted).mean():.3f}"
        )


def _ranges(sentences: Sentences, part: texts.Part, language: str = "ru", *, paper: bool = False) -> list[range]:
    return [
        members
        for passage, members in sentences.passages
        if (passage.part, passage.language, passage.corpus == texts.TRANSLATIONS) == (part, language, paper)
    ]
