import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.grammar.explanations import CATEGORY_OF
from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.naming import rule_of
from detectors.grammar.tags import KEEP, OTHER, mended
from detectors.grammar.tokens import tokenize
from training.grammar.corpora import RECIPES, second_stage
from training.grammar.errors import attempt, spoil
from training.grammar.real import _read_block, aligned

CLEAN = {
    "ru": [
        "Герой, который вернулся из Москвы, не знает, что ему делать с новой должностью.",
        "Поэтому автор также обращается к какой-то старой легенде: она кажется ему правдивой.",
        "Совесть - это то же чувство, о котором написаны многие книги.",
        "Учиться никогда не поздно, однако в течение года он (по словам друзей) ничего не прочитал.",
    ],
    "en": [
        "The results of an experiment show that students who read books are writing better essays.",
        "However, the author's argument has been criticized by many historians in Europe.",
        'Governments cannot rely on a well-known method; it is "too slow" for their citizens.',
        "A teacher explains the rules quickly, and everyone wants to learn from her.",
    ],
}
SENTENCES = [(language, sentence) for language, sentences in CLEAN.items() for sentence in sentences]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(SENTENCES), st.integers(0, 10**9), st.floats(0, 5), st.floats(0, 3))
def test_the_tags_of_a_spoiled_sentence_give_back_the_clean_one(sample, seed, words, punctuation):
    language, clean = sample
    example = spoil(clean, RECIPES[language], random.Random(seed), words, punctuation)
    assert len(example.tags) == len(tokenize(example.text))
    assert mended(example.text, example.tags, lexicon_of(language)) == clean


@pytest.mark.parametrize("language", CLEAN)
def test_errors_are_frequent_varied_and_seldom_thrown_away(language):
    rng, lexicon = random.Random(1), lexicon_of(language)
    examples = [attempt(clean, RECIPES[language], rng, 1.5, 1.0) for clean in CLEAN[language] * 150]
    assert sum(mended(e.text, e.tags, lexicon) == e.clean for e in examples) > 0.97 * len(examples)
    assert sum(e.text != e.clean for e in examples) > 0.8 * len(examples)
    categories = {
        CATEGORY_OF[rule_of(tag, token.text.lower(), "", lexicon)]
        for example in examples
        for token, tags in zip(tokenize(example.text), example.tags, strict=True)
        for tag in tags
        if tag != KEEP
    }
    expected = {"ru": {"case"}, "en": {"article", "number", "verb"}}[language]
    assert categories >= {"punctuation", "spelling", "agreement", "preposition", *expected}


def test_over_half_of_the_second_stage_is_clean():
    rng = random.Random(2)
    examples = [second_stage(clean, "ru", rng) for clean in CLEAN["ru"] * 100]
    assert 0.5 < sum(example.text == example.clean for example in examples) / len(examples) < 0.75


@pytest.mark.parametrize(
    ("language", "wrong", "right"),
    [
        ("ru", "Он так же знал что надо учится.", "Он также знал, что надо учиться."),
        ("ru", "Мы говорили о новой книги, и незнали автора.", "Мы говорили о новой книге и не знали автора."),
        ("ru", "Это был какой то сложный вапрос.", "Это был какой-то сложный вопрос."),
        ("en", "She have two cat and wants apple.", "She has two cats and wants an apple."),
    ],
)
def test_real_corrections_become_tags_that_make_them(language, wrong, right):
    example = aligned(wrong, right, lexicon_of(language))
    assert mended(example.text, example.tags, lexicon_of(language)) == right


def test_a_rewording_is_marked_as_beyond_the_tags():
    example = aligned("It is of great importance now.", "It matters now.", lexicon_of("en"))
    assert [tags.token for tags in example.tags] == [KEEP, OTHER, OTHER, OTHER, OTHER, KEEP, KEEP]


def test_m2_gives_one_reference_for_each_corrector():
    source, references = _read_block(
        "S He do n't like a cats .\n"
        "A 1 2|||SVA|||does|||REQUIRED|||-NONE-|||0\n"
        "A 4 5|||DET|||-NONE-|||REQUIRED|||-NONE-|||0\n"
        "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1"
    )
    assert source == "He don't like a cats."
    assert references == ["He doesn't like cats.", source]
