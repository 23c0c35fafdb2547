import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.documents import from_text
from detectors.generated.fragments import FEWEST_WORDS, MOST_WORDS, cut
from detectors.generated.ngrams import ngram_shares
from detectors.generated.prose import neutral, own_sentences
from detectors.generated.style import NAMES, style_features


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(st.floats(-3, 3), st.integers(1, 60) | st.just(2500)), min_size=1, max_size=120),
    st.sets(st.integers(0, 120), max_size=10),
)
def test_fragments_cover_every_sentence_once_and_none_is_too_short(sentences, breaks):
    scores, words = map(np.array, zip(*sentences, strict=True))
    fragments = cut(scores, words, [at for at in breaks if at <= len(words)])
    assert [at for fragment in fragments for at in fragment] == list(range(len(words)))
    assert len(fragments) == 1 or all(words[fragment].sum() >= FEWEST_WORDS for fragment in fragments)


def test_an_insert_gets_edges_of_its_own_and_the_rest_is_cut_evenly():
    scores, words = np.random.default_rng(0).normal(-0.7, 0.3, 1000), np.full(1000, 20)
    scores[503:517] += 1.6
    fragments = cut(scores, words)
    assert range(503, 517) in fragments
    assert max(map(len, fragments)) * 20 <= MOST_WORDS + 20


def test_a_section_starts_a_fragment_unless_it_is_too_short():
    assert cut(np.zeros(20), np.full(20, 20), breaks=[2, 8, 19]) == [range(8), range(8, 20)]


@pytest.mark.parametrize(
    "marked",
    [
        "Parks cool the **whole** city.",
        "- Parks cool the whole city.",
        "2) Parks cool the `whole` city .",
        "Parks cool [3, p. 12] the whole city [4-6].",
    ],
)
def test_markdown_and_reference_numbers_are_dropped(marked):
    assert neutral(marked) == "Parks cool the whole city."


def test_a_quotation_is_left_out_but_a_quoted_name_is_not():
    text = 'The mayor said "we shall plant a thousand more trees" and left. She had read "Silent Spring" at school.'
    document = from_text(text)
    first, second = own_sentences(document)
    assert first.sentence.text == "The mayor said and left."
    assert [text[start:end].strip() for start, end in first.parts] == ["The mayor said", "and left."]
    assert second.sentence is document.sentences[1]


def test_there_are_26_style_features_and_they_count_what_they_name():
    features = style_features(["In 2020, we walked slowly.", "Is Paris a city of parks, or not?"], "en")
    named = dict(zip(NAMES, features * 13, strict=True))
    assert len(named) == 26
    counted = ["commas", "questions", "numbers", "adverbs", "personal pronouns", "capitalised words"]
    assert [round(named[name]) for name in counted] == [2, 1, 1, 1, 1, 1]


def test_ngram_buckets_never_change_since_the_weights_depend_on_them():
    buckets, shares = ngram_shares(["Парк 12 parks."])
    assert (len(buckets), int(buckets.sum())) == (70, 26539190)
    assert shares.sum() == pytest.approx(2)
