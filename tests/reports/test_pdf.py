import sys

import pypdfium2
import pytest
from django.utils import translation
from PIL import Image

from plagcheck.reports import pdf, review
from plagcheck.reports.models import CachedPdf
from plagcheck.reports.services import scrub_source, store_report
from tests.cast import change
from tests.reports import samples
from tests.reports.samples import page, pdf_pages


@pytest.fixture
def drawn(monkeypatch):
    """Stands in for WeasyPrint where only the cache is tested."""
    pages = []
    monkeypatch.setattr(pdf, "draw", lambda html, **_options: pages.append(html) or html.encode())
    return pages


def test_the_pdf_holds_cyrillic_and_armenian(cast, scene, caplog):
    response = page(cast.instructor, scene.work, "pdf")
    text = " ".join(pdf_pages(response.content))
    assert response["Content-Disposition"] == 'attachment; filename="First_Student_on_rivers-report.pdf"'
    for words in (samples.TRANSLATED, samples.ENGLISH, samples.ARMENIAN, "41.2%", "The web was not searched."):
        assert words in text
    assert [record.getMessage() for record in caplog.records if "🌊" not in record.getMessage()] == []


def test_drawing_fetches_nothing(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "picture.png")
    (tmp_path / "style.css").write_text('p::after { content: "fetched" }')
    (tmp_path / "secret.txt").write_text("secret")
    folder = tmp_path.as_uri()
    content = pdf.draw(
        f'<link rel="stylesheet" href="{folder}/style.css"><link rel="attachment" href="{folder}/secret.txt">'
        f'<p>plain</p><img src="{folder}/picture.png">'
    )
    document = pypdfium2.PdfDocument(content)
    assert "fetched" not in pdf_pages(content)[0]
    assert document.count_attachments() == 0
    assert not [one for one in document[0].get_objects() if isinstance(one, pypdfium2.PdfImage)]


def test_a_pdf_is_drawn_once_for_each_view_of_the_report(cast, scene, drawn):
    first = pdf.report_pdf(scene.work, cast.instructor)
    assert pdf.report_pdf(scene.work, cast.instructor) == first
    assert len(drawn) == 1
    assert b"Dams" not in pdf.report_pdf(scene.work, cast.student)
    with translation.override("ru"):
        assert "Здесь пропущена запятая".encode() in pdf.report_pdf(scene.work, cast.instructor)
    review.add_comment(cast.instructor, scene.work, "A new comment")
    assert b"A new comment" in pdf.report_pdf(scene.work, cast.instructor)


def test_a_source_deleted_while_drawing_is_not_cached(cast, scene, monkeypatch):
    monkeypatch.setattr(pdf, "draw", lambda html: scrub_source(scene.paper.pk) or html.encode())
    pdf.report_pdf(scene.work, cast.instructor)
    assert not CachedPdf.objects.exists()


def test_a_pdf_says_what_its_limits_leave_out(cast, scene, monkeypatch):
    monkeypatch.setattr(pdf, "LIMITS", {"characters": 100, "passages": 3, "corrections": 1})
    html = pdf.report_html(scene.work, cast.instructor)
    for words in ("too long to print", "The first 3 of 4", "The first 1 of 2"):
        assert words in html


def test_without_pango_the_download_says_what_is_missing(cast, scene, monkeypatch):
    class WithoutPango:
        def __getattr__(self, name):
            raise OSError("cannot load library 'libpango-1.0-0'")

    monkeypatch.setitem(sys.modules, "weasyprint", WithoutPango())
    response = page(cast.instructor, scene.work, "pdf")
    assert response.status_code == 503
    assert b"Pango" in response.content


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_certificate_is_one_page_however_much_there_is_to_say(cast, scene, language):
    long = "Широкое Длинное Название " * 8
    change(scene.work, title=long, file_name=long)
    change(cast.student, name=long)
    change(cast.instructor, name=long)
    change(cast.course, title=long)
    change(cast.assignment, title=long)
    change(scene.paper, title=long, author=long)
    change(scene.textbook, title=long, author=long)
    scene.work.refresh_from_db()
    searched = scene.content["searched"] | {"collections": [{"name": long, "sources": 10**6}] * 30}
    codes = ("homoglyphs", "invisible_characters", "spaced_letters", "hidden_text", "ocr", "unread_pages")
    flags = [{"code": code, "start": 0, "end": 1, "pages": list(range(1, 99, 2))} for code in codes]
    store_report(scene.work, scene.content | {"searched": searched, "flags": flags})
    review.decide(cast.instructor, scene.work, "referred", long * 20)
    with translation.override(language):
        sheets = pdf_pages(pdf.certificate_pdf(review.issue_certificate(cast.instructor, scene.work), cast.instructor))
    assert len(sheets) == 1
    assert scene.work.receipt in sheets[0]
    assert scene.work.sha256 in sheets[0]


def test_a_certificate_keeps_the_figures_of_its_version(cast, scene, drawn):
    review.decide(cast.instructor, scene.work, "revise")
    certificate = review.issue_certificate(cast.instructor, scene.work)
    review.exclude_source(cast.instructor, scene.work, scene.paper.pk, "The set reading")
    review.decide(cast.instructor, scene.work, "accepted")
    html = pdf.certificate_pdf(certificate, cast.instructor).decode()
    assert "41.2%" in html
    assert "Revise and resubmit" in html
