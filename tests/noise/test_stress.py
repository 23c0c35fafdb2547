from random import Random

from benchmarks.stress.search import at_random, least_alike_typos, search

TEXT = "The harbour closed early because of a storm last night"


def halves(word):
    return [word[:3], word[3:]]


def needing(**weights):
    return lambda texts: [sum(weights.get(word, 0) for word in text.split()) - 1 for text in texts]


def test_the_search_changes_only_the_words_that_matter():
    outcome = search(TEXT, needing(harbour=2, storm=2, night=0.5), halves, lambda word: [])
    assert (outcome.flipped, outcome.changed_share) == (True, 0.2)
    assert set(TEXT.split()) - set(outcome.text.split()) == {"harbour", "storm"}


def test_a_synonym_is_taken_when_it_does_most_harm():
    outcome = search(TEXT, needing(harbour=2, port=-5, storm=1.5), halves, {"harbour": ["port"]}.__getitem__)
    assert outcome.text == TEXT.replace("harbour", "port")


def test_a_change_that_a_later_one_makes_needless_is_undone():
    margins = needing(harbour=3, storm=2, gale=-9)
    outcome = search(TEXT, margins, halves, lambda word: ["gale"] * (word == "storm"))
    assert outcome.text == TEXT.replace("storm", "gale")


def test_no_more_than_two_words_in_five_are_changed():
    margins = needing(**dict.fromkeys(TEXT.split(), 1))
    for outcome in search(TEXT, margins, halves, lambda word: []), at_random(TEXT, margins, Random(0)):
        assert (outcome.flipped, outcome.changed_share) == (False, 0.4)


def test_typos_are_chosen_by_least_subword_overlap():
    assert all(not set(halves(typo)) & {"har", "bour"} for typo in least_alike_typos("harbour", halves, 3))
