import pytest

from detectors.language.compounds import parts
from detectors.language.lexicon import lexicon
from detectors.language.spelling import restore
from detectors.language.terms import sound, term


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ru", "человек людьми"),
        ("en", "mouse mice"),
        ("de", "haus häusern"),
        ("fr", "cheval chevaux"),
        ("es", "luz luces"),
        ("hy", "կառավարություն կառավարության կառավարությունը"),
    ],
)
def test_forms_of_a_word_share_a_term(language, forms):
    assert {term(form, language) for form in forms.split()} == {forms.split()[0]}


def test_a_name_sounds_alike_in_three_scripts():
    names = {"en": "washington", "ru": "вашингтоне", "hy": "վաշինգտոնի"}
    assert {sound(term(name, language)) for language, name in names.items()} == {"vxngt"}


def test_a_german_compound_falls_into_its_words():
    assert parts("sprachmodellfehler") == ("sprache", "modell", "fehler")
    assert parts("wirtschaft") == ()


@pytest.mark.parametrize(("language", "word"), [("ru", "вода"), ("hy", "ջուր"), ("es", "agua"), ("de", "wasser")])
def test_the_dictionary_translates(language, word):
    numbers = lexicon(language).translations("en")[lexicon(language).ranks[word]]
    assert "water" in [lexicon("en").terms[number] for number in numbers]


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [("en", "goverment", "government"), ("ru", "исслдеование", "исследование"), ("en", "form", "form")],
)
def test_a_typo_is_restored_and_a_word_is_kept(language, typed, meant):
    assert restore(typed, language) == meant
