import csv
import io

import lxml.html
import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from plagcheck.reports import review
from plagcheck.reports.pdf import report_html
from plagcheck.reports.services import store_report
from plagcheck.reports.views.report import read_only_page
from tests.cast import change, client_for, hand_in, make_user
from tests.reports import samples
from tests.reports.samples import TEXT, holder, kept_work, match, page, plain_report, visible_text


def tree(response):
    return lxml.html.fromstring(response.content.decode())


def marked(root, key):
    return "".join(one.text for one in root.iter("span") if key in one.get("data-f", "").split())


def test_every_finding_is_marked_at_its_place_after_characters_beyond_the_basic_plane(cast, scene):
    root = tree(page(cast.instructor, scene.work))
    assert [marked(root, key) for key in ("m0", "m1", "a0", "g0", "g1", "f0")] == [
        *(samples.TRANSLATED, samples.COPIED, samples.MACHINE),
        *("Известно", "медлено", "берег"),
    ]


def test_a_passage_stands_beside_its_source(cast, scene):
    root = tree(page(cast.instructor, scene.work))
    translated, copied = (root.get_element_by_id(f"card-m{number}").text_content() for number in (0, 1))
    for words in (samples.TRANSLATED, samples.ENGLISH, "Dams and Deltas", "River Survey, 2019", "Translation", "p. 2"):
        assert words in translated
    assert "конспект.txt" in copied
    assert "Referenced, but not in quotation marks" in copied


@pytest.mark.parametrize("medium", ["page", "print"])
def test_the_page_and_the_pdf_say_the_same(cast, scene, medium):
    html = page(cast.instructor, scene.work).content.decode() if medium == "page" else None
    shown = " ".join(lxml.html.fromstring(html or report_html(scene.work, cast.instructor)).text_content().split())
    for words in (
        *("41.2%", "11.4%", "47.4%", "https://example.org/dams"),
        *("River library 3 documents, 1,200 words", "2 Jan 2027", "The web was not searched."),
        *("Look-alike letters", "Pages not read (p. 4)"),
        *("83%", "false-alarm rate: 0.4%", "a reason for a conversation, not proof"),
        *("A comma is missing here.", "Punctuation", "25.0 per 1,000 words"),
        *("0.55", "from 0.60 to 0.85", "67%", "Мой кот любит спать на подоконнике."),
    ):
        assert words in shown


def test_what_was_not_measured_or_failed_is_never_a_figure(cast, scene):
    missing = {
        "reuse": {"status": "not_measured", "code": "no_sources", "reason": "No sources."},
        "generated": {"status": "not_measured", "code": "too_short", "reason": "Short."},
        "grammar": {"status": "failed", "reason": "KeyError in a private path"},
    }
    no_score = {"score": None, "typical": None, "level": None, "weakest": []}
    store_report(scene.work, scene.content | missing | {"coherence": scene.content["coherence"] | no_score})
    response = page(cast.instructor, scene.work)
    headlines = [one.text_content() for one in tree(response).find_class("headline")]
    assert headlines[:4] == ["Not measured", "Not measured", "Check failed", "Not measured"]
    for shown in (visible_text(response), report_html(scene.work, cast.instructor)):
        assert "That does not mean that it is original." in shown
        assert "100%" not in shown
        assert "KeyError" not in shown


def test_corrections_are_explained_in_the_readers_language_and_charts_keep_their_points(cast, scene):
    url = reverse("reports:report", args=[scene.work.pk])
    response = client_for(cast.instructor).get(url, headers={"accept-language": "ru"})
    assert "Здесь пропущена запятая." in visible_text(response)
    assert all(float(rect.get("width")) >= 0 for rect in tree(response).iter("rect"))


def test_a_selected_pair_shows_its_linking_words(cast, scene):
    response = page(cast.student, scene.work, pair=0)
    assert [word.text for word in tree(response).find_class("tie")] == ["ил", "равнины", "ил", "поля"]
    assert "Narrower word: равнины → поля" in visible_text(response)
    assert {page(cast.student, scene.work, pair=bad).status_code for bad in (3, -1, "x", "²", 10**30)} == {404}


def test_downloads_hold_the_corrected_text_and_the_coherence_table(cast, scene):
    corrected = page(cast.student, scene.work, "corrected").content.decode()
    assert corrected == TEXT.replace("Известно что", "Известно, что").replace("медлено", "медленно")
    table = list(
        csv.DictReader(io.StringIO(page(cast.student, scene.work, "coherence_csv").content.decode("utf-8-sig")))
    )
    assert (table[0]["score"], table[0]["anaphora"]) == ("0.55", "not measured")


def test_users_text_stays_text_and_nothing_is_inline(cast, scene):
    hostile = '"><script>alert(1)</script><img src=x style=color:red>'
    change(scene.paper, title=hostile, author=hostile, url="javascript:alert(1)", text=hostile)
    change(cast.student, name=hostile)
    change(scene.work, title=hostile, file_name=hostile)
    store_report(scene.work, plain_report(hostile, [match(hostile, holder(scene.paper, hostile), text=hostile)]))
    review.add_comment(cast.student, scene.work, hostile, start=0, end=9)
    review.exclude_passage(cast.instructor, scene.work, 0, 4, hostile)
    review.decide(cast.instructor, scene.work, "discuss", hostile)
    pages = [page(cast.instructor, scene.work), page(cast.instructor, cast.assignment, "class")]
    for html in (*(response.content.decode() for response in pages), report_html(scene.work, cast.instructor)):
        root = lxml.html.fromstring(html)
        assert hostile in root.text_content()
        assert not root.xpath("//script[not(@src)] | //style | //*[@style] | //img[@src='x']")
        assert not root.xpath("//*[starts-with(@href, 'javascript')]")


def test_a_work_with_no_report_yet_shows_its_progress(cast):
    work = hand_in(cast.student, cast.assignment)
    assert page(cast.student, work).url == work.get_absolute_url()
    assert page(cast.student, work, "pdf").status_code == 404


def test_a_read_only_page_has_no_forms_and_no_links_into_the_site(cast, scene, rf):
    review.decide(cast.instructor, scene.work, "accepted")
    review.issue_certificate(cast.instructor, scene.work)
    request = rf.get("/view/token/")
    request.user = AnonymousUser()
    report = tree(read_only_page(request, scene.work, cast.instructor, "/view/token/pdf")).get_element_by_id("report")
    assert not report.xpath(".//form")
    assert report.xpath(".//a[starts-with(@href, '/')]/@href") == ["/view/token/pdf"]


def test_queries_do_not_grow_with_the_sources(cast, scene):
    def queries(works):
        holders = [holder(work.source, samples.SHARED) for work in works]
        store_report(scene.work, plain_report(TEXT, [match(samples.SHARED, *holders)]))
        client = client_for(cast.instructor)
        with CaptureQueriesContext(connection) as made:
            assert client.get(reverse("reports:report", args=[scene.work.pk])).status_code == 200
        return len(made)

    students = [make_user(f"student_{number}") for number in range(6)]
    cast.course.students.add(*students)
    works = [kept_work(student, cast.assignment, samples.SHARED) for student in students]
    assert queries(works) == queries(works[:1])
