import csv
import io
import zipfile

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from plagcheck.reports import classes, pdf, review, sharing
from plagcheck.reports.services import store_report
from plagcheck.reports.spreadsheets import csv_bytes
from tests.cast import change, client_for, hand_in, make_user
from tests.reports.samples import SHARED, add_source, holder, kept_work, match, page, plain_report, visible_text


@pytest.fixture
def waiting(cast, scene):
    student = make_user("third", name="Another Student")
    cast.course.students.add(student)
    return hand_in(student, cast.assignment)


def authors(cast, **query):
    root = lxml.html.fromstring(page(cast.instructor, cast.assignment, "class", **query).content.decode())
    return [name.split()[0] for name in root.xpath("//tbody/tr/th/a/text()")]


def table(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def pairs(cast):
    return sharing.pairs(cast.assignment, classes.class_rows(cast.assignment, cast.instructor))


def add_work(cast, name, *copied_from):
    student = make_user(name)
    cast.course.students.add(student)
    holders = [holder(work.source, SHARED) for work in copied_from]
    return kept_work(student, cast.assignment, SHARED, [match(SHARED, *holders, text=SHARED)] if holders else [])


def test_the_table_shows_all_four_results_and_who_is_missing(cast, scene, waiting):
    cast.course.students.add(make_user("absent", name="Absent Student"))
    review.decide(cast.instructor, scene.work, "discuss")
    shown = visible_text(page(cast.instructor, cast.assignment, "class"))
    for words in ("41.2%", "31% ⚑ Flagged", "25.0", "0.55", "To be discussed", "Queued", "Not run", "Absent Student"):
        assert words in shown


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, ["Another", "First", "Second"]),
        ({"sort": "-reuse"}, ["First", "Second", "Another"]),
        ({"sort": "reuse"}, ["Second", "First", "Another"]),
        ({"sort": "-submitted"}, ["Another", "First", "Second"]),
        ({"sort": "-generated"}, ["First", "Another", "Second"]),
        ({"sort": "password", "show": "nonsense"}, ["Another", "First", "Second"]),
        ({"show": "shared"}, ["First", "Second"]),
        ({"show": "generated"}, ["First"]),
        ({"show": "unchecked"}, ["Another"]),
        ({"query": " FISH second"}, ["Second"]),
    ],
)
def test_sorting_and_filtering(cast, waiting, query, expected):
    assert authors(cast, **query) == expected


@pytest.mark.parametrize("name", ["class", "sharing", "class_csv"])
def test_queries_do_not_grow_with_the_class_and_read_no_report(cast, scene, name):
    def queries():
        client = client_for(cast.instructor)
        with CaptureQueriesContext(connection) as made:
            assert client.get(reverse(f"reports:{name}", args=[cast.assignment.pk])).status_code == 200
        return [query["sql"] for query in made]

    few, previous = queries(), []
    for number in range(6):
        previous = [add_work(cast, f"student_{number}", *previous)]
        review.decide(cast.instructor, previous[0], "accepted")
    assert len(queries()) == len(few)
    assert not [sql for sql in few if '"content"' in sql]


def test_two_works_of_the_same_second_are_one_pair_with_both_dates(cast, scene):
    change(scene.work, created_at=scene.earlier.created_at)
    (row,) = table(page(cast.instructor, cast.assignment, "pairs_csv"))
    assert (row["first_author"], row["second_author"], row["share"]) == ("Second Student", "First Student", "0.142")
    assert row["first_submitted_at"] == row["second_submitted_at"]
    shown = visible_text(page(cast.instructor, cast.assignment, "sharing"))
    assert "does not say who copied" in shown
    assert shown.count(f"{scene.earlier.created_at:%H:%M:%S}") == 2


def test_resubmitting_neither_hides_a_pair_nor_changes_who_came_first(cast, scene):
    resubmitted = kept_work(cast.classmate, cast.assignment, "A second attempt")
    (pair,) = pairs(cast)
    assert (pair.first.work, pair.second.work) == (resubmitted, scene.work)
    assert (pair.first_attempt, pair.first_at) == (scene.earlier.pk, scene.earlier.created_at)


def test_a_pair_that_a_document_explains_is_marked_and_comes_last(cast, scene):
    source = add_source(scene.paper.collection, "handout.txt", SHARED, "ru")
    both = [match(SHARED, holder(source, SHARED), holder(scene.work.source, SHARED), text=SHARED)]
    store_report(add_work(cast, "reader"), plain_report(SHARED, both))
    assert [(round(pair.share, 3), round(pair.unexplained_share, 3)) for pair in pairs(cast)] == [
        (0.142, 0.142),
        (1, 0),
    ]
    assert page(cast.instructor, cast.assignment, "sharing").content.count(b'class="explained"') == 1


def test_an_excluded_match_is_no_longer_a_pair(cast, scene):
    review.exclude_source(cast.instructor, scene.work, scene.earlier.source.pk, "They were told to work together")
    assert pairs(cast) == []


def test_the_picture_groups_works_that_are_tied_through_others(cast, scene):
    chain = [add_work(cast, "student_0")]
    for number in range(1, 16):
        chain.append(add_work(cast, f"student_{number}", chain[-1]))
    large, small = (sharing.picture(group) for group in sharing.groups(pairs(cast)))
    assert (large["works"], len(large["nodes"]), large["left_out"]) == (16, 14, 2)
    assert len({(node["x"], node["y"]) for node in large["nodes"]}) == 14
    assert (small["works"], len(small["lines"])) == (2, 1)


def test_the_csv_keeps_text_as_text_and_leaves_unmeasured_cells_empty(cast, scene, waiting):
    change(cast.student, name='=HYPERLINK("x")')
    first, queued, _second = table(page(cast.instructor, cast.assignment, "class_csv"))
    assert (first["author"], first["matched"], first["generated_flagged"]) == ('\'=HYPERLINK("x")', "0.4118", "True")
    assert (queued["status"], queued["original"]) == ("queued", "")


@pytest.mark.parametrize("cell", ["=1", "+1", "-1", "@a", " =1", "\t=1", "\n=1", "＝1"])
def test_no_text_becomes_a_formula(cell):
    assert next(csv.reader(io.StringIO(csv_bytes([[cell, -1]]).decode("utf-8-sig")))) == [f"'{cell}", "-1"]


def test_the_archive_holds_a_pdf_for_each_report_and_names_the_rest(cast, scene, waiting):
    archive = zipfile.ZipFile(io.BytesIO(page(cast.instructor, cast.assignment, "class_pdfs").getvalue()))
    assert archive.namelist() == [
        "class.csv",
        f"Another_Student-{waiting.receipt}.txt",
        f"First_Student-{scene.work.receipt}.pdf",
        f"Second_Student-{scene.earlier.receipt}.pdf",
    ]
    assert archive.read(archive.namelist()[2]) == page(cast.instructor, scene.work, "pdf").content


def test_blind_marking_holds_in_the_table_its_search_and_its_downloads(cast, scene, monkeypatch):
    monkeypatch.setattr(pdf, "draw", str.encode)
    change(cast.assignment, blind_marking=True)
    cast.course.students.add(make_user("absent", name="Absent Student"))
    pages = [page(cast.instructor, cast.assignment, name) for name in ("class", "sharing", "class_csv", "pairs_csv")]
    archive = zipfile.ZipFile(io.BytesIO(page(cast.instructor, cast.assignment, "class_pdfs").getvalue()))
    shown = b"".join([*(one.content for one in pages), *map(archive.read, archive.namelist())]).decode()
    for hidden in ("First Student", "Second Student", "Absent Student", "_Student", "on rivers"):
        assert hidden not in shown + " ".join(archive.namelist())
    assert authors(cast, query="First Student") == []
