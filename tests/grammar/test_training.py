import math
import random

import numpy as np
import pytest
import torch

from detectors.grammar.features import BUCKETS, FACTS
from detectors.grammar.lexicon import ENGLISH
from detectors.grammar.tagger import Tagger
from training.grammar import fitting, shards
from training.grammar.english import RECIPE
from training.grammar.errors import spoil
from training.grammar.network import STATES, Network
from training.grammar.thresholds import Judged, fitted


def test_the_numpy_tagger_agrees_with_the_torch_network(tmp_path):
    torch.manual_seed(0)
    network = Network([["other", "join"], ["other", "delete", "respell"]]).eval()
    network.export(tmp_path / "en.safetensors", np.ones((2, STATES), np.float32))
    lengths = [3, 7, 1, 7]
    states = torch.randint(-100, 100, (sum(lengths), STATES), dtype=torch.int8)
    facts = torch.randint(0, BUCKETS, (sum(lengths), FACTS))
    standardised = states.numpy().astype(np.float32) / shards.STEPS_PER_DEVIATION
    verdicts = Tagger(tmp_path / "en.safetensors", ENGLISH).verdicts(standardised, facts.numpy(), lengths)
    for own_states, own_facts, verdict in zip(states.split(lengths), facts.split(lengths), verdicts, strict=True):
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            expected = network(own_states[None], own_facts[None])
        for (wrong, tags), slot in zip(expected, verdict, strict=True):
            np.testing.assert_allclose(slot.wrong, wrong[0].sigmoid(), atol=2e-3)
            np.testing.assert_allclose(slot.tags, tags[0].softmax(-1), atol=5e-3)


@pytest.mark.models
def test_training_stops_at_its_deadline_and_goes_on_later(tmp_path, capsys):
    rng = random.Random(0)
    examples = [spoil("The students read the books.", RECIPE, rng) for _ in range(8)]
    shards._write(tmp_path, "first-000", examples, "en")
    stages = [fitting.Stage("first", {"first": 1}, 3, 1e-3)]
    assert fitting.fit(tmp_path, stages, deadline=0) is None
    assert fitting.fit(tmp_path, stages, deadline=0) is None
    assert [line.split()[2].partition("/")[0] for line in capsys.readouterr().out.splitlines()] == ["1", "2"]
    assert fitting.fit(tmp_path, stages, deadline=math.inf) is not None


def test_a_rule_that_is_often_wrong_gets_a_higher_threshold():
    rng = random.Random(0)
    judged = [
        Judged(rule, probability, rng.random() < probability * trust)
        for rule, trust in (("comma_missing", 1.0), ("case", 0.7))
        for probability in (rng.uniform(0.1, 0.98) for _ in range(1500))
    ]
    thresholds = fitted(judged, 0.55)
    assert 0.45 < thresholds["comma_missing"] < 0.7
    assert thresholds["case"] > thresholds["comma_missing"] + 0.15
