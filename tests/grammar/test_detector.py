"""The shipped weights on the real backbone."""

import json
from itertools import pairwise

import pytest

from detectors.documents import from_text
from detectors.grammar.findings import corrected_text
from detectors.pipeline import check

pytestmark = pytest.mark.models

RUSSIAN = "Автор подробно описывает жизнь небольшого города и его жителей."
ENGLISH = "The author describes the life of a small town and its people in detail."


def grammar(text):
    return check(from_text(text), ["grammar"])["grammar"]


def mend(text):
    return corrected_text(text, grammar(text)["corrections"])


@pytest.mark.parametrize(
    ("wrong", "right", "rule"),
    [
        ("Герой понимает что его жизнь изменилась.", "Герой понимает, что его жизнь изменилась.", "comma_missing"),
        ("В этом романе, автор говорит о войне.", "В этом романе автор говорит о войне.", "comma_extra"),
        ("Каждый человек должен учится всю жизнь.", "Каждый человек должен учиться всю жизнь.", "tsya"),
        ("Герой сочитает в себе силу и слабость.", "Герой сочетает в себе силу и слабость.", "spelling"),
        ("Он пришёл, не смотря на сильный дождь.", "Он пришёл, несмотря на сильный дождь.", "one_word"),
        ("Мы долго говорили о новой книгу.", "Мы долго говорили о новой книге.", "case"),
        ("These results shows a clear trend.", "These results show a clear trend.", "subject_verb"),
        ("Many student live far from the campus.", "Many students live far from the campus.", "plural"),
        ("This is one of most common problems.", "This is one of the most common problems.", "article_missing"),
        ("The data can be use in other studies.", "The data can be used in other studies.", "verb_form"),
        ("We must protect the enviroment today.", "We must protect the environment today.", "spelling"),
    ],
)
def test_typical_errors_are_mended(wrong, right, rule):
    opening = ENGLISH if wrong.isascii() else RUSSIAN
    findings = grammar(f"{opening} {wrong}")
    assert corrected_text(f"{opening} {wrong}", findings["corrections"]) == f"{opening} {right}"
    assert [correction["rule"] for correction in findings["corrections"]] == [rule]


def test_offsets_count_code_points_and_survive_odd_typography():
    text = f"😀 𝒙 {RUSSIAN}\n\n"
    text += "Герой\u00a0 пони\u00adмает что его жизнь… изменилась, и он сочитает\nв себе силу и слабость 🙂."
    findings = grammar(text)
    assert corrected_text(text, findings["corrections"]) == text.replace(" что", ", что").replace("сочит", "сочет")
    assert all(text[c["start"] : c["end"]] == c["original"] for c in findings["corrections"])
    assert findings["counts"] == {"punctuation": 1, "spelling": 1}
    assert json.loads(json.dumps(findings)) == findings


def test_several_errors_in_a_sentence_do_not_overlap():
    text = f"{RUSSIAN} Человек каторый не хочет учится не понимает что знания это самая главная ценость."
    corrections = grammar(text)["corrections"]
    assert len(corrections) >= 4
    assert all(one["end"] <= other["start"] for one, other in pairwise(corrections))


@pytest.mark.parametrize(
    "text",
    [
        f"{RUSSIAN} Он пишет: «Я знаю что ты сочитаеш это», и мы ему верим.",
        f"{RUSSIAN} Метод предложили Иванцевский и Карамзинов в МГТУ им. Баумана, см. рис. 3 и табл. 2.",
        f"{ENGLISH} The function `recieve_data` is described at https://example.org/enviroment in detail.",
        f"{ENGLISH} The method was proposed by Hendriksen and Recieve at NASA, where $x = a + teh$ holds.",
        f"{ENGLISH}\n\n```\nprint(the the enviroment)\n```\n\n{ENGLISH}",
        f"{ENGLISH}\n\nReferences\n\n1. Smith J. The enviroment of many student. London, 2001.\n"
        "2. Brown K. These results shows. Oxford, 2003.",
    ],
)
def test_quotations_names_code_formulas_and_the_bibliography_are_left_alone(text):
    assert mend(text) == text


def test_a_term_that_the_writer_keeps_using_is_left_alone():
    text = " ".join(f"The {name} of each tokenor is stored in a table." for name in ("size", "name", "age", "cost"))
    assert "tokenor" not in [correction["original"] for correction in grammar(text)["corrections"]]


def test_an_english_abstract_in_a_russian_work_is_checked_and_explained_in_russian():
    text = f"{RUSSIAN} {RUSSIAN} {RUSSIAN}\n\n{ENGLISH} We must protect the enviroment of this town."
    (correction,) = grammar(text)["corrections"]
    assert correction["replacement"] == "environment"
    assert "ошибк" in correction["message"]


def test_other_languages_are_not_measured():
    findings = grammar("Der Autor beschreibt das Leben einer kleinen Stadt und ihrer Bewohner sehr genau.")
    assert (findings["status"], findings["code"]) == ("not_measured", "unsupported_language")


def test_a_text_that_is_all_quotation_is_not_measured():
    assert grammar(f"«{RUSSIAN} {RUSSIAN}»")["status"] == "not_measured"


@pytest.mark.parametrize("noise", ["a" * 3000, "? ! , ; " * 400, "🙂" * 690, "the " * 900, "\u200b"])
def test_nonsense_does_not_break_it(noise):
    assert grammar(f"{ENGLISH} {ENGLISH}\n\n{ENGLISH} It {noise} ends.")["status"] in ("done", "not_measured")
