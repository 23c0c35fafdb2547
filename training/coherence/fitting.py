"""Trains the pair model, measures it, and writes its weights and the norms of edited prose."""

import json
from collections import defaultdict
from dataclasses import asdict
from itertools import pairwise, product
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import torch
from safetensors.numpy import save_file
from sklearn.linear_model import BayesianRidge

from detectors.coherence.head import WEIGHTS, sigmoid
from detectors.coherence.norms import NORMS, Norm
from detectors.inference.arrays import Floats
from training import pairs
from training.coherence import texts
from training.coherence.examples import PAPER_PAIRS, Sentences, neighbour_groups, paper_groups
from training.coherence.model import PairHead, loss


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
    save_file({name: value.numpy() for name, value in model.state_dict().items()} | standards, WEIGHTS)
    norms = {language: asdict(_norm(model, sentences, language)) for language in ("ru", "en")}
    NORMS.write_text(json.dumps(norms, indent=2) + "\n", encoding="utf-8")
    report_paper_task(model, sentences, *([p for group in part for p in group] for part in (paper_train, paper_test)))
    report_ordering(model, sentences)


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


def report_ordering(model: PairHead, sentences: Sentences) -> None:
    rng = np.random.default_rng(0)
    wins = defaultdict(list)
    for passage, members in sentences.passages:
        if passage.part == "dev" and len(members) >= 8:
            every = [sentences.pair(a, b) for a, b in product(members, members)]
            scores = sigmoid(pairs.predict(model, sentences.states, every, len(every))[:, 0]).reshape(len(members), -1)
            orders = np.array([rng.permutation(len(members)) for _ in range(100)])
            wins[passage.corpus].append(
                (scores.diagonal(1).sum() > scores[orders[:, :-1], orders[:, 1:]].sum(1)).mean()
            )
    for corpus, shares in wins.items():
        print(f"{corpus}: {fmean(shares):.3f} of {len(shares)} development passages score above their shuffles")


def _norm(model: PairHead, sentences: Sentences, language: str) -> Norm:
    edited = {corpus.file for corpus in texts.CORPORA if corpus.language == language and corpus.edited}
    scores = [
        sigmoid(pairs.predict(model, sentences.states, [sentences.pair(*pair) for pair in pairwise(members)])[:, 0])
        for passage, members in sentences.passages
        if passage.part == "dev" and passage.corpus in edited
    ]
    within = fmean(one.var(ddof=1) for one in scores)
    between = np.var([one.mean() for one in scores], ddof=1) - within * fmean(1 / len(one) for one in scores)
    print(f"Norms for {language} come from {len(scores)} passages")
    values = (
        fmean(one.mean() for one in scores),
        max(between, 0) ** 0.5,
        within**0.5,
        np.quantile(np.hstack(scores), 0.1),
    )
    return Norm(*(round(float(value), 4) for value in values))


def _ranges(sentences: Sentences, part: texts.Part, language: str = "ru", *, paper: bool = False) -> list[range]:
    return [
        members
        for passage, members in sentences.passages
        if (passage.part, passage.language, passage.corpus == texts.TRANSLATIONS) == (part, language, paper)
    ]
