import errno
import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from plagcheck.sources.models import Collection
from plagcheck.submissions.models import Submission
from plagcheck.users.models import ApiToken
from tests.api.clients import Api, as_file
from tests.cast import TEXT, change, client_for, hand_in, run_queue


def code(answer):
    assert set(answer) == {"error"}
    assert answer["error"]["message"]
    return answer["error"]["code"]


def test_only_a_live_token_opens_the_api(cast):
    assert code(Api(None).get("me/", 401)) == "not_authenticated"
    assert client_for(cast.admin).get("/api/v1/me/").status_code == 401
    api = Api(cast.student)
    assert api.get("me/")["username"] == "student"
    ApiToken.objects.all().delete()
    assert code(api.get("me/", 401)) == "authentication_failed"
    assert api.response["WWW-Authenticate"] == "Token"


def test_errors_have_one_shape(cast):
    api = Api(cast.student)
    assert code(api.get("nothing/here", 404)) == code(api.get(f"submissions/{10**30}/", 404)) == "not_found"
    assert code(api.patch("submissions/", 405)) == "method_not_allowed"
    assert code(api.client.post("/api/v1/courses/", "{", content_type="application/json").json()) == "parse_error"
    assert api.post("submissions/", 400, assignment="x")["error"]["fields"] == {
        "assignment": ["A valid integer is required."]
    }
    assert code(api.post("submissions/", 400, assignment=cast.assignment.pk, file=as_file("a.txt", ""))) == "no_text"
    change(cast.assignment, deadline=timezone.now() - timedelta(days=1), late_rule="refuse")
    assert code(api.post("submissions/", 409, assignment=cast.assignment.pk, text=TEXT)) == "deadline_passed"


def test_an_upload_that_meets_a_full_disk_is_told_to_try_again(cast, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("django.core.files.uploadhandler.TemporaryFileUploadHandler.receive_data_chunk", full)
    answer = Api(cast.student).post("submissions/", 503, file=as_file("a.txt", TEXT * 20_000))
    assert code(answer) == "storage_unavailable"


def test_an_external_id_makes_a_submission_safe_to_repeat(cast):
    api, fields = Api(cast.student), {"assignment": cast.assignment.pk, "external_id": "lms-1"}
    first = api.post("submissions/", 202, file=as_file("эссе?.txt", TEXT), **fields)
    assert (first["status"], first["file_name"], first["authors"]) == ("queued", "эссе?.txt", ["student"])
    assert api.post("submissions/", 200, file=as_file("again.txt", TEXT), **fields)["id"] == first["id"]
    assert code(api.post("submissions/", 409, text="Another text.", **fields)) == "external_id_conflict"
    assert Api(cast.classmate).post("submissions/", 202, text=TEXT, **fields)["id"] != first["id"]
    assert [work["id"] for work in api.get("submissions/", external_id="lms-1")["results"]] == [first["id"]]
    assert api.get(f"submissions/{first['id']}/")["report"] is None
    assert api.get(f"submissions/{first['id']}/file/") == TEXT.encode()
    assert code(api.get(f"submissions/{first['id']}/report.pdf", 404)) == "no_report"


def test_a_collection_is_named_and_must_be_usable(cast):
    site = Collection.objects.create(name="Library", shared=True)
    own = Collection.objects.create(name="Library", owner=cast.instructor)
    Collection.objects.create(name="Private", owner=cast.instructor)
    for user, expected in ((cast.instructor, own), (cast.other_instructor, site)):
        work = Api(user).post("submissions/", 202, file=as_file("a.txt", TEXT), collection="Library")
        assert Submission.objects.get(pk=work["id"]).collections.get() == expected
    Api(cast.other_instructor).post("submissions/", 404, text=TEXT, collection="Private")
    Api(cast.student).post("submissions/", 404, text=TEXT, collection="Library")
    Api(cast.student).post("submissions/", 404, text=TEXT, assignment=cast.other_assignment.pk)


def test_staff_upload_for_students_of_the_course_only(cast):
    api, fields = Api(cast.instructor), {"text": TEXT, "assignment": cast.assignment.pk}
    assert api.post("submissions/", 202, authors=["Student"], **fields)["author"] == "First Student"
    assert api.post("submissions/", 400, authors=["outsider"], **fields) == api.post(
        "submissions/", 400, authors=["nobody"], **fields
    )


def test_a_refused_file_gives_the_contracts_failed_report(cast):
    work = hand_in(cast.student, cast.assignment, b"\x89PNG\r\n", name="scan.png")
    run_queue()
    answer = Api(cast.student).get(f"submissions/{work.pk}/")
    assert (answer["status"], answer["error"]["code"]) == ("failed", "unsupported_format")
    assert answer["report"] == {"file": "scan.png", "status": "failed", "error": answer["error"]}


def test_lists_come_in_pages_at_a_fixed_cost(cast, django_assert_max_num_queries):
    ids = [hand_in(cast.instructor, cast.assignment, author_name=f"Guest {n}").pk for n in range(7)]
    api = Api(cast.instructor)
    with django_assert_max_num_queries(5):
        page = api.get("submissions/", page_size=5, assignment=cast.assignment.pk)
    rest = api.client.get(page["next"]).json()
    assert [work["id"] for work in page["results"] + rest["results"]] == ids[::-1]
    assert (page["count"], rest["next"]) == (7, None)


def test_each_reader_gets_their_own_view(cast, scene):
    path = f"submissions/{scene.work.pk}/"
    assert Api(cast.instructor).get(path)["report"]["reuse"]["matches"]
    student = Api(cast.student)
    assert student.get(path)["report"]["reuse"] == {"status": "withheld"}
    Api(cast.instructor).patch(f"assignments/{cast.assignment.pk}/", released=True)
    released = student.get(path)
    assert released["report"]["reuse"]["matches"]
    assert "Second Student" not in json.dumps(released)
    for ending in ("", "file/", "report.pdf", "corrected.txt", "coherence.csv"):
        assert student.get(path + ending)
        for stranger in (cast.classmate, cast.other_instructor):
            assert code(Api(stranger).get(path + ending, 404)) == "not_found"
    student.delete(path, 404)
    student.post(path + "recheck/", 404)


def test_blind_marking_hides_every_name(cast, scene):
    change(cast.assignment, blind_marking=True)
    change(scene.work, external_id="student-1")
    api, assignment = Api(cast.instructor), f"assignments/{cast.assignment.pk}/"
    for path in ("submissions/", f"submissions/{scene.work.pk}/", assignment + "results/", assignment + "pairs/"):
        shown = json.dumps(api.get(path))
        assert not any(name in shown for name in ("First Student", "Second Student", '"student', '"classmate"'))
    assert api.get("submissions/", external_id="student-1")["count"] == 0
    Api(cast.admin).post(f"submissions/{scene.work.pk}/view-link/", 403, viewer="student")


def test_review_from_exclusion_to_certificate(cast, scene):
    api, path = Api(cast.instructor), f"submissions/{scene.work.pk}/"

    def matched(**query):
        return api.get(path, **query)["report"]["reuse"]["shares"]["matched"]

    before, read = matched(), api.get(path)["report"]["revision"]
    api.post(path + "exclusions/", 400, source=scene.paper.pk, start=0, end=5, reason="Both")
    exclusion = api.post(path + "exclusions/", source=scene.paper.pk, reason="Set reading")
    excluded = matched()
    assert excluded < before
    assert code(api.post(path + "decisions/", 409, outcome="discuss", revision=read)) == "report_changed"
    version = api.post(path + "decisions/", outcome="discuss", note="See me")["frozen_version"]
    certificate = api.post(path + "certificates/")
    api.delete(f"{path}exclusions/{exclusion['id']}/")
    assert (matched(), matched(version=version)) == (before, excluded)
    api.get(path, 404, version=99)
    assert api.get(f"{path}certificates/{certificate['id']}.pdf").startswith(b"%PDF")

    student = Api(cast.student)
    answer = student.post(path + "comments/", text="I cited it.", start=0, end=5)
    assert answer["is_answer"]
    student.post(path + "decisions/", 404, outcome="accepted")
    api.delete(f"{path}comments/{answer['id']}/", 404)
    student.delete(f"{path}comments/{answer['id']}/")
    api.delete(path)
    api.get(path, 404)


def test_a_view_link_shows_one_report_to_a_browser_that_is_not_signed_in(cast, scene):
    path, browser = f"submissions/{scene.work.pk}/view-link/", Client()
    url = Api(cast.instructor).post(path)["url"]
    page = browser.get(url)
    assert "Dams and Deltas" in page.text
    assert browser.get(url + "report.pdf").content.startswith(b"%PDF")
    assert browser.get(f"/reports/{scene.work.pk}/").status_code == 302
    assert browser.get(url[:-2] + "/").status_code == 404

    students = browser.get(Api(cast.admin).post(path, viewer="student")["url"])
    assert (students.status_code, "Dams and Deltas" in students.text) == (200, False)
    Api(cast.admin).post(path, 400, viewer="classmate")
    Api(cast.student).post(path, 403, viewer="instructor")


@pytest.mark.parametrize("ending", ["expiry", "deactivation", "leaving the course"])
def test_a_view_link_ends(cast, scene, monkeypatch, ending):
    url = Api(cast.instructor).post(f"submissions/{scene.work.pk}/view-link/", expires_in=60)["url"]
    if ending == "expiry":
        later = timezone.now() + timedelta(seconds=61)
        monkeypatch.setattr(timezone, "now", lambda: later)
    elif ending == "deactivation":
        change(cast.instructor, is_active=False)
    else:
        cast.course.instructors.clear()
    assert Client().get(url).status_code == Client().get(url + "report.pdf").status_code == 404
