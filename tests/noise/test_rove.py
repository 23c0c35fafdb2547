from collections import Counter
from random import Random

import pytest

torch = pytest.importorskip("torch", reason="only training/requirements.txt installs it")

from training.rove.fitting import fit  # noqa: E402
from training.rove.model import BME_SIZE, RoVe, bme  # noqa: E402


def test_bme_ignores_the_order_of_inner_letters_but_not_of_the_edges():
    assert Counter(bme("previous")) == Counter(bme("preivous"))
    assert Counter(bme("previous")) != Counter(bme("rpevious"))
    assert all(0 <= place < BME_SIZE for word in ("я", "Ёж", "漢字", "2024", "İ") for place in bme(word))


def test_a_vector_depends_on_its_context_and_not_on_other_texts():
    model = RoVe()
    alone = model([["river", "bank"]])
    assert torch.allclose(alone, model([["river", "bank"], ["a", "longer", "text"]])[:2], atol=1e-5)
    assert not torch.allclose(alone[1], model([["savings", "bank"]])[1], atol=1e-3)


def test_after_training_a_misspelled_word_points_at_its_correct_spelling():
    words, rng = ["student", "teacher", "library", "station", "history", "physics"], Random(0)
    model = fit([rng.choices(words, k=16) for _ in range(480)], epochs=3)
    guesses = (model([["stduent", "teachr", "libraey", "physiccs"]]) @ model.spell(words).T).argmax(1)
    assert [words[at] for at in guesses] == ["student", "teacher", "library", "physics"]
