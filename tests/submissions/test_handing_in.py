import errno
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.utils import timezone

from plagcheck.errors import Rejected
from plagcheck.sources.models import Collection
from plagcheck.storage import DurableStorage
from plagcheck.submissions import services
from plagcheck.submissions.models import Submission
from tests.cast import TEXT, change, client_for, hand_in, make_user, mark_done


def post(cast, user=None, **form):
    return client_for(user or cast.student).post(cast.assignment.get_absolute_url(), form, follow=True)


def refusal(*arguments, **options):
    with pytest.raises(Rejected) as caught:
        hand_in(*arguments, **options)
    return caught.value.code


def stored_files(home):
    return [path for path in (home / "files").rglob("*") if path.is_file()]


def current():
    return set(Submission.objects.filter(is_current=True))


def no_space(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_upload_gives_a_receipt_and_a_page_that_follows_progress(cast):
    page = post(cast, file=SimpleUploadedFile("essay.txt", TEXT.encode()))
    work = Submission.objects.get()
    assert work.receipt in page.text
    assert f'data-poll="/works/{work.pk}/progress/"' in page.text
    change(work, status="running", stage="reuse")
    client = client_for(cast.student)
    assert 'aria-current="step">Comparing with sources' in client.get(f"/works/{work.pk}/progress/").text
    mark_done(work)
    assert "data-poll" not in client.get(f"/works/{work.pk}/progress/").text


def test_pasted_text_is_stored_with_plain_line_ends(cast):
    post(cast, text="Первая строка.\r\nВторая.")
    assert Submission.objects.get().file.read().decode() == "Первая строка.\nВторая."


@pytest.mark.parametrize(
    ("form", "advice"),
    [
        ({"text": "  "}, "Choose a file, or paste"),
        ({"text": "Words", "file": SimpleUploadedFile("a.txt", b"Words")}, "not both"),
        ({"file": SimpleUploadedFile("a.txt", b"")}, "The file is empty"),
    ],
)
def test_a_form_without_one_work_says_what_to_do(cast, form, advice):
    assert advice in post(cast, **form).text
    assert not Submission.objects.exists()


@pytest.mark.parametrize(
    "name", ['why? "a|b".txt', "Эссе՞ 1.txt", "C:\\Users\\x\\a.txt", "a\r\nb\0.txt", "я" * 300, ".."]
)
def test_any_file_name_is_stored_under_a_generated_one_and_downloads(cast, home, name):
    upload = ContentFile(TEXT.encode(), name=name)
    work, _created = services.submit(cast.student, upload, assignment=cast.assignment)
    assert stored_files(home)[0].name.isalnum()
    response = client_for(cast.student).get(f"/works/{work.pk}/file/")
    assert b"".join(response.streaming_content).decode() == TEXT
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Type"] == "application/octet-stream"


def test_an_oversized_upload_is_refused_by_its_stated_length(cast):
    response = client_for(cast.student).post(cast.assignment.get_absolute_url(), CONTENT_LENGTH=str(200 * 2**20))
    assert response.status_code == 413
    assert "larger than 100 MB" in response.text


def test_a_full_disk_gives_no_receipt_and_spends_no_attempt(cast, monkeypatch):
    monkeypatch.setattr(DurableStorage, "_save", no_space)
    assert "it is not handed in" in post(cast, text=TEXT).text
    monkeypatch.undo()
    assert hand_in(cast.student, cast.assignment).attempt == 1


def test_a_full_temporary_folder_is_explained_too(cast, settings, monkeypatch):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    monkeypatch.setattr(TemporaryFileUploadHandler, "receive_data_chunk", no_space)
    response = post(cast, file=SimpleUploadedFile("essay.txt", TEXT.encode()))
    assert response.status_code == 503
    assert "it is not handed in" in response.text


def test_the_deadline_binds_students_but_not_their_instructor(cast):
    change(cast.assignment, deadline=timezone.now() - timedelta(seconds=1))
    assert hand_in(cast.student, cast.assignment).late
    change(cast.assignment, late_rule="refuse")
    assert "This upload was not accepted" in post(cast, text=TEXT).text
    assert not hand_in(cast.instructor, cast.assignment, authors=[cast.student]).late


def test_attempts_run_out_but_unreadable_files_do_not_count(cast, home):
    change(cast.assignment, max_attempts=1)
    change(hand_in(cast.student, cast.assignment), status="failed")
    second = hand_in(cast.student, cast.assignment)
    assert (second.attempt, current()) == (2, {second})
    assert refusal(cast.student, cast.assignment) == "no_attempts_left"
    assert len(stored_files(home)) == 2


def test_who_may_not_hand_in(cast):
    assert refusal(cast.outsider, cast.assignment) == "not_enrolled"
    assert refusal(cast.other_instructor, cast.assignment) == "not_enrolled"
    assert refusal(cast.student, None) == "assignment_required"
    change(cast.course, archived=True)
    assert refusal(cast.student, cast.assignment) == "course_archived"


def test_upload_rate_is_limited(cast, settings):
    settings.UPLOADS_PER_HOUR = {"student": 1, "staff": 1}
    work = hand_in(cast.student, cast.assignment)
    assert refusal(cast.student, cast.assignment) == "rate_limited"
    change(work, created_at=timezone.now() - timedelta(minutes=61))
    assert hand_in(cast.student, cast.assignment).attempt == 2


def test_an_external_id_makes_repeats_safe(cast, home):
    first = hand_in(cast.student, cast.assignment, external_id="lms-1")
    assert hand_in(cast.student, cast.assignment, external_id="lms-1") == first
    assert refusal(cast.student, cast.assignment, "Other text.", external_id="lms-1") == "external_id_conflict"
    assert len(stored_files(home)) == 1


def test_a_team_mate_resubmits_the_same_work_and_both_keep_every_attempt(cast):
    change(cast.assignment, max_authors=2, max_attempts=2)
    first = hand_in(cast.student, cast.assignment, authors=[cast.classmate])
    second = hand_in(cast.classmate, cast.assignment, authors=[cast.student])
    assert set(second.authors.all()) == {cast.student, cast.classmate}
    assert (second.attempt, current()) == (2, {second})
    assert list(second.by_same_authors()) == [first]
    for user in (cast.student, cast.classmate):
        assert all(client_for(user).get(work.get_absolute_url()).status_code == 200 for work in (first, second))
        assert refusal(user, cast.assignment) == "no_attempts_left"


def test_naming_a_classmate_cannot_replace_their_work_or_spend_their_attempts(cast):
    change(cast.assignment, max_authors=2, max_attempts=1)
    claimed = hand_in(cast.student, cast.assignment, authors=[cast.classmate])
    post(cast, cast.classmate, text="My own work.")
    own = Submission.objects.first()
    assert (list(own.authors.all()), current()) == ([cast.classmate], {claimed, own})
    change(cast.assignment, max_attempts=None)
    assert refusal(cast.student, cast.assignment, authors=[cast.classmate]) == "author_has_work"


def test_naming_a_classmate_gives_no_sight_of_their_next_upload(cast):
    change(cast.assignment, max_authors=2)
    hand_in(cast.student, cast.assignment, authors=[cast.classmate])
    assert set(hand_in(cast.student, cast.assignment).authors.all()) == {cast.student, cast.classmate}
    own = hand_in(cast.classmate, cast.assignment)
    assert client_for(cast.student).get(own.get_absolute_url()).status_code == 404


def test_groups_are_bounded_and_enrolled(cast):
    cast.course.students.add(third := make_user("third"))
    change(cast.assignment, max_authors=2)
    assert refusal(cast.student, cast.assignment, authors=[cast.classmate, third]) == "too_many_authors"
    assert refusal(cast.student, cast.assignment, authors=[cast.outsider]) == "not_enrolled"


def test_blind_marking_hides_names_titles_and_file_names_from_staff(cast):
    change(cast.assignment, blind_marking=True)
    work = hand_in(cast.student, cast.assignment, name="First Student essay.docx", title="By First Student")
    staff = client_for(cast.instructor)
    for page in ("", "progress/", "delete/"):
        assert "First Student" not in staff.get(f"/works/{work.pk}/{page}").text
    assert staff.get(f"/works/{work.pk}/file/").filename == f"work-{work.receipt[:9]}.docx"
    assert "First Student essay.docx" in client_for(cast.student).get(work.get_absolute_url()).text


def test_an_instructors_own_check_is_private_and_uses_only_allowed_collections(cast):
    own = Collection.objects.create(name="Own", owner=cast.instructor)
    private = Collection.objects.create(name="Private", owner=cast.other_instructor)
    client = client_for(cast.instructor)
    assert client.post("/check/", {"text": TEXT, "collections": [private.pk]}).status_code == 200
    client.post("/check/", {"text": TEXT, "collections": [own.pk]})
    work = Submission.objects.get()
    assert list(work.collections.all()) == [own]
    assert client_for(cast.other_instructor).get(work.get_absolute_url()).status_code == 404


def test_an_instructor_uploads_for_a_student(cast):
    client, url = client_for(cast.instructor), f"/assignments/{cast.assignment.pk}/upload/"
    assert "Choose the author" in client.post(url, {"text": TEXT}).text
    client.post(url, {"text": TEXT, "authors": cast.student.pk})
    assert cast.student.works.count() == 1


def test_deleting_an_attempt_removes_its_file_and_restores_the_one_before(
    cast, home, django_capture_on_commit_callbacks
):
    first, second = hand_in(cast.student, cast.assignment), hand_in(cast.student, cast.assignment)
    with django_capture_on_commit_callbacks(execute=True):
        client_for(cast.instructor).post(f"/works/{second.pk}/delete/")
    assert current() == {first}
    assert [path.name for path in stored_files(home)] == [first.file.name.rpartition("/")[2]]
