import numpy as np
import pytest

pytest.importorskip("simpletransformers", reason="only training/requirements.txt installs it")

from random import Random

import torch

from detectors.coherence.cues import cues
from detectors.coherence.head import Head
from detectors.coherence.links import ties
from detectors.coherence.roots import split
from training import pairs
from training.coherence.examples import Sentences, neighbour_groups, paper_groups
from training.coherence.model import PairHead
from training.coherence.roots import RootTagger
from training.coherence.texts import Passage

TEXTS = ["A dog barked.", "The dog ran off.", "Rain fell.", "The rain stopped.", "Prices rose.", "Nobody sang."]
MEAN, SPREAD = np.full(8, 0.5, np.float32), np.full(8, 2, np.float32)


@pytest.fixture
def states():
    return list(np.split(np.random.default_rng(0).normal(size=(90, 8)).astype(np.float32), [3, 10, 74, 80, 85]))


@pytest.fixture
def sentences(states):
    sentences = Sentences()
    sentences.add([Passage("", "en", "train", TEXTS[:4]), Passage("", "en", "train", TEXTS[4:])], states, MEAN, SPREAD)
    return sentences


def test_the_numpy_head_gives_what_its_torch_twin_was_trained_to(states, sentences):
    torch.manual_seed(0)
    twin, chosen = PairHead(width=8), [(0, 1), (2, 1), (1, 2)]
    weights = {name: value.numpy() for name, value in twin.state_dict().items()}
    head = Head(weights | {"mean_en": MEAN, "spread_en": SPREAD})
    readings = head.read(states, "en")
    told = np.array([cues(sentences.words[a], sentences.words[b]) for a, b in chosen], np.float32)

    logits = head.logits([(readings[a], readings[b]) for a, b in chosen], told)

    wanted = pairs.predict(twin, sentences.states, [sentences.pair(*pair) for pair in chosen])
    assert logits == pytest.approx(wanted, abs=2e-3)


def test_only_true_neighbours_are_labelled_so_and_both_classes_weigh_the_same(sentences):
    group, _ = neighbour_groups(sentences, [range(4), range(4, 6)], Random(0))
    assert {pair[:2] for pair in group if pair.label[0]} == {(0, 1), (1, 2), (2, 3)}
    assert sum(pair.label[2] * (1 if pair.label[0] else -1) for pair in group) == pytest.approx(0)


def test_the_papers_pairs_are_balanced_and_labelled_by_the_rules(sentences):
    (group,) = paper_groups(sentences, [range(6)], 4, Random(0))
    labels = [pair.label[1] for pair in group]
    assert sorted(labels) == [0, 0, 1, 1]
    assert labels == [bool(ties(sentences.words[pair.first], sentences.words[pair.second])) for pair in group]


def test_the_numpy_root_tagger_gives_what_its_torch_twin_was_trained_to():
    tagger = RootTagger(width=16)
    tagger.fit({"перелесок": [("пере", "PREF"), ("лес", "ROOT"), ("ок", "SUFF")], "я": [("я", "ROOT")]}, epochs=60)
    assert [split(word, tagger.arrays()) for word in ("перелесок", "я")] == [("пере", "лес"), ("", "я")]
