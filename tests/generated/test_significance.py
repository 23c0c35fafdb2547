import json

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from detectors.generated import calibration
from detectors.generated.calibration import Rule, ScoredWork, calibrate, false_alarms
from detectors.generated.model import CALIBRATION, shipped
from detectors.generated.significance import HumanScores, adjusted


def human_works(count, fragments=1, seed=0, shift=0.0):
    """A writer's fragments share a leaning, and short ones scatter more."""
    rng, works = np.random.default_rng(seed), []
    for _ in range(count):
        words = rng.integers(100, 450, fragments).astype(float)
        works.append(ScoredWork(shift + rng.normal(0, 0.2) + rng.normal(0, np.sqrt(12 / words)), words))
    return works


@pytest.mark.parametrize("count", [1, 2, 7, 200])
def test_adjusted_p_values_agree_with_scipy(count):
    p_values = np.random.default_rng(count).random(count) ** 3
    assert adjusted(p_values) == pytest.approx(false_discovery_control(p_values))


def test_p_values_of_new_human_fragments_are_uniform_or_cautious():
    human = Rule.fit(human_works(2000)).human
    p_values = np.concatenate([human.p_values(*work) for work in human_works(500, fragments=20, seed=1)])
    assert np.mean(p_values <= 0.5) == pytest.approx(0.5, abs=0.05)
    assert np.mean(p_values <= 0.05) == pytest.approx(0.05, abs=0.02)
    assert np.mean(p_values <= 0.001) <= 0.002


def test_p_values_fall_with_the_score_and_a_short_fragment_needs_more():
    human = Rule.fit(human_works(2000)).human
    p_values = human.p_values(np.linspace(-5, 5, 500), np.full(500, 200.0))
    assert p_values[0] == 1 and p_values[-1] > 0
    assert (np.diff(p_values) <= 0).all()
    short, long = human.p_values(np.array([0.8, 0.8]), np.array([100.0, 450.0]))
    assert short > long


def test_one_passage_among_200_fragments_is_singled_out_by_a_small_sample():
    rule = Rule.fit(human_works(300))
    (thesis,) = human_works(1, fragments=200, seed=2)
    assert not rule.flags(thesis)
    thesis.scores[77] = 3.0
    assert np.flatnonzero(adjusted(rule.human.p_values(*thesis)) <= rule.level).tolist() == [77]
    # The best rank among 300 samples would have been far too weak.
    assert rule.level < 200 / 301


@pytest.mark.parametrize("fragments", [1, 10, 200])
def test_length_does_not_raise_the_false_alarm_rate(fragments):
    rule = Rule.fit(human_works(1500))
    assert np.mean([rule.flags(work) for work in human_works(1500, fragments, seed=3)]) <= 0.01


def test_recalibrating_spares_writers_whom_the_old_rule_accused():
    old, local = Rule.fit(human_works(1000)), human_works(400, fragments=3, seed=4, shift=0.7)
    new, later = calibrate(local, "Archive"), human_works(1000, fragments=3, seed=5, shift=0.7)
    assert np.mean([old.flags(work) for work in later]) > 0.1
    assert np.mean([new.rule.flags(work) for work in later]) <= 0.01
    assert (new.false_alarms["works"], new.false_alarms["collection"]) == (400, "Archive")


def test_identical_scores_flag_nobody():
    works = [ScoredWork(np.array([0.3]), np.array([200.0]))] * 120
    assert calibrate(works, "Copies").false_alarms["rate"] == 0
    assert np.isfinite(HumanScores.fit(np.zeros(5), np.full(5, 200.0)).tail_scale)


def test_no_flags_in_a_small_sample_is_not_reported_as_certainty():
    assert false_alarms([False] * 100) == {
        "rate": 0,
        "at_most": 0.037,
        "works": 100,
        "basis": "shipped",
        "collection": None,
    }


def test_a_calibration_is_read_back_only_for_the_weights_it_was_made_for(tmp_path, caplog):
    path, references = tmp_path / "new" / "calibration.json", {"ru": calibrate(human_works(120), "Архив")}
    assert calibration.load(path, "one") == {}
    calibration.save(references, "one", path)
    assert calibration.load(path, "one") == references
    assert calibration.load(path, "another") == {}
    assert "recalibrate" in caplog.text


@pytest.mark.parametrize("content", ["", "[]", json.dumps({"version": 1, "model": "one", "languages": {"ru": {}}})])
def test_a_damaged_calibration_is_named(tmp_path, content):
    (tmp_path / "calibration.json").write_text(content)
    with pytest.raises(ValueError, match=r"calibration\.json is damaged"):
        calibration.load(tmp_path / "calibration.json", "one")


def test_the_shipped_calibration_belongs_to_the_shipped_weights_and_keeps_the_promise():
    references = calibration.load(CALIBRATION, shipped()[1])
    assert set(references) == {"ru", "en"}
    assert all(reference.false_alarms["rate"] <= 0.01 for reference in references.values())
