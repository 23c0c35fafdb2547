from random import Random

import pytest
from rapidfuzz.distance import DamerauLevenshtein

from training.rove.typos import NEIGHBOURS, all_typos, noisy_text, one_typo


def test_keys_neighbour_each_other_on_both_layouts():
    assert (set(NEIGHBOURS["g"]), set(NEIGHBOURS["п"])) == (set("fhtyvb"), set("аренми"))
    assert all(key in NEIGHBOURS[other] for key, others in NEIGHBOURS.items() for other in others)


@pytest.mark.parametrize("word", ["Letter", "слово", "a"])
def test_a_typo_is_one_edit_and_never_empties_a_word(word):
    typos = all_typos(word)
    assert {DamerauLevenshtein.distance(word, typo) for typo in typos} == {1}
    assert "" not in typos
    assert one_typo(word, Random(0)) in typos


@pytest.mark.parametrize("level", [0, 0.1, 0.3])
def test_the_level_is_the_share_of_letters_mistyped(level):
    text = "quick brown wolves, 42 быстрых волка. " * 200
    typed = noisy_text(text, level, Random(0))
    edits = sum(map(DamerauLevenshtein.distance, text.split(), typed.split()))
    assert edits / sum(map(str.isalpha, text)) == pytest.approx(level, rel=0.15)
    assert typed.count(", 42 ") == 200
