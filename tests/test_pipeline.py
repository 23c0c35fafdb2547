import gc
import json
import weakref

import pytest

from detectors import pipeline
from detectors.documents import analyse, from_text
from detectors.documents.model import Extraction
from detectors.errors import Unavailable
from detectors.reuse import detector
from detectors.reuse.library import Library
from tests.reuse.texts import AFTER, BEFORE, COPY, REWORDED, SAME_SUBJECT

ESSAY = "\n\n".join([SAME_SUBJECT, COPY, REWORDED, BEFORE["en"], AFTER])


def raising(error):
    def fail(*arguments):
        raise error

    return fail


@pytest.mark.models
def test_all_four_detectors_report_and_findings_carry_pages(tmp_path):
    document = analyse(Extraction(ESSAY, page_starts=[0, ESSAY.index(COPY)]))
    report = json.loads(json.dumps(pipeline.check(document, library=Library.of_texts({"a": COPY}, tmp_path / "index"))))
    assert [report[name]["status"] for name in pipeline.DETECTORS] == ["done"] * 4
    assert report["reuse"]["matches"][0]["page"] == 2


@pytest.mark.models
def test_one_failing_detector_loses_no_other(monkeypatch):
    monkeypatch.setattr(detector, "find_reuse", raising(KeyError("secret")))
    report = pipeline.check(from_text(ESSAY), ["reuse", "coherence"])
    assert (report["reuse"]["status"], report["coherence"]["status"]) == ("failed", "done")
    assert "secret" not in report["reuse"]["reason"]
    assert "grammar" not in report


def test_a_missing_model_puts_the_check_off(monkeypatch):
    monkeypatch.setattr(detector, "find_reuse", raising(Unavailable("no model")))
    with pytest.raises(Unavailable):
        pipeline.check(from_text(ESSAY), ["reuse"])


def test_with_no_library_reuse_has_no_shares():
    assert pipeline.check(from_text(ESSAY), ["reuse"])["reuse"].keys() == {"status", "code", "reason"}


def test_long_sentences_make_smaller_chunks():
    sentences = from_text("\n\n".join(["Rivers carry " + "silt and " * 60 + "sand."] * 400)).sentences
    chunks = list(pipeline._chunks(sentences))
    assert [sentence for chunk in chunks for sentence in chunk] == list(sentences)
    assert max(sum(len(one.text) for one in chunk[:-1]) for chunk in chunks) < pipeline.CHARACTERS_AT_ONCE


def test_a_check_lets_go_of_the_index_at_once(tmp_path):
    library = Library.of_texts({"peat": COPY}, tmp_path / "index")
    index = weakref.ref(library.index)
    gc.disable()
    try:
        report = pipeline.check(from_text(f"{BEFORE['en']} {COPY}"), ["reuse"], library)
        del library
        assert (len(report["reuse"]["matches"]), index()) == (1, None)
    finally:
        gc.enable()
