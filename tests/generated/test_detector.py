import json
import unicodedata

import pytest

from detectors import pipeline
from detectors.documents import from_text
from detectors.errors import NotMeasured
from detectors.generated.detector import Detector
from tests.generated.samples import MACHINE_EN, MACHINE_RU, human_paragraphs


def generated(text):
    findings = pipeline.check(from_text(text), ["generated"])["generated"]
    assert findings["status"] == "done"
    return findings


def covered(fragments):
    return {at for fragment in fragments for part in fragment["parts"] for at in range(part["start"], part["end"])}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" ".join(MACHINE_EN.split()[:149]), "too_short"),
        ("12 34 56", "too_short"),
        (
            "\n\n".join(
                ["Les parcs offrent aux habitants de la ville un lieu calme où se reposer après le travail."] * 12
            ),
            "unsupported_language",
        ),
        ("She wrote: " + " ".join(f"“{part}”" for part in MACHINE_EN.replace('"', "").split("\n\n")), "too_short"),
    ],
    ids=["149 words", "no words", "French", "all quoted"],
)
def test_what_cannot_be_judged_is_not_measured(text, code):
    with pytest.raises(NotMeasured) as skipped:
        Detector(from_text(text))
    assert skipped.value.code == code


def test_150_words_are_enough():
    assert Detector(from_text(" ".join(MACHINE_EN.split()[:151]))).sentences  # one of them is a dash


@pytest.mark.models
@pytest.mark.parametrize("essay", [MACHINE_EN, MACHINE_RU], ids=["en", "ru"])
def test_a_generated_essay_is_flagged(essay):
    findings = generated(essay)
    assert findings["flagged"] and findings["flagged_share"] == 1 and findings["probability"] > 0.9
    assert findings["false_alarms"]["basis"] == "shipped"
    assert json.loads(json.dumps(findings, allow_nan=False)) == findings


@pytest.mark.models
def test_human_prose_is_not_flagged():
    findings = generated("\n\n".join(human_paragraphs(900)))
    assert not findings["flagged"] and findings["probability"] < 0.5
    assert len(findings["fragments"]) > 1


def disguise_letters(text):
    """One letter of the other alphabet in every fourth long word."""
    pair = ("о", "o") if "о" in text else ("o", "о")
    words = text.split(" ")
    return " ".join(word.replace(*pair, 1) if at % 4 == 0 and len(word) > 4 else word for at, word in enumerate(words))


CHANGES = {
    "dashes": lambda text: text.replace(" - ", " — "),
    "guillemets": lambda text: text.replace(' "', " «").replace('"', "»"),
    "curly quotation marks": lambda text: text.replace(' "', " “").replace('"', "”"),
    "no ё": lambda text: text.replace("ё", "е"),
    "look-alike letters": disguise_letters,
    "invisible characters": lambda text: text.replace("t", "t\u200b").replace("т", "т\u00ad"),
    "other spaces": lambda text: text.replace(", ", ",\u00a0").replace(". ", ".  "),
    "decomposed letters": lambda text: unicodedata.normalize("NFD", text),
    "no paragraphs": lambda text: text.replace("\n\n", " "),
    "Markdown": lambda text: text.replace("public health", "**public health**").replace("стресса", "*стресса*"),
    "reference numbers": lambda text: text.replace(".\n", " [12].\n"),
}


@pytest.mark.models
@pytest.mark.parametrize("essay", [MACHINE_EN, MACHINE_RU], ids=["en", "ru"])
def test_typography_and_disguises_do_not_move_a_score(essay):
    def p_values(text):
        return [fragment["p_value"] for fragment in generated(text)["fragments"]]

    plain = p_values(essay)
    assert {name: p_values(change(essay)) for name, change in CHANGES.items()} == dict.fromkeys(CHANGES, plain)


@pytest.mark.models
def test_three_generated_paragraphs_are_located_and_charged_to_their_section():
    human = human_paragraphs(1500)
    text = "\n\n".join(["1. Introduction", *human[:7], "2. Discussion", *human[7:12], MACHINE_EN, *human[12:]])
    findings = generated(text)
    inserted = set(range(text.index(MACHINE_EN), text.index(MACHINE_EN) + len(MACHINE_EN)))
    marked = covered(fragment for fragment in findings["fragments"] if fragment["flagged"])
    assert len(marked & inserted) / len(marked | inserted) > 0.8
    sections = findings["sections"]
    assert [(s["title"], s["flagged"]) for s in sections] == [("1. Introduction", False), ("2. Discussion", True)]
    assert sum(section["words"] for section in sections) == findings["words"]
    assert 0 < findings["flagged_share"] < sections[1]["flagged_share"] < 0.5


@pytest.mark.models
def test_generated_text_that_is_quoted_and_what_is_not_prose_accuse_nobody():
    quotation = "“" + " ".join(MACHINE_EN.replace('"', "").split()) + "”"
    others = [
        quotation,
        "```\nfor park in parks:\n    print(park.area)\n```",
        "| Park | Area |\n| --- | --- |\n| Hyde Park | 142 |",
        "1. Smith, J. (2019). Urban parks and public health. Journal of Cities, 4(2), 11-29.",
    ]
    human = human_paragraphs(400)
    text = "\n\n".join([*human[:3], f"The chatbot answered: {quotation}", *others[1:3], *human[3:], "References"])
    text += "\n\n" + others[3]
    findings = generated(text)
    assert not findings["flagged"]
    for other in others:
        assert covered(findings["fragments"]).isdisjoint(range(text.index(other), text.index(other) + len(other)))


@pytest.mark.models
def test_a_passage_in_the_other_language_is_judged_in_its_own():
    text = "\n\n".join([*human_paragraphs(500), MACHINE_RU])
    flagged = [text[f["start"] : f["end"]] for f in generated(text)["fragments"] if f["flagged"]]
    assert flagged == [MACHINE_RU]
