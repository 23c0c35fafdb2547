from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.grammar.drafts import Draft, Proposal, clash
from detectors.grammar.explanations import CATEGORIES, CATEGORY_OF, category_name, explain
from detectors.grammar.findings import corrected_text
from detectors.grammar.lexicon import ENGLISH, RUSSIAN
from detectors.grammar.patterns import certain_errors
from detectors.grammar.speller import candidates
from detectors.grammar.tags import rewritten
from detectors.grammar.tokens import Edit, edited
from detectors.grammar.typography import Typography


@pytest.mark.parametrize(
    ("lexicon", "word", "tag", "result"),
    [
        (RUSSIAN, "Книгой", "form:datv", "Книге"),
        (RUSSIAN, "новые", "form:femn", "новая"),
        (RUSSIAN, "читал", "form:plur", "читали"),
        (RUSSIAN, "читаю", "form:3per", "читает"),
        (RUSSIAN, "читает", "form:past", "читал"),
        (RUSSIAN, "быстро", "form:gent", None),
        (RUSSIAN, "учится", "ending:тся>ться", "учиться"),
        (RUSSIAN, "является", "ending:тся>ться", None),
        (RUSSIAN, "придел", "prefix:при>пре", "предел"),
        (RUSSIAN, "Незнаю", "detach:не", "Не знаю"),
        (RUSSIAN, "как-бы", "split", "как бы"),
        (RUSSIAN, "по-этому", "unhyphenate", "поэтому"),
        (RUSSIAN, "москва", "upper", "Москва"),
        (ENGLISH, "child", "form:plural", "children"),
        (ENGLISH, "wrote", "form:participle", "written"),
        (ENGLISH, "use", "form:participle", "used"),
        (ENGLISH, "cats", "form:plural", None),
        (ENGLISH, "word", "replace:,", None),
    ],
)
def test_tags_rewrite_words(lexicon, word, tag, result):
    assert rewritten(word, tag, lexicon) == result


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3), st.text("xy ", max_size=3)), max_size=6))
def test_edits_of_edits_trace_back_to_the_original(steps):
    draft = Draft("abcdefghij")
    for start, length, replacement in steps:
        start %= len(draft.text) + 1
        draft.make(Proposal(Edit(start, min(start + length, len(draft.text)), replacement), "spelling", 0.9))
        edits = [change.edit for change in draft.changes]
        assert edited(draft.original, edits) == draft.text
        assert not any(clash(one, other) or one.end > other.start for one, other in pairwise(edits))


def test_a_second_round_can_take_back_the_first():
    draft = Draft("one two")
    draft.make(Proposal(Edit(3, 3, ","), "comma_missing", 0.9))
    draft.make(Proposal(Edit(3, 4, ""), "comma_extra", 0.9))
    assert draft.changes == []


@pytest.mark.parametrize(
    ("lexicon", "wrong", "right"),
    [
        (RUSSIAN, "сочитает", "сочетает"),
        (RUSSIAN, "учавствует", "участвует"),
        (RUSSIAN, "преподователь", "преподаватель"),
        (RUSSIAN, "инжинерами", "инженерами"),
        (ENGLISH, "recieve", "receive"),
        (ENGLISH, "enviroment", "environment"),
        (ENGLISH, "acomodation", "accommodation"),
    ],
)
def test_the_speller_puts_the_meant_word_first(lexicon, wrong, right):
    assert candidates(wrong, lexicon)[0].word == right


@pytest.mark.parametrize(
    ("lexicon", "text", "expected"),
    [
        (ENGLISH, "It took a hour and an useful idea.", "It took an hour and a useful idea."),
        (ENGLISH, "The the informations ,sadly, came late.", "The information, sadly, came late."),
        (ENGLISH, "Plan A is an unusual, a unique, an historic and a one-time offer.", None),
        (ENGLISH, "Let a equal b, where a and i are constants.", None),
        (RUSSIAN, "Во первых, из за дождя он думал о отце.", "Во-первых, из-за дождя он думал об отце."),
        (ENGLISH, "They dont know, and i think we cant.", "They don't know, and I think we cant."),
        (RUSSIAN, "Согласно приказа и вопреки логике мы ушли.", "Согласно приказу и вопреки логике мы ушли."),
        (RUSSIAN, "Во первых рядах думали о еде, о юге и о 3,5 км.", None),
    ],
)
def test_patterns(lexicon, text, expected):
    assert edited(text, [proposal.edit for proposal in certain_errors(text, lexicon)]) == (expected or text)


def test_replacements_follow_the_writers_typography():
    assert Typography("Он ещё здесь – дома.").dress("зеленый -") == "зелёный –"
    assert Typography("Он еще здесь.").dress("зеленый какой-то -") == "зеленый какой-то —"
    assert Typography("It’s here.").dress("author's") == "author’s"


@pytest.mark.parametrize("rule", CATEGORY_OF)
def test_every_rule_is_explained_in_both_languages(rule):
    correction = {"rule": rule, "original": "{old}", "replacement": "new ", "message": ""}
    english, russian = explain(correction, "en"), explain(correction, "ru")
    assert english != russian
    assert english.endswith(".") and russian.endswith(".")
    assert CATEGORY_OF[rule] in CATEGORIES


def test_a_stored_correction_outlives_its_rule():
    assert explain({"rule": "gone", "message": "As stored."}, "ru") == "As stored."
    assert category_name("gone", "ru") == "gone"


def test_corrected_text_counts_code_points():
    corrections = [{"start": 5, "end": 5, "replacement": ","}, {"start": 2, "end": 5, "replacement": "the"}]
    assert corrected_text("😀 teh 𝒙", corrections) == "😀 the, 𝒙"
