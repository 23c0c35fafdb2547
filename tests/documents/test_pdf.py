import textwrap

import pytest

from benchmarks import sample_files as files
from benchmarks.sample_files import drawn, pdf
from detectors.documents import analyse, read
from detectors.documents.formats import extract
from detectors.documents.readers import ocr
from detectors.errors import Refused
from tests.documents import essay

ENGLISH = (
    "Small rivers are rarely on the map of a city, although they take almost all of the rain that falls on it. "
    "When such a river is put into a pipe, the water finds its way into the cellars of the houses that stand nearby."
)
SCANS = {
    "ru": essay.ENDING,
    "hy": "Փոքր գետերը հազվադեպ են հայտնվում քաղաքի քարտեզներում, բայց հենց նրանք են ընդունում ամբողջ հոսքը",
    "de": "Die kleinen Flüsse der Stadt fließen heute in Röhren, und das Wasser steht in den Kellern der Häuser.",
}
HEADED = """@page {size: A5; @top-center {content: "Малые реки"} @bottom-center {content: counter(page)}}
    body {font: 11pt "DejaVu Serif"} .note {float: footnote; font-size: 8pt}"""


def lines(text, width=80, x=72, **options):
    return "".join(drawn(line, x, 700 - 14 * n, **options) for n, line in enumerate(textwrap.wrap(text, width)))


def flags(extraction):
    return [(flag.code, flag.pages) for flag in extraction.flags]


@pytest.mark.parametrize(
    "layout",
    [
        "",
        "p {margin: 0; text-indent: 2em; text-align: justify; hyphens: auto}",
        "p {margin: 0; text-indent: 2em; line-height: 2}",
        "body {columns: 2; font-size: 8pt} p {text-align: justify}",
        "body {columns: 2; font-size: 8pt} p {hyphens: auto}",
    ],
)
def test_paragraphs_come_out_whole_across_lines_columns_and_pages(layout):
    paragraphs = [essay.OPENING, essay.METHOD, essay.ENDING] * 6
    extraction = read(files.typeset("".join(f'<p lang="ru">{text}</p>' for text in paragraphs), HEADED + layout))
    assert extraction.text.replace("‐", "-").split("\n\n") == paragraphs
    assert len(extraction.page_starts) > 1
    assert not extraction.flags


def test_headings_quotes_footnotes_and_pages():
    body = (
        f'<h2>Русло и берега</h2><p>{essay.METHOD}<span class="note">{essay.NOTE}</span></p>'
        f'<blockquote>{essay.QUOTE}</blockquote><p>{essay.OPENING}</p><p style="break-before: page">{essay.ENDING}</p>'
    )
    document = analyse(read(files.typeset(body, HEADED + "@page {size: A4}")))
    assert [(b.kind, document.page_at(b.span.start), document.text[slice(*b.span)]) for b in document.blocks] == [
        ("heading", 1, "Русло и берега"),
        ("prose", 1, essay.METHOD),
        ("block_quote", 1, essay.QUOTE),
        ("prose", 1, essay.OPENING),
        ("footnote", 1, essay.NOTE),
        ("prose", 2, essay.ENDING),
    ]


def test_columns_drawn_line_by_line():
    other = ENGLISH.replace("river", "brook")
    rows = zip(textwrap.wrap(ENGLISH, 40), textwrap.wrap(other, 40), strict=True)
    page = "".join(drawn(a, 50, 700 - 14 * n) + drawn(b, 320, 700 - 14 * n) for n, (a, b) in enumerate(rows))
    assert read(pdf(page)).text.split() == f"{ENGLISH} {other}".split()


@pytest.mark.parametrize("trick", [{"before": "1 g"}, {"before": "3 Tr"}, {"size": 1}])
def test_hidden_text_is_left_out_and_flagged(trick):
    secret = "words that only a machine would ever be able to read here"
    extraction = read(pdf(lines(ENGLISH) + drawn(secret, y=600, **trick)))
    assert extraction.text == ENGLISH
    assert [(flag.code, flag.detail) for flag in extraction.flags] == [("hidden_text", secret)]


def test_white_on_a_dark_ground_is_visible():
    extraction = read(pdf("q 0 0 0.4 rg 50 600 500 150 re f Q\n" + lines(ENGLISH, before="1 g")))
    assert (extraction.text, extraction.flags) == (ENGLISH, [])


@pytest.mark.parametrize("language", SCANS)
def test_a_scanned_page_is_recognised(language):
    scan = files.scanned(files.typeset(SCANS[language], '@page {size: A5 landscape} body {font-family: "DejaVu Sans"}'))
    document = analyse(read(files.merged(pdf(lines(ENGLISH)), scan)))
    assert flags(document) == [("ocr", (2,))]
    recognised = document.text[document.flags[0].start :].split()
    assert len(set(recognised) & set(SCANS[language].split())) >= 0.8 * len(set(SCANS[language].split()))
    assert document.sentences[-1].language == language


@pytest.mark.parametrize("turn", [90, 180])
def test_a_page_scanned_the_wrong_way_up(turn):
    assert "the cellars of the houses" in read(files.scanned(pdf(lines(" ".join([ENGLISH] * 3))), turn)).text


def test_a_scanner_s_invisible_text_is_used_and_not_flagged():
    grey_paper = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID F0> EI Q\n"
    text = " ".join([ENGLISH] * 2)
    extraction = read(pdf(grey_paper + lines(text, before="3 Tr")))
    assert (extraction.text, extraction.flags) == (text, [])


def test_a_false_text_layer_is_replaced_by_what_the_page_shows():
    shown = pdf(lines(ENGLISH))
    # The font draws the right letters, but its table of characters names others.
    table = "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <61> <7A> <0430> endbfrange"
    false = shown.replace(b"/Encoding/WinAnsiEncoding", b"/ToUnicode 9 0 R").replace(
        b"xref\n", f"9 0 obj\n<</Length {len(table)}>>stream\n{table}\nendstream\nendobj\nxref\n".encode(), 1
    )
    extraction = read(false)
    assert "the cellars of the houses" in extraction.text
    assert flags(extraction) == [("ocr", (1,))]


def test_pages_that_cannot_be_read_are_named(monkeypatch):
    monkeypatch.setattr(ocr, "installed_packs", list)
    typed = pdf(lines(ENGLISH))
    scan = files.scanned(typed)
    extraction = extract(files.merged(typed, scan, scan, pdf("")))
    assert extraction.text == ENGLISH
    assert flags(extraction) == [("unread_pages", (2, 3))]
    with pytest.raises(Refused, match="install Tesseract") as caught:
        extract(scan)
    assert caught.value.code == "no_text"
