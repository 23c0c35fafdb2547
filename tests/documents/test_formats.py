import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import sample_files as files
from benchmarks.sample_files import docx, paragraph, run
from detectors.documents import analyse, limits, read
from detectors.documents.formats import extract
from detectors.errors import Refused
from tests.documents import essay

SAVED = {"docx": essay.as_docx(), **{path.suffix[1:]: path.read_bytes() for path in sorted(essay.SAVED.iterdir())}}
TEXTS = {
    "cp1251": essay.METHOD,
    "windows-1251": "Year;File ;Title;Author\t2018;ICE.txt;Лёд;Автор;;;",
    "cp866": essay.METHOD,
    "koi8_r": essay.METHOD,
    "cp1252": "Die Straße über dem Fluss ist naß, und l'été dernier la rivière a débordé près de l'église. ¿Qué pasó?",
    "utf-16": "Փոքր գետերը հազվադեպ են հայտնվում քարտեզներում։",
    "utf-16-le": essay.METHOD,
    "utf-16-be": "Small rivers are rarely on the map of a city.",
    "utf-8-sig": essay.METHOD,
}


def refusal(content):
    with pytest.raises(Refused) as caught:
        read(content)
    return caught.value.code


@pytest.mark.parametrize("name", SAVED)
def test_the_essay_is_the_same_from_each_word_processor_format(name):
    document = analyse(read(SAVED[name]))
    found = [(block.kind, document.text[slice(*block.span)]) for block in document.blocks]
    assert found == [*essay.PARTS, ("footnote", essay.NOTE)]
    assert [(flag.code, flag.detail) for flag in document.flags] == [
        ("hidden_text", "спрятано"),
        ("hidden_text", "белым по белому мельче мелкого"),
    ]
    assert document.flags[0].start == document.text.index("кварталах") + 3
    assert document.references[-1].end == document.text.index(essay.METHOD) + len(essay.METHOD)


def test_pages_where_the_file_records_them():
    document = analyse(read(SAVED["odt"]))
    assert [document.page_at(document.text.index(text)) for text in (essay.OPENING, essay.ENDING)] == [3, 4]
    broken = paragraph(run("One "), "<w:r><w:lastRenderedPageBreak/><w:t>two</w:t></w:r>")
    assert read(docx(broken)).page_starts == [0, 4]
    assert read(SAVED["docx"]).page_starts == []


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    text = f"{TEXTS[encoding]}\n\n{TEXTS[encoding]}\n"
    assert read(text.replace("\n", line_end).encode(encoding)).text == text


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r"), max_size=30))
def test_utf8_text_comes_back_unchanged(odd):
    text = f"# A *title*\n{odd}\n  and <b>some</b> more ordinary words, with a tab\tand {odd[:3]} at the end of it \n\n"
    assert read(text.encode()).text == text


WORD = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="\ufffc"), min_size=1, max_size=6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(WORD, max_size=6).map(lambda words: " ".join(["Text", *words])), min_size=1, max_size=4))
def test_any_text_survives_every_format(paragraphs):
    for content in files.in_each_format(paragraphs).values():
        assert extract(content).text == "\n\n".join(paragraphs)


@pytest.mark.parametrize("name", [*SAVED, "pdf", "html"])
def test_a_damaged_file_is_read_or_refused_but_never_crashes(name):
    whole = {**SAVED, "pdf": files.pdf(files.drawn("The river")), "html": files.html("<p>The river</p>")}[name]
    rng = random.Random(name)
    for _ in range(20):
        content = bytearray(whole[: rng.choice([len(whole), rng.randrange(8, len(whole))])])
        for _ in range(rng.randrange(8)):
            content[rng.randrange(8, len(content))] = rng.randrange(256)
        try:
            extraction = read(bytes(content))
        except Refused as problem:
            assert problem.code in ("corrupt_file", "unsupported_format", "no_text", "password_protected", "too_large")
        else:
            assert all(block.span.end <= len(extraction.text) for block in analyse(extraction).blocks)


def test_docx_as_a_reader_sees_it():
    white = '<w:rStyle w:val="ghost"/>'
    box = f"<w:txbxContent>{paragraph(run('Boxed', white))}</w:txbxContent>"
    twice = f'<m:AlternateContent xmlns:m="urn:m"><m:Choice>{box}</m:Choice>'
    twice += f"<m:Fallback>{box}</m:Fallback></m:AlternateContent>"
    steps = [f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")]
    field = f"{steps[0]}<w:r><w:instrText>REF x</w:instrText></w:r>{steps[1]}{run('link')}{steps[2]}"
    cell = '<w:tc><w:tcPr><w:shd w:val="clear" w:fill="000080"/></w:tcPr>{}</w:tc>'
    cells = cell.format(paragraph(run("White", white))) + cell.format(paragraph(run("cell")))
    extraction = read(
        docx(
            paragraph(run("A "), field, f"<w:moveFrom>{run(' moved')}</w:moveFrom><w:r>{twice}</w:r>")
            + paragraph(run("Joined "), layout="<w:rPr><w:del/></w:rPr>")
            + paragraph(run("with"), run("x", white), run("gaps"))
            + f"<w:sdt><w:sdtContent>{paragraph(run('Control'))}</w:sdtContent></w:sdt>"
            + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
            + '<w:altChunk r:id="aFChunk"/>',
            aFChunk="<p>Embedded</p>",
        )
    )
    assert extraction.text.split("\n\n") == [
        "A link",
        "Boxed",
        "Joined with gaps",
        "Control",
        "White\tcell",
        "Embedded",
    ]
    assert [flag.detail for flag in extraction.flags] == ["x"]


def test_hidden_quotation_marks_quote_nothing():
    white = '<w:color w:val="FEFEFE"/>'
    document = analyse(read(docx(paragraph(run("«", white), run(essay.METHOD), run("»", white)))))
    assert (document.text, document.quotations) == (essay.METHOD, [])
    assert {flag.code for flag in document.flags} == {"hidden_text"}


def test_odt_deletion_left_in_place():
    changes = '<text:tracked-changes><text:changed-region text:id="c"><text:deletion/>'
    changes += "</text:changed-region></text:tracked-changes>"
    line = '<text:p>Kept <text:change-start text:change-id="c"/>gone <text:change-end text:change-id="c"/>too</text:p>'
    assert read(files.odt(changes + line)).text == "Kept too"


def test_rtf_code_pages_and_binary_data():
    fonts = r"{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset0 B;}}"
    body = r"\f0\'f0\'e5\'ea\'e0 {\f1 \'e9t\'e9}{\pict\bin3 }}}} {\cf1\highlight2 seen}\u-10179?\u-8704?"
    assert read(files.rtf(r"\ansicpg1251" + fonts + body)).text == "река été seen😀"


def test_html_as_a_browser_shows_it():
    css = ".gone{display:none} p>i{color:#fff} .dark{background:navy;color:white}"
    body = (
        '<h2>Title</h2><p>Ri<span class="gone">xx</span>ver\n  and<i>y</i>sea &amp; <del>old</del>'
        '<b style="font-size:0">z</b>'
        '<script>alert(1)</script>sky<div class="dark">Night</div><table><tr><td>a<td>b</table>'
    )
    extraction = read(files.html(body, css))
    assert extraction.text == "Title\n\nRiver and sea & sky\n\nNight\n\na\tb"
    assert [block.kind for block in extraction.blocks] == ["heading", "prose", "prose", "table"]
    assert [flag.detail for flag in extraction.flags] == ["xxyz"]
    assert read(b"<p>A typed answer</p>").text == "A typed answer"
    assert read(files.html(essay.METHOD).decode().encode("cp1251")).text == essay.METHOD


def test_a_web_archive():
    head = (
        'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
    )
    page = "Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>A ri=\r\nvi=C3=A8re</p>\r\n--b--"
    assert read((head + page).encode()).text == "A rivière"


def test_utf8_cut_off_in_a_letter():
    assert read(essay.METHOD.encode()[:-2]).text == essay.METHOD[:-2] + "\ufffd"


def test_xml_entities_read_no_files(tmp_path):
    (secret := tmp_path / "secret").write_text("classified")
    document = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><d {files.ODF}><office:body><office:text>'
    document += "<text:p>Open &e;</text:p></office:text></office:body></d>"
    assert read(files.zipped({"content.xml": document})).text == "Open"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "no_text"),
        (b" \n\t\n", "no_text"),
        (docx(paragraph()), "no_text"),
        (files.pdf(""), "no_text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "unsupported_format"),
        (random.Random(0).randbytes(4000), "unsupported_format"),
        (b'<?xml version="1.0"?><?mso-application progid="Word.Document"?><a>Text</a>', "unsupported_format"),
        (bytes(4000), "unsupported_format"),
        (files.zipped({"a.txt": "text"}), "unsupported_format"),
        (SAVED["docx"][:-200], "corrupt_file"),
        (SAVED["rtf"][:-200], "corrupt_file"),
        (b"%PDF-1.7\nnothing", "corrupt_file"),
        (files.zipped({"content.xml": "x", "META-INF/manifest.xml": "<encryption-data/>"}), "password_protected"),
        (files.pdf(*[""] * (limits.MAX_PAGES + 1)), "too_large"),
        (b"word " * (limits.MAX_CHARACTERS // 5 + 1), "too_large"),
        (b"a\n" * (limits.MAX_LINES + 1), "too_large"),
        (docx("<w:sdt>" * 300 + paragraph(run("deep")) + "</w:sdt>" * 300), "too_large"),
        (files.html("<div>" * 5000 + "deep"), "too_large"),
        (files.rtf("{" * 300 + "deep" + "}" * 300), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, code):
    assert refusal(content) == code


def test_a_file_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refused, match="unpacks to more than 1 MB"):
        extract(docx(" " * 2**21))


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    assert refusal(path) == "too_large"
