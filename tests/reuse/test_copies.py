import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.documents import from_text
from detectors.errors import NotMeasured
from detectors.reuse import verification
from detectors.reuse.detector import find_reuse
from detectors.reuse.fingerprints import fingerprints, word_hashes
from detectors.reuse.library import Library, Source
from detectors.reuse.verbatim import Copies
from tests.reuse.texts import AFTER, BEFORE, COPY, PEAT, SAME_SUBJECT, SURROUNDED


def matched(work, findings):
    return [work[match["start"] : match["end"]] for match in findings["matches"]]


def test_a_copy_has_exact_edges_on_both_sides(reuse):
    work = f"🐝 {BEFORE['en']} {COPY} {AFTER}"
    (match,) = reuse(work)["matches"]
    assert work[match["start"] : match["end"]] == COPY
    assert SURROUNDED[match["source"]["start"] : match["source"]["end"]] == match["source"]["excerpt"] == COPY
    assert (match["kind"], match["counted_as"], match["label"]) == ("verbatim", "matched", None)


def test_a_copied_clause_does_not_take_the_students_own_half_with_it(reuse):
    clause = "block the old ditches with wooden dams in order to raise the water level again."
    work = f"{BEFORE['en']} My uncle and his noisy neighbours spend rainy weekends arguing whether to {clause} {AFTER}"
    assert matched(work, reuse(work)) == [clause]


def test_a_plain_copy_needs_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(verification, "meanings", lambda texts: pytest.fail("LaBSE ran"))
    source = f"{SURROUNDED} So it goes."
    library = Library.of_texts({"peat": source}, tmp_path / "index")
    assert find_reuse(from_text(source), library)["shares"]["original"] == 0


@pytest.mark.parametrize("language", PEAT)
def test_a_work_identical_to_a_source_is_not_original_at_all(reuse, language):
    text = f"Essay 1\n\n{BEFORE[language]}\n\n{' '.join(PEAT[language])}\n\n(42)"
    assert reuse(text, {"same": text})["shares"] == {"original": 0, "matched": 1, "cited": 0, "self_cited": 0}


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: text.replace("only three", "just three").replace("dead moss", "old dead moss"),
        lambda text: text.translate(str.maketrans("aeopc", "аеорс")),
        lambda text: text.replace("e", "e\u200b"),
        lambda text: text.replace("percent", "pecrent").replace("drained", "draned").replace("oxygen", "oxyggen"),
        lambda text: text.replace(" the ", "\nthe ").upper(),
    ],
)
def test_edits_and_disguises_do_not_hide_a_copy(reuse, disguise):
    work = f"{BEFORE['en']} {disguise(COPY)} {AFTER}"
    assert matched(work, reuse(work)) == [disguise(COPY)]


def test_a_passage_in_several_sources_counts_once_for_the_oldest(reuse):
    findings = reuse(f"{BEFORE['en']} {COPY}", {"first": SURROUNDED, "second": COPY, "other": SAME_SUBJECT})
    (match,) = findings["matches"]
    assert [holder["name"] for holder in (match["source"], *match["also_in"])] == ["first", "second"]
    first, second = findings["sources"]
    assert first["share"] == second["total_share"] == findings["shares"]["matched"]
    assert second["share"] == 0


def test_drafts_cannot_crowd_out_the_real_source(reuse):
    sources = {f"draft {n}": COPY for n in range(100)} | {"peat": SURROUNDED}
    (match,) = reuse(COPY, sources, ignored=range(100))["matches"]
    assert (match["source"]["name"], match["also_in"]) == ("peat", [])


def test_a_source_deleted_since_it_was_indexed_does_not_match(reuse):
    assert reuse(COPY, load=lambda ids: {})["matches"] == []


def test_a_source_whose_text_was_blanked_does_not_match(reuse):
    assert reuse(COPY, load=lambda ids: {0: Source("blank", " " * len(SURROUNDED))})["matches"] == []


@pytest.mark.parametrize(
    ("work", "sources", "code"),
    [
        (COPY, {}, "no_sources"),
        ("Far too short to say anything about.", None, "too_short"),
        ("Το δάσος είναι πολύ όμορφο το πρωί. " * 3, None, "unsupported_language"),
    ],
)  # fmt: skip
def test_what_cannot_be_compared_is_not_called_original(reuse, work, sources, code):
    with pytest.raises(NotMeasured) as skipped:
        reuse(work, sources)
    assert skipped.value.code == code


words = st.lists(st.integers(0, 10**6).map(str), max_size=30)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(0, 50).map(str), min_size=10, max_size=10), words, words, words, words)
def test_any_ten_shared_words_share_a_fingerprint(shared, a, b, c, d):
    ours, theirs = (fingerprints(word_hashes(text))[1].split() for text in (a + shared + b, c + shared + d))
    assert set(ours) & set(theirs)


@pytest.mark.parametrize("seed", range(20))
def test_runs_are_ordered_and_in_bounds_even_in_repetitive_text(seed):
    rng = random.Random(seed)
    ours, theirs = (rng.choices("abc", k=200) for _ in range(2))
    done = 0
    for run in Copies([ours]).runs(theirs):
        assert done <= run.here.start < run.here.stop <= len(ours)
        assert 0 <= run.there.start < run.there.stop <= len(theirs)
        assert run.agreeing <= len(run.here)
        done = run.here.stop
    assert done
