"""Whole passages in their own and in shuffled order: the weights of context, the norms, and how often order wins."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from random import Random
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from detectors.coherence.context import LOOK_BACK, evidence
from detectors.coherence.head import sigmoid
from detectors.coherence.norms import Norm
from detectors.inference.arrays import Floats
from training import pairs
from training.coherence.examples import Sentences
from training.coherence.model import PairHead
from training.coherence.texts import Passage

_SHUFFLES = 10


class Orders:
    """The evidence for each transition of a passage, as written and in several shuffles."""

    def __init__(self, model: PairHead, sentences: Sentences, passage: Passage, members: range) -> None:
        every = [sentences.pair(a, b) for a, b in product(members, members)]
        logits = pairs.predict(model, sentences.states, every, len(every))[:, 0]
        self._logits = dict(zip(product(members, members), logits.tolist(), strict=True))
        self._words = sentences.words
        self.passage = passage
        self.written = self._evidence(members)
        rng = Random(members.start)
        self.shuffled = np.array([self._evidence(rng.sample(members, len(members))) for _ in range(_SHUFFLES)])

    def _evidence(self, order: Sequence[int]) -> Floats:
        rows = []
        for at, own in enumerate(order[1:], 1):
            earlier = order[max(0, at - LOOK_BACK) : at]
            logits = [self._logits[other, own] for other in earlier]
            rows.append(evidence(logits, [self._words[other] for other in earlier], self._words[own]))
        return np.array(rows, np.float32)


def context_weights(passages: Sequence[Orders]) -> Floats:
    """Those that best tell a passage from its shuffles, scaled so that scores keep the pair model's range."""
    gains = np.concatenate([(one.written - one.shuffled).sum(1) / len(one.written) ** 0.5 for one in passages])
    signs = np.resize([1, -1], len(gains))
    (weights,) = LogisticRegression(fit_intercept=False).fit(gains * signs[:, None], signs).coef_
    return np.asarray(weights / weights[0], np.float32)


def norm(passages: Sequence[Orders], weights: Floats) -> Norm:
    scores = [sigmoid(one.written @ weights) for one in passages]
    means = [one.mean() for one in scores]
    within = fmean(one.var(ddof=1) for one in scores)
    between = max(0, np.var(means, ddof=1) - within * fmean(1 / len(one) for one in scores))
    values = fmean(means), between**0.5, within**0.5, np.quantile(np.hstack(scores), 0.1)
    return Norm(*(round(float(value), 4) for value in values))


def report(passages: Sequence[Orders], weights: Floats) -> None:
    by_corpus = defaultdict(list)
    for one in passages:
        if len(one.passage.sentences) >= 8:
            written, shuffled = sigmoid(one.written @ weights), sigmoid(one.shuffled @ weights)
            above = (written.mean() > shuffled.mean(1)).mean()
            by_corpus[one.passage.corpus].append((above, (written[:, None] > shuffled.ravel()).mean(), shuffled.mean()))
    for corpus, figures in by_corpus.items():
        above, area, mean = np.mean(figures, axis=0)
        print(
            f"{corpus}, {len(figures)} development passages: {above:.3f} above their shuffles, "
            f"which score {mean:.2f}; ROC AUC of single transitions {area:.3f}"
        )
