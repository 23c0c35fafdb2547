import io
import zipfile

import pytest
from django.core.files.base import ContentFile

from plagcheck.errors import Rejected
from plagcheck.submissions import bulk
from plagcheck.submissions.models import Submission
from tests.cast import change, client_for, hand_in, make_user


def packed(*names, content=None):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, content or f"The text of {name}")
    return buffer.getvalue()


def upload(cast, content):
    return bulk.submit_archive(cast.instructor, cast.assignment, ContentFile(content, name="class.zip"))


def owners():
    works = Submission.objects.order_by("pk")
    return [(work.file_name, getattr(work.authors.first(), "username", work.author_name)) for work in works]


@pytest.mark.parametrize(
    "layout",
    [
        "{name}_{id}_assignsubmission_file_/{file}",
        "{name}_{id}_assignsubmission_file/{file}",
        "{name}_{id}_assignsubmission_file_{file}",
        "export/Team A-{name}_{id}_assignsubmission_file_/{file}",
        "{canvas}_{id}_9{id}_{file}",
        "Essays\\{name}\\{file}",
    ],
)
def test_exports_are_matched_to_students(cast, layout):
    first = layout.format(name="First Student", canvas="studentfirst", id=11, file="my_essay_2.txt")
    second = layout.format(name="Student Second", canvas="studentsecond", id=12, file="essay.txt")
    result = upload(cast, packed(first, second))
    assert owners() == [("my_essay_2.txt", "student"), ("essay.txt", "classmate")]
    assert (result.unmatched, result.skipped) == ([], [])


def test_canvas_late_marks_and_typed_answers(cast):
    upload(cast, packed("studentfirst_LATE_11_text.html", "studentsecond_12_77_essay.txt"))
    assert owners() == [("text.html", "student"), ("essay.txt", "classmate")]
    assert Submission.objects.get(late=True).file_name == "text.html"


def test_a_link_among_canvas_files_is_skipped_and_spoils_nothing(cast):
    result = upload(cast, packed("studentfirst_11_link.html", "studentsecond_12_77_link.html"))
    assert owners() == [("link.html", "classmate")]
    assert [name for name, _reason in result.skipped] == ["studentfirst_11_link.html"]


@pytest.mark.parametrize(
    ("prefix", "author"),
    [
        ("anon_Ab3xZ_{n}_", "(anon_Ab3xZ)"),
        ("LATE_anon_12345_{n}_", "(anon_12345)"),
        ("team_a_11_{n}_", "team_a"),
        ("Team A_7_assignsubmission_file/", "Team A"),
        ("Default group_assignsubmission_file/", "Default group"),
        ("ИВТ-21-First Student_11_assignsubmission_file_/", "student"),
    ],
)
def test_anonymous_and_team_exports_keep_an_authors_files_together(cast, prefix, author):
    upload(cast, packed(prefix.format(n=1) + "1_2_a.txt", prefix.format(n=2) + "b.txt"))
    assert owners() == [("1_2_a.txt", author), ("b.txt", author)]


def test_typed_names_that_look_like_canvas_are_not_taken_for_one_author(cast):
    result = upload(cast, packed("essay_2027_01_first.txt", "essay_2027_01_second.txt"))
    assert [work.by_same_authors().count() for work in result.works] == [0, 0]


@pytest.mark.parametrize(
    ("groups", "max_authors", "authors"),
    [(("CS-21", "CS-21"), 2, [2]), (("CS-21", "CS-21"), 1, [0]), (("CS-21", "CS-22"), 2, [1, 1])],
)
def test_a_teams_work_that_moodle_repeats_for_each_member_is_one_work(cast, groups, max_authors, authors):
    change(cast.assignment, max_authors=max_authors)
    members = zip(groups, ("First Student_11", "Second Student_12"), strict=True)
    archive = packed(*(f"{group}-{who}_assignsubmission_file_/a.txt" for group, who in members), content="Ours")
    assert [work.authors.count() for work in upload(cast, archive).works] == authors
    assert upload(cast, archive).works == []


def test_an_authors_files_are_one_attempt_and_a_new_export_adds_only_what_changed(cast):
    names = [f"First Student_11_assignsubmission_file_/{name}" for name in ("essay.txt", "appendix.txt")]
    upload(cast, packed(*names))
    again = upload(cast, packed(*names))
    assert (again.works, again.repeated) == ([], 2)
    assert list(Submission.objects.values_list("attempt", "is_current")) == [(1, True)] * 2
    upload(cast, packed(names[0], content="A new version"))
    assert list(Submission.objects.values_list("attempt", "is_current")) == [(2, True), (1, False), (1, False)]


def test_a_revised_file_beside_an_unchanged_one_makes_a_whole_new_attempt(cast):
    folder = "First Student_11_assignsubmission_file_/"
    for essay in ("Draft", "Final"):
        buffer = io.BytesIO(packed(folder + "appendix.txt"))
        with zipfile.ZipFile(buffer, "a") as archive:
            archive.writestr(folder + "essay.txt", essay)
        upload(cast, buffer.getvalue())
    standing = Submission.objects.filter(is_current=True).order_by("file_name")
    assert [work.file.read()[:5] for work in standing] == [b"The t", b"Final"]


def test_namesakes_and_strangers_are_kept_apart_and_given_to_nobody(cast):
    moodle = [f"First Student_{number}_assignsubmission_file_a.txt" for number in (11, 12)]
    result = upload(cast, packed(*moodle, "Group 1/a.txt", "Group 1/b.txt"))
    assert sorted(result.unmatched) == ["First Student (11)", "First Student (12)", "Group 1/a.txt", "Group 1/b.txt"]
    assert not any(work.authors.exists() or work.by_same_authors().exists() for work in result.works)


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_cyrillic_names_without_the_utf8_flag(cast, encoding):
    cast.course.students.add(make_user("third", name="Студент Четвёртый Отчествович"))
    name = "Четвертый Студент.txt".encode(encoding)
    upload(cast, packed("x" * len(name), content="Text").replace(b"x" * len(name), name))
    assert owners() == [("Четвертый Студент.txt", "third")]


def test_junk_is_passed_over_and_one_bad_file_stops_nothing(cast):
    content = packed("__MACOSX/._student.txt", ".DS_Store", "Thumbs.db", "photo.jpg", "broken.txt", "student.txt")
    result = upload(cast, content.replace(b"text of broken", b"TEXT of broken"))
    assert owners() == [("student.txt", "student")]
    assert [name for name, _reason in result.skipped] == ["photo.jpg", "broken.txt"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [(b"not a zip", "not a ZIP"), (packed("[Content_Types].xml"), "one document"), (packed(".DS_Store"), "no files")],
    ids=range(3),
)
def test_unusable_archives_get_advice(cast, content, advice):
    with pytest.raises(Rejected, match=advice):
        upload(cast, content)


def test_unpacked_size_is_limited(cast, settings):
    settings.MAX_ARCHIVE_BYTES = 100
    with pytest.raises(Rejected, match="when unpacked"):
        upload(cast, packed("a.txt", content="a" * 201))


def test_the_result_page_does_not_undo_blind_marking(cast):
    change(cast.assignment, blind_marking=True)
    archive = ContentFile(packed("First Student_11_assignsubmission_file_a.txt"), name="class.zip")
    page = client_for(cast.instructor).post(f"/assignments/{cast.assignment.pk}/upload/archive/", {"archive": archive})
    assert "1 work is queued" in page.text
    assert Submission.objects.get().receipt[:9] not in page.text


@pytest.mark.parametrize("name", ["Third Student_13_assignsubmission_file_a.txt", "Essays/Third Student.txt"])
def test_a_work_sent_before_its_author_was_enrolled_becomes_theirs(cast, name):
    upload(cast, packed(name))
    cast.course.students.add(third := make_user("third", name="Third Student"))
    assert upload(cast, packed(name)).repeated == 1
    assert list(third.works.all()) == list(Submission.objects.all())


def test_a_draft_under_a_bare_name_is_still_its_authors_draft_once_they_have_an_account(cast):
    (draft,) = upload(cast, packed("Third Student_13_assignsubmission_file_a.txt")).works
    cast.course.students.add(third := make_user("third", name="Third Student"))
    final = hand_in(third, cast.assignment)
    hand_in(cast.student, cast.assignment)
    assert (list(final.by_same_authors()), list(draft.by_same_authors())) == ([draft], [final])
