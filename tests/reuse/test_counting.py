import pytest

from detectors.reuse.counting import recount
from tests.reuse.texts import AFTER, BEFORE, COPY, PEAT, REWORDED, SURROUNDED

OWN = BEFORE["en"]


def size(text):
    return len("".join(text.split()))


def verdicts(findings):
    return [(match["counted_as"], match["label"]) for match in findings["matches"]]


def test_shares_are_of_characters_other_than_spaces(reuse):
    shares = reuse(f"{OWN}   \n\n\n{COPY}")["shares"]
    assert shares["matched"] == pytest.approx(size(COPY) / size(OWN + COPY))
    assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("marks", ['""', "“”", "«»", "„“", "»«"])
def test_a_quotation_with_a_reference_is_cited(reuse, marks):
    findings = reuse(f"{OWN} One survey says: {marks[0]}{COPY}{marks[1]} [3]. {AFTER}")
    assert verdicts(findings) == [("cited", None)]
    assert findings["shares"]["matched"] == 0
    assert findings["shares"]["cited"] > 0.5


@pytest.mark.parametrize(
    ("passage", "verdict"),
    [
        (f"“{COPY}”", ("matched", "quoted")),
        (f"{COPY[:-1]} [3].", ("matched", "referenced")),
        (f"{REWORDED[:-1]} (Survey, 2019).", ("cited", None)),
        (REWORDED, ("matched", None)),
    ],
)
def test_credit_decides_how_a_passage_counts(reuse, passage, verdict):
    assert verdicts(reuse(f"{OWN}\n\n{passage}\n\n{AFTER}")) == [verdict]


def test_a_reference_copied_with_the_passage_is_no_credit(reuse):
    source = f"{COPY[:-1]} [17]."
    assert verdicts(reuse(f"{OWN} {REWORDED[:-1]} [17].", {"peat": source})) == [("matched", None)]


def test_two_students_may_quote_the_same_words_with_the_same_reference(reuse):
    quoted = f"“{COPY}” (Survey, 2019)."
    assert reuse(f"{OWN} {quoted}", {"classmate": f"{AFTER} {quoted}"})["shares"]["matched"] == 0


def test_only_the_quoted_part_of_a_copy_is_cited(reuse):
    first, second, third = PEAT["en"]
    work = f"“{first}” [1]\n\n{second} {third}"
    assert [m["counted_as"] for m in reuse(work)["matches"]] == ["cited", "matched"]


def test_a_quotation_is_cited_even_if_we_lack_its_source(reuse):
    findings = reuse(f"{OWN} “{AFTER}” [2]")
    assert findings["matches"] == []
    assert 0.4 < findings["shares"]["cited"] < 0.6


def test_the_bibliography_is_cited_and_never_matched(reuse):
    entries = "\n".join(
        f"{n}. Survey Office. Wetlands of the north, volume {n}. Oslo, 201{n}. 120 p." for n in (1, 2, 3)
    )
    findings = reuse(f"{OWN} {AFTER}\n\nReferences\n\n{entries}", {"list": entries})
    assert findings["matches"] == []
    assert findings["shares"]["cited"] > 0.4


def test_the_authors_own_earlier_work_is_self_citation(reuse):
    shares = reuse(COPY, own={"peat"})["shares"]
    assert (shares["self_cited"], shares["matched"]) == (1, 0)


def test_a_slightly_edited_template_is_left_out(reuse):
    template = "Describe the experiment that you carried out and explain which errors affected your measurements most."
    edited = "Describe the experiment you carried out, and explain what errors affected the measurements most."
    findings = reuse(f"{edited}\n\n{COPY}", {"classmate": f"{template}\n\n{COPY}"}, template=template)
    assert [part["reason"] for part in findings["left_out"]] == ["template"]
    assert findings["counted_characters"] == size(COPY)
    assert findings["shares"]["matched"] == 1


def test_a_stock_phrase_is_not_a_match(reuse):
    stock = "Работа состоит из введения, трёх глав, заключения и списка использованной литературы."
    findings = reuse(f"{BEFORE['ru']} {stock}", {"thesis": f"{PEAT['ru'][0]} {stock}"})
    assert findings["matches"] == []
    assert findings["counted_characters"] == size(BEFORE["ru"])


def test_a_short_phrase_that_many_sources_share_is_stock(reuse):
    phrase = "Statistical significance was assessed using the two-tailed paired test with a correction for ties."
    findings = reuse(f"{OWN} {phrase} {AFTER}", {f"paper {n}": f"Trial {n} follows. {phrase}" for n in range(6)})
    assert findings["matches"] == []
    assert [part["reason"] for part in findings["left_out"]] == ["stock_phrase"]


def test_an_excluded_sources_passage_falls_to_the_next(reuse):
    work = f"{OWN} {COPY}"
    findings = reuse(work, {"first": SURROUNDED, "mine": COPY}, own={"mine"})
    assert recount(findings, work) == findings
    without_first = recount(findings, work, excluded_sources={0})
    assert without_first["shares"]["self_cited"] == findings["shares"]["matched"]
    assert [source["name"] for source in without_first["sources"]] == ["mine"]
    assert recount(findings, work, excluded_sources={0, 1})["shares"]["original"] == 1


def test_an_excluded_passage_counts_as_original(reuse):
    shares = recount(reuse(COPY), COPY, excluded_spans=[(0, len(PEAT["en"][0]))])["shares"]
    assert shares["original"] == pytest.approx(size(PEAT["en"][0]) / size(COPY))
