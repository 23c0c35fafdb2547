import json
from random import Random

import pytest

from detectors import pipeline
from detectors.coherence.export import COLUMNS, csv_rows
from detectors.coherence.norms import level, norm
from detectors.documents import from_text

ENGLISH = [
    "Last spring the town of Harwick opened its first public library in an old railway station.",
    "The station had stood empty since the line closed in 1974.",
    "During those years its roof collapsed, and pigeons took over the waiting room.",
    "Repairing the roof alone cost more than the council had set aside for the whole project.",
    "To cover the difference, a retired teacher named Alice Brandt began collecting money from local firms.",
    "Brandt visited more than two hundred of them in a single winter.",
    "Most gave small sums, but one brewery paid for all the shelves.",
    "Those shelves now hold about twelve thousand books.",
    "Nearly half of the books were donated by residents.",
    "The rest will be replaced gradually as readers ask for newer titles.",
]
RUSSIAN = [
    "Прошлой весной в городе Заречье открылась первая публичная библиотека, которая заняла здание старого вокзала.",
    "Вокзал пустовал с тех пор, как в 1974 году закрыли железную дорогу.",
    "За эти годы его крыша обрушилась, а в зале ожидания поселились голуби.",
    "Один только ремонт крыши стоил больше, чем город выделил на весь проект.",
    "Недостающие деньги стала собирать у местных предприятий учительница Анна Громова.",
    "За одну зиму Громова обошла более двухсот компаний.",
    "Большинство из них дали небольшие суммы, но пивоварня оплатила все стеллажи.",
    "Сейчас на этих стеллажах стоит около двенадцати тысяч книг.",
    "Почти половину книг подарили жители.",
    "Остальные будут постепенно заменять по просьбам читателей.",
]
GERMAN = (
    "Die Stadt hat im Frühling eine neue Bibliothek eröffnet. Die Bibliothek steht in einem alten Bahnhof. "
    "Der Bahnhof war seit vielen Jahren nicht mehr in Betrieb. Nun kommen jeden Tag viele Kinder mit ihren Eltern."
)


def coherence(text):
    return pipeline.check(from_text(text), ["coherence"])["coherence"]


def sentences_of(pair, text):
    return text[pair["start"] : pair["first_end"]], text[pair["second_start"] : pair["end"]]


@pytest.mark.models
@pytest.mark.parametrize("sentences", [ENGLISH, RUSSIAN])
def test_the_authors_order_scores_above_shuffles(sentences):
    kept = coherence(" ".join(sentences))
    shuffled = [coherence(" ".join(Random(seed).sample(sentences, len(sentences)))) for seed in range(3)]
    assert kept["level"] != "below"
    assert kept["score"] > max(findings["score"] for findings in shuffled)
    assert 0 < kept["link_score"] < 1


@pytest.mark.models
def test_a_stray_sentence_makes_the_weakest_transition():
    stray = "Octopuses can change the colour of their skin in a fraction of a second."
    text = " ".join([*ENGLISH[:5], stray, *ENGLISH[5:]])
    findings = coherence(text)
    assert stray in sentences_of(findings["pairs"][findings["weakest"][0]], text)


@pytest.mark.models
def test_headings_lists_and_tables_are_not_scored_and_part_the_prose():
    text = (
        f"# The building\n\n{' '.join(ENGLISH[:2])}\n\n{' '.join(ENGLISH[2:4])}\n\n"
        "- A new roof was needed.\n- New doors were needed too.\n\n| Item | Cost |\n| --- | --- |\n| Roof | 900 |\n\n"
        f"{' '.join(ENGLISH[4:7])}\n\n# The books\n\n{' '.join(ENGLISH[7:])}\n"
    )
    findings = coherence(text)
    wanted = [(ENGLISH[at], ENGLISH[at + 1]) for at in (0, 1, 2, 4, 5, 7, 8)]
    assert [sentences_of(pair, text) for pair in findings["pairs"]] == wanted
    assert [pair["new_paragraph"] for pair in findings["pairs"][:3]] == [False, True, False]
    assert [(s["title"], s["pairs"]) for s in findings["sections"]] == [("The building", 5), ("The books", 2)]


@pytest.mark.models
def test_chunks_do_not_change_the_findings(monkeypatch):
    whole = coherence(" ".join(RUSSIAN))
    monkeypatch.setattr(pipeline, "SENTENCES_AT_ONCE", 3)
    chunked = coherence(" ".join(RUSSIAN))
    assert [pair["links"] for pair in chunked["pairs"]] == [pair["links"] for pair in whole["pairs"]]
    assert [p["score"] for p in chunked["pairs"]] == pytest.approx([p["score"] for p in whole["pairs"]], abs=0.01)


@pytest.mark.models
def test_links_point_into_the_stored_text_despite_disguises():
    text = " ".join(ENGLISH).replace("The station", "The  st\u200bаtion")
    findings = json.loads(json.dumps(coherence(text)))
    words = [(kind, text[a:b], text[c:d]) for kind, a, b, c, d in findings["pairs"][0]["links"]]
    assert ("stem", "station", "st\u200bаtion") in words


def test_german_gets_the_share_of_repeated_stems_and_nothing_made_up():
    findings = coherence(GERMAN)
    assert findings["status"] == "done"
    assert findings["features"].pop("stem") == pytest.approx(2 / 3, abs=1e-3)
    assert set(findings["features"].values()) == {None}
    assert (findings["score"], findings["link_score"], findings["level"], findings["weakest"]) == (None, None, None, [])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" ".join(ENGLISH[:3]), "too_short"),
        ("\n".join(f"- {sentence}" for sentence in ENGLISH), "too_short"),
        ("Η βιβλιοθήκη άνοιξε την περασμένη άνοιξη στον παλιό σταθμό της πόλης. " * 6, "unsupported_language"),
    ],
)
def test_is_not_measured(text, code):
    findings = coherence(text)
    assert (findings["status"], findings["code"]) == ("not_measured", code)


def test_csv_has_the_works_means_and_a_row_for_each_pair():
    header, *rows = csv_rows(coherence(GERMAN), GERMAN)
    work, _, first, _, last = (dict(zip(header, row, strict=True)) for row in rows)
    assert header == list(COLUMNS)
    assert (work["score"], work["stem"], work["anaphora"]) == ("not measured", 0.6667, "not measured")
    assert (first["stem"], last["stem"]) == (1, 0)
    assert first["second_sentence"] == "Die Bibliothek steht in einem alten Bahnhof."


@pytest.mark.parametrize("language", ["ru", "en"])
def test_a_short_section_is_held_to_a_wider_range(language):
    short, long = norm(language).typical(3), norm(language).typical(300)
    assert 0 <= short["low"] < long["low"] < long["high"] < short["high"] <= 1
    assert [level(score, long) for score in (short["low"], long["low"], short["high"])] == ["below", "typical", "above"]
