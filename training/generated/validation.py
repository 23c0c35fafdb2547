"""Scores each excerpt with a classifier that never saw its corpus, and derives thresholds and odds from that."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from detectors.generated.calibration import Reference, Rule, ScoredWork, false_alarms
from detectors.generated.detector import FEWEST_PROSE_WORDS
from detectors.generated.model import as_work
from detectors.generated.prose import LANGUAGES
from detectors.inference.arrays import Floats
from training.generated.corpora import Text
from training.generated.fitting import Fitted
from training.generated.sample import Excerpt
from training.generated.tables import flagged_of, table

KINDS = ("human", "machine", "reworded")


class Unseen(NamedTuple):
    source: Text
    work: ScoredWork


def score_unseen(
    fitted: Fitted, scale: Floats, sample: Sequence[tuple[Excerpt, Floats]], fold_of: Callable[[Text], str]
) -> list[Unseen]:
    unseen = []
    for fold in fitted.folds:
        classifier = fitted.classifier(fold, scale)
        for excerpt, states in sample:
            if fold_of(excerpt.source) == fold and sum(excerpt.words) >= FEWEST_PROSE_WORDS:
                sentences = [
                    classifier.score_sentence(text, excerpt.source.language, words, row)
                    for text, words, row in zip(excerpt.sentences, excerpt.words, states, strict=True)
                ]
                unseen.append(Unseen(excerpt.source, as_work(classifier.score_fragments(sentences))))
    return unseen


def fit_odds(unseen: Sequence[Unseen], language: str) -> Floats:
    """Platt scaling, with human and machine authors equally likely beforehand."""
    own = [one for one in unseen if one.source.language == language]
    scores = np.concatenate([one.work.scores for one in own])
    machine = [one.source.kind != "human" for one in own for _ in one.work.scores]
    fit = LogisticRegression(C=100, class_weight="balanced").fit(scores[:, None], machine)
    return np.array([fit.coef_[0, 0], fit.intercept_[0]], np.float32)


def fit_references(by_corpus: Sequence[Unseen]) -> tuple[dict[str, Reference], str]:
    """The rules to ship, and the table of each corpus under a classifier and a rule that were both made without it."""
    references, rows = {}, []
    for language in LANGUAGES:
        own = [one for one in by_corpus if one.source.language == language]
        human = [one for one in own if one.source.kind == "human"]
        alarms = []
        for corpus in sorted({one.source.corpus for one in own}):
            rule = Rule.fit([one.work for one in human if one.source.corpus != corpus])
            flags = defaultdict(list)
            for one in own:
                if one.source.corpus == corpus:
                    flags[one.source.kind].append(rule.flags(one.work))
            alarms += flags["human"]
            rows.append([corpus, *(flagged_of(flags[kind]) for kind in KINDS)])
        rows.append([f"**{language}, all**", flagged_of(alarms), "", ""])
        references[language] = Reference(Rule.fit([one.work for one in human]), false_alarms(alarms))
    return references, table("Leave one corpus out", ["Corpus", *(f"{kind} flagged" for kind in KINDS)], rows)


def family_table(by_family: Sequence[Unseen], references: dict[str, Reference]) -> str:
    flags = defaultdict(list)
    for source, work in by_family:
        flags[source.family, source.language, source.kind].append(references[source.language].rule.flags(work))
    columns = [(language, kind) for language in LANGUAGES for kind in KINDS[1:]]
    rows = [
        [family, *(flagged_of(flags[family, language, kind]) for language, kind in columns)]
        for family in sorted({source.family for source, _ in by_family})
    ]
    return table("Leave one generator family out", ["Family", *map(" ".join, columns)], rows)
