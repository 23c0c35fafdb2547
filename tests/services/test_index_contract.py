"""What reuse detection relies on, held against both indexes."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest

from detectors.reuse.index import IndexOutdated, open_index
from detectors.reuse.index.base import Alternative, Hit, Query, Scope, SentenceEntry, SourceEntry
from detectors.reuse.indexing import add_sources
from detectors.reuse.lookup import find_sources
from tests.sources.samples import BEES, GLACIERS, LIGHTHOUSES

A = Scope(["a"])


@pytest.fixture(params=["embedded", pytest.param("opensearch", marks=pytest.mark.services)])
def location(request, tmp_path):
    return tmp_path / "index" if request.param == "embedded" else request.getfixturevalue("opensearch_url")


@pytest.fixture
def index(location):
    return open_index(location)


def entry(number, *sentences, collection="a", language="en", sounds="", fingerprints=""):
    units = [SentenceEntry(10 * at, 10 * at + 9, language, terms, sounds) for at, terms in enumerate(sentences)]
    return SourceEntry(number, collection, units, fingerprints)


def query(words, language="en"):
    return Query(language, [(Alternative("terms", word, 1.0),) for word in words.split()])


def sources(index, wanted, scope=A, limit=10):
    return [hit.source for hit in index.search([query(wanted) if isinstance(wanted, str) else wanted], scope, limit)[0]]


def test_an_empty_index_and_empty_questions(index):
    index.add([])
    index.delete([])
    index.delete([7])
    assert (index.source_ids(), index.count(["a"]), index.languages(["a"])) == (set(), 0, {})
    assert (index.frequencies("terms", ["ice"]), index.frequencies("terms", [])) == ([0], [])
    index.add([entry(1, "ice", fingerprints="f")])
    assert index.search([], A, 5) == []
    assert index.search([query("")], A, 5) == index.search([query("ice")], Scope([]), 5) == [[]]
    assert index.holders([[], ["g"]], A, 5) == [{}, {}]


def test_hits_are_sentences_best_first_for_each_query(index):
    index.add([entry(1, "river bank", "river silt delta"), entry(2**40, "silt loam"), entry(3, "bee hive")])
    first, second = index.search([query("river silt delta"), query("hive")], A, 2)
    assert (first[0], len(first)) == (Hit(1, 10, 19, "river silt delta"), 2)
    assert second == [Hit(3, 0, 9, "bee hive")]
    assert sources(index, "loam") == [2**40]


def test_a_rare_word_outweighs_a_common_one(index):
    index.add([entry(1, "moraine other"), *(entry(n, "water other") for n in range(2, 12))])
    assert sources(index, "water moraine")[0] == 1


def test_a_clause_scores_as_its_best_alternative(index):
    index.add([entry(1, "river stream"), entry(2, "brook other"), entry(3, "other other", sounds="brk")])
    weights = {"river": 1.0, "stream": 1.0, "brook": 1.5}
    clause = (
        *(Alternative("terms", word, weight) for word, weight in weights.items()),
        Alternative("sounds", "brk", 0.1),
    )
    assert sources(index, Query("en", [clause])) == [2, 1, 3]


def test_tokens_are_taken_as_they_are(index):
    tokens = ["достопримечательность", "Գետը", "a:b(c)*", '"', "AND"]
    index.add([entry(n, token) for n, token in enumerate(tokens)])
    assert [sources(index, token) for token in [*tokens, "and", "a"]] == [[0], [1], [2], [3], [4], [], []]
    assert index.frequencies("terms", tokens) == [1] * 5


def test_only_the_scope_and_the_language_are_searched(index):
    others = [entry(2, "ice", collection="a b", fingerprints="f"), entry(3, "ice", "snow", language="de")]
    index.add([entry(1, "ice", fingerprints="f"), *others])
    assert sources(index, "ice") == [1]
    assert sorted(sources(index, "ice", Scope(["a b", *map(str, range(3000)), "a"]))) == [1, 2]
    assert index.holders([["f"]], Scope(["a b"]), 5) == [{2: 1}]
    assert (index.languages(["a"]), index.count(["a"]), index.count(["a", "a b"])) == ({"en": 1, "de": 2}, 2, 3)


def test_a_collection_holds_those_under_it(index):
    index.add([entry(n, "ice", collection=name, fingerprints="f") for n, name in enumerate(["w/1", "w/2", "w", "wx"])])
    assert (sorted(sources(index, "ice", Scope(["w"]))), sources(index, "ice", Scope(["w/2"]))) == ([0, 1, 2], [1])
    assert (index.count(["w"]), index.count(["w/1"]), index.languages(["w"])) == (3, 1, {"en": 3})
    assert index.holders([["f"]], Scope(["w/1"]), 5) == [{0: 1}]


@pytest.mark.parametrize(("better", "ignored"), [(40, 40), (5, 70_000), (40, 70_000), (100, 70_000)])
def test_ignored_sources_do_not_use_up_the_limit(index, better, ignored):
    rivals = (entry(n, "ice rock", fingerprints="f g") for n in range(1, better + 1))
    index.add([*rivals, entry(0, "ice", fingerprints="f")])
    scope = Scope(["a"], ignored=range(1, ignored + 1))
    found = index.search([query("rock"), query("ice rock"), query("none")], scope, 1)
    assert [[hit.source for hit in hits] for hits in found] == [[], [0], []]
    assert index.holders([["f", "g"]], scope, 1) == [{0: 1}]


def test_holders_are_counted_and_limited(index):
    many = [f"p{n}" for n in range(2500)]
    index.add([entry(1, fingerprints="f g h f"), entry(2, fingerprints="g"), entry(3, fingerprints=" ".join(many))])
    assert index.holders([["f", "g", "x"], many], A, 5) == [{1: 2, 2: 1}, {3: 2500}]
    assert index.holders([["f", "g"]], A, 1) == [{1: 2}]


def test_a_very_long_query(index):
    index.add([entry(1, "w7x0")])
    clauses = [tuple(Alternative("terms", f"w{n}x{k}", 1 / (k + 1)) for k in range(12)) for n in range(200)]
    assert sources(index, Query("en", clauses)) == [1]


def test_frequencies_count_entries_in_the_order_asked(index):
    index.add([entry(1, "ice ice", "ice rock", sounds="is", fingerprints="f"), entry(2, "ice", collection="b")])
    assert index.frequencies("terms", ["rock", "none", "ice", "rock"]) == [1, 0, 3, 1]
    assert (index.frequencies("sounds", ["is", "ice"]), index.frequencies("fingerprints", ["f"])) == ([2, 0], [1])


def test_adding_again_replaces(index):
    index.add([entry(1, "old", "older", fingerprints="f"), entry(2, "same")])
    index.add([entry(1, "new", fingerprints="g"), entry(2, "same")])
    assert [sources(index, word) for word in ("old", "older", "new", "same")] == [[], [], [1], [2]]
    assert (index.holders([["f"], ["g"]], A, 5), index.count(["a"])) == ([{}, {1: 1}], 2)


def test_a_source_with_no_sentences_is_still_held(index):
    index.add(entry(n) for n in range(10_050))
    assert (index.source_ids(), index.count(["a"])) == (set(range(10_050)), 10_050)


def test_changes_are_seen_at_once_through_another_handle(index, location):
    other = open_index(location)
    index.add([entry(1, "ice", fingerprints="f"), entry(2, "ice")])
    assert other.source_ids() == {1, 2}
    other.delete({1})
    assert (sources(index, "ice"), index.holders([["f"]], A, 5), index.source_ids()) == ([2], [{}], {2})


def test_writers_at_the_same_time_all_succeed(index, location):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: open_index(location).add([entry(n, "ice"), entry(99, "ice")]), range(4)))
    assert sorted(sources(index, "ice")) == [0, 1, 2, 3, 99]


def test_another_version_is_refused_until_reset(index, location, monkeypatch):
    index.add([entry(1, "ice")])
    monkeypatch.setattr(import_module(type(index).__module__), "INDEX_VERSION", 10**6)
    with pytest.raises(IndexOutdated):
        open_index(location)
    assert open_index(location, reset=True).source_ids() == open_index(location).source_ids() == set()


def test_real_text_is_found_in_another_grammatical_form(index):
    add_sources(index, [(1, "a", GLACIERS), (2, "a", LIGHTHOUSES), (3, "b", BEES)])
    ((number, span),) = find_sources(index, ["a"], "вспышка капитана honeybee", 5)
    assert (number, LIGHTHOUSES[span.start : span.end][:16]) == (2, "По числу вспышек")
