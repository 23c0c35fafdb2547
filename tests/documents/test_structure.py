import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import sample_files as files
from detectors.documents import analyse, from_text, read
from tests.documents import essay

PROSE = "The river was moved into a pipe in 1962, and the houses above it have had wet cellars ever since."
ENTRIES = {
    "References": [
        "Ford, J. (2020). Buried streams and the cities that were built over them in haste. Water, 12(4), 33–47.",
        "Brook, Mary. The Lost Rivers. London: Weir Press, 1999.",
        "World Water Council. (n.d.). Urban drainage. https://example.org/drainage",
    ],
    "СПИСОК ИСПОЛЬЗОВАННЫХ ИСТОЧНИКОВ": [
        "1. Водный кодекс Российской Федерации от 03.06.2006 № 74-ФЗ.",
        *essay.SOURCES[:2],
    ],
    "Օգտագործված գրականության ցանկ": ["1. Գետյան Ա. Բ., Քաղաքի գետերը, Երևան, 2010, 120 էջ։"],
    "Bibliografía": ["Arroyo, M. (2018). Ríos ocultos. Madrid: Editorial Cauce."],
    "Références bibliographiques": ["Rivière, P., Les eaux cachées, Paris, Éditions du Gué, 2004, p. 12."],
    "7 Literaturverzeichnis": ["Bach, Anna (2011): Verrohrte Flüsse. 2. Aufl. Köln: Ufer Verlag."],
}


def parts(document):
    return [(block.kind, " ".join(document.text[slice(*block.span)].split())) for block in document.blocks]


def kinds(text):
    return [block.kind for block in from_text(text).blocks]


def cut(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [60, 72, 100, 10_000])
def test_plain_text_has_the_same_parts_however_it_is_wrapped(gap, width):
    expected = [(kind, text) for kind, text in essay.PARTS if kind != "block_quote"]
    document = from_text(gap.join(textwrap.fill(text, width) for _, text in expected))
    assert parts(document) == expected
    assert [sentence.text for sentence in document.sentences] == [
        sentence.text for sentence in from_text("\n\n".join(text for _, text in expected)).sentences
    ]
    titles = ["", "Содержание", "Введение", "Глава 1. Русло и берега", "Заключение", "Список литературы"]
    assert [section.title for section in document.sections] == titles


def test_markdown():
    text = (
        f"# Rivers\n\n{PROSE}[^1]\n\nCellars\n-------\n\n> {PROSE}\n> It still flows.\n\n- one pipe\n- two drains\n\n"
        "```python\nprint(1)\n\nprint(2)\n```\n\n| a | b |\n| 1 | 2 |\n\n$$ q = v \\cdot s $$\n\n[^1]: City archive."
    )
    assert read(text.encode()).text == text
    document = from_text(text)
    assert (
        kinds(text) == "heading prose heading block_quote list_item list_item code table table formula footnote".split()
    )
    assert {sentence.block for sentence in document.sentences} == set(range(len(document.blocks)))
    assert [section.title for section in document.sections] == ["Rivers", "Cellars"]
    assert "It still flows." in [sentence.text for sentence in document.sentences]
    assert cut(text, document.references) == ["[^1]"]


@pytest.mark.parametrize("heading", ENTRIES)
def test_bibliography_under_its_heading(heading):
    assert kinds("\n".join([PROSE, heading, *ENTRIES[heading]])) == [
        "prose",
        "heading",
        *["bibliography"] * len(ENTRIES[heading]),
    ]


def test_bibliography_without_a_heading():
    assert kinds("\n".join([PROSE, *essay.SOURCES])) == ["prose", *["bibliography"] * 3]


@pytest.mark.parametrize("heading", ["References", "Список литературы", "Contents", "Содержание"])
@pytest.mark.parametrize(
    "pasted",
    [
        [PROSE, essay.METHOD, essay.ENDING],
        [f"{n}. {PROSE}" for n in range(1, 5)],
        [f"Ford, J. (2020). {essay.METHOD} {essay.ENDING} pp. 3-4."] * 3,
        [f"{PROSE} https://example.org/{n}" for n in range(4)],
        ["The cellars are wet.", "Nobody knows why.", "The river is near.", "It flows at night."],
    ],
)
def test_prose_under_a_misleading_heading_stays_prose(heading, pasted):
    assert set(kinds("\n\n".join([PROSE, heading, *pasted]))[2:]) <= {"prose", "list_item"}


def test_an_essay_about_a_university_has_no_title_page():
    text = (
        "Student life\n\nMy university\n\nEvery student of the faculty writes a thesis with a supervisor in 2024.\n\n"
    )
    assert "title_page" not in kinds(text + PROSE)


def test_contents_without_page_numbers_end_where_the_work_begins():
    text = f"Contents\nIntroduction\nThe old bed\nConclusion\nIntroduction\n{PROSE}"
    assert kinds(text) == [*["contents"] * 4, "heading", "prose"]


@pytest.mark.parametrize("layout", ['<w:pStyle w:val="1"/>', '<w:ind w:left="1500"/>'])
def test_a_style_alone_does_not_take_the_body_out_of_the_prose(layout):
    content = files.docx(files.paragraph(files.run(essay.METHOD), layout=layout) * 5)
    assert {block.kind for block in analyse(read(content)).blocks} == {"prose"}


@pytest.mark.parametrize(
    "quotation",
    [
        "«река «Исток» вернётся»",
        "“it will return”",
        '"it will return"',
        "„er kommt zurück“",
        "»er kommt zurück«",
        "«\u00a0elle reviendra\u00a0»",
        "‘it’ll return’",
        "'it will return'",
        "<<գետը կվերադառնա>>",
    ],
)
def test_quotation_marks(quotation):
    text = f"The miller's sons said: {quotation}, and the farmers' wives agreed. Then {quotation} again."
    assert cut(text, from_text(text).quotations) == [quotation] * 2


@pytest.mark.parametrize(("opening", "closing"), ["«»", '""', "“”", "„“"])
def test_an_unclosed_mark_quotes_nothing(opening, closing):
    text = f'He said {opening}never. {PROSE}\n\n{PROSE} Later {opening}always{closing} was the word. A 5" pipe. {PROSE}'
    assert cut(text, from_text(text).quotations) == [f"{opening}always{closing}"]


def test_a_quotation_of_two_paragraphs():
    quotation = f"«{essay.METHOD}\n\n{essay.ENDING}»"
    text = f"Он писал: {quotation} [2].\n\n{PROSE}"
    assert cut(text, from_text(text).quotations) == [quotation]


@pytest.mark.parametrize(
    "reference",
    [
        *["[3]", "[1, 4–6]", "[2, с. 15]", "[5, էջ 7]", "(Ford, 2020)", "(Ford & Brook, 2019, p. 4)", "(Ford 23)"],
        *[
            "(see Ford et al., 2020; Brook, 1999)",
            "[Речкин 2015: 12]",
            "(Речкин и др., 2015)",
            "(vgl. Bach 2011, S. 3)",
        ],
        *["Ford (2020)", "(ibid.)", "[Там же]", "https://example.org/a_b", "(Գետյան, 2010)"],
    ],
)
def test_references(reference):
    text = f"The river is still there, as {reference}."
    assert cut(text, from_text(text).references) == [reference]


@pytest.mark.parametrize(
    "aside", ["(Figure 3)", "(in 2020)", "(March 2020)", "(1914–1918)", "a[1]", "[0, 1]", "(2)", "5 m²"]
)
def test_other_brackets_are_not_references(aside):
    assert not from_text(f"The river is still there {aside}.").references


def test_language_by_paragraph_and_by_sentence():
    french = "La rivière est toujours là, et les caves de la ville sont humides."
    document = from_text(f"{essay.METHOD} {PROSE}\n\n{french}\n\n{essay.ENDING}")
    assert document.language == "ru"
    assert [sentence.language for sentence in document.sentences] == ["ru", "ru", "ru", "en", "fr", "ru", "ru"]


def test_a_paragraph_with_no_full_stop_is_cut_into_short_sentences():
    document = from_text("the river runs under the street and " * 2000)
    assert len(document.blocks) == 1
    assert max(len(sentence.text) for sentence in document.sentences) <= 700


SCRAPS = [
    *(text for _, text in essay.PARTS),
    "\n",
    "\n\n",
    " ",
    "# ",
    "> ",
    "```",
    "«",
    "»",
    "\t",
    "-\n",
    "\u200b",
    "**",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=8), max_size=25).map("".join))
def test_parts_are_ordered_and_no_word_is_lost(text):
    document = from_text(text)
    for spans in ([b.span for b in document.blocks], [s.span for s in document.sentences], document.quotations):
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(first.end <= second.start for first, second in pairwise(spans))
    covered = "".join(text[slice(*sentence.span)] for sentence in document.sentences)
    assert covered.count("р") == text.count("р")
    assert all(a.span.end == b.span.start for a, b in pairwise(document.sections))
