from itertools import permutations

import pytest

from detectors.reuse import meaning
from tests.reuse.texts import AFTER, BEFORE, COPY, PEAT, REWORDED, SAME_SUBJECT

pytestmark = pytest.mark.models


@pytest.mark.parametrize(("language", "original"), list(permutations(PEAT, 2)))
def test_a_translation_is_found_in_every_direction(reuse, language, original):
    passage, source = " ".join(PEAT[language]), " ".join(PEAT[original])
    work = f"{BEFORE[language]} {passage}"
    (match,) = reuse(work, {"peat": source, "chess": AFTER, "trip": SAME_SUBJECT})["matches"]
    assert work[match["start"] : match["end"]] == passage
    assert (match["kind"], match["source"]["language"], match["source"]["excerpt"]) == ("translation", original, source)


def test_sentences_that_the_translator_split_or_joined_stay_one_passage(reuse):
    passage = (
        "Торфяные болота занимают лишь три процента суши. Однако они хранят больше углерода, чем все леса вместе. "
        f"{PEAT['ru'][1][:-1]}, поэтому и{PEAT['ru'][2][1:]}"
    )
    work = f"{BEFORE['ru']} {passage}"
    (match,) = reuse(work)["matches"]
    assert (work[match["start"] : match["end"]], match["source"]["excerpt"]) == (passage, COPY)


def test_typos_do_not_hide_a_translation(reuse):
    typed = " ".join(PEAT["ru"])
    for word in ("болота", "процента", "углерода", "кислород", "бактерии", "канавы", "плотинами", "уровень", "старые"):
        typed = typed.replace(word, word[:2] + word[3] + word[2] + word[4:])
    assert reuse(typed)["shares"]["matched"] == 1


def test_a_paraphrase_is_found(reuse):
    work = f"{BEFORE['en']} {REWORDED} {AFTER}"
    (match,) = reuse(work)["matches"]
    assert (work[match["start"] : match["end"]], match["kind"]) == (REWORDED, "paraphrase")


@pytest.mark.parametrize("language", PEAT)
def test_own_writing_on_the_same_subject_is_left_alone(reuse, language):
    assert reuse(SAME_SUBJECT, {"peat": " ".join(PEAT[language])})["matches"] == []


def test_a_sentence_is_encoded_once(monkeypatch):
    first = meaning.meanings([COPY])[COPY]
    monkeypatch.setattr(meaning, "token_states", lambda texts: pytest.fail("encoded again"))
    assert meaning.meanings([COPY])[COPY] is first
