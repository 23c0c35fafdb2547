"""A threshold for each rule, chosen for precision on text that training did not see."""

import json
import random
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from detectors.documents.model import Document, Sentence
from detectors.grammar.corrector import Corrector
from detectors.grammar.detector import Detector
from detectors.grammar.drafts import Draft, Proposal
from detectors.grammar.explanations import CATEGORY_OF
from detectors.grammar.guard import Guard
from detectors.grammar.patterns import CERTAIN
from detectors.grammar.readings import Reader
from detectors.grammar.tokens import Edit, edited
from detectors.inference.backbone import encode
from training.grammar import corpora
from training.grammar.real import Corrected
from training.grammar.scoring import token_edits, works

LEAST_PRECISION = {"ru": 0.52, "en": 0.6}
"""How often the weakest corrections that a rule still makes must be right."""
SYNTHETIC_SENTENCES = {"ru": 600, "en": 1500}
LOWEST = 0.4


class Judged(NamedTuple):
    rule: str
    probability: float
    right: bool


def choose(data: Path, language: str, folder: Path) -> None:
    """Write the thresholds for the weights in `folder`."""
    judged = list(judge(Corrector(language, folder), tuning_examples(data, language)))
    thresholds = fitted(judged, LEAST_PRECISION[language])
    (folder / f"{language}.thresholds.json").write_text(json.dumps(thresholds, indent=1) + "\n")


def tuning_examples(data: Path, language: str) -> list[Corrected]:
    rng = random.Random(0)
    clean = islice(corpora.clean_stream(data, language, "tune"), SYNTHETIC_SENTENCES[language])
    synthetic = (corpora.second_stage(sentence, language, rng) for sentence in clean)
    return [*corpora.real_sentences(data, language, "tune"), *(Corrected(e.text, [e.clean]) for e in synthetic)]


def judge(corrector: Corrector, examples: Sequence[Corrected]) -> Iterator[Judged]:
    """Every first-round proposal that the document permits, and whether a reference makes it too."""
    for work in works(examples):
        for sentence, proposal in _first_round(corrector, work.document):
            at = bisect_right(work.starts, sentence.span.start) - 1
            source, references = work.examples[at]
            start, end = (offset - work.starts[at] for offset in sentence.locate(*proposal.edit[:2]))
            if made := token_edits(source, edited(source, [Edit(start, end, proposal.edit.replacement)])):
                right = any(made <= token_edits(source, reference) for reference in references)
                yield Judged(proposal.rule, proposal.probability, right)


def _first_round(corrector: Corrector, document: Document) -> list[tuple[Sentence, Proposal]]:
    guard = Guard(document)
    sentences = [s for s in Detector(document).sentences if s.language == corrector.lexicon.language]
    texts = [sentence.text for sentence in sentences]
    proposals = corrector.propose(
        Reader(corrector.tagger, texts, encode(texts)),
        dict(enumerate(map(Draft, texts))),
        lambda at, proposal: guard.permits(sentences[at], proposal),
    )
    return [(sentences[at], proposal) for at, own in proposals.items() for proposal in own]


def fitted(judged: Sequence[Judged], least_precision: float) -> dict[str, float]:
    """One logistic curve of precision against probability, shifted for each category and rule. A rule with few
    examples so borrows from its category."""
    names = sorted({*CATEGORY_OF, *(f"category {category}" for category in CATEGORY_OF.values())})

    def row(rule: str, odds: float) -> list[float]:
        return [odds, *(float(name in (rule, f"category {CATEGORY_OF[rule]}")) for name in names)]

    tagged = [one for one in judged if one.probability != CERTAIN]
    inputs = [row(one.rule, logit(min(one.probability, 0.995))) for one in tagged]
    model = LogisticRegression(C=0.5, max_iter=1000).fit(inputs, [one.right for one in tagged])
    rules = sorted(CATEGORY_OF)
    at_even_odds = model.decision_function([row(rule, 0.0) for rule in rules])
    thresholds = expit((logit(least_precision) - at_even_odds) / model.coef_[0, 0])
    return dict(zip(rules, np.clip(thresholds, LOWEST, CERTAIN).round(2).tolist(), strict=True))
