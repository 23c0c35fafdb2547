import json
import zipfile
from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from plagcheck.audit.models import AuditEntry
from plagcheck.errors import Rejected
from plagcheck.submissions import retention
from plagcheck.submissions.models import Submission
from plagcheck.users import privacy, services
from plagcheck.users.models import User
from tests.cast import TEXT, change, client_for, hand_in, make_user, run_queue


def account_form(user, **changes):
    return {"name": user.name, "username": user.username, "email": user.email, "role": user.role} | changes


def test_invitation_is_shown_and_mailed(cast, settings, mailoutbox):
    settings.EMAIL_HOST = "mail.example.org"
    form = {"name": "New Tutor", "username": "Tutor", "email": "tutor@example.org", "role": "instructor"}
    assert "/password/" in client_for(cast.admin).post("/admin/users/invite/", form).text
    run_queue()
    assert mailoutbox[0].to == ["tutor@example.org"]
    assert User.objects.get(username="tutor").can_teach


@pytest.mark.parametrize("clash", [{"username": "STUDENT"}, {"email": "Student@example.org"}])
def test_names_and_addresses_are_unique_in_any_case(cast, clash):
    before = User.objects.count()
    response = client_for(cast.admin).post("/admin/users/invite/", {"username": "new", "role": "student"} | clash)
    assert response.context["form"].errors
    assert User.objects.count() == before


def test_appointing_and_deactivating_are_logged(cast):
    client = client_for(cast.admin)
    client.post(cast.student.get_absolute_url(), account_form(cast.student, role="instructor"))
    cast.student.refresh_from_db()
    assert (cast.student.role, cast.student.is_active) == ("instructor", False)
    assert AuditEntry.objects.get(action="user.changed").details["fields"] == ["role", "is_active"]
    assert "user.changed" in client.get("/admin/log/?q=site+admin").text


def test_an_administrator_cannot_lock_themselves_out(cast):
    form = account_form(cast.admin, role="student", is_active="on")
    assert "your own rights" in client_for(cast.admin).post(cast.admin.get_absolute_url(), form).text
    assert User.objects.get(pk=cast.admin.pk).is_admin


def test_nobody_promotes_themselves(cast):
    cast.student.role = "admin"
    with pytest.raises(Rejected, match="Only an administrator"):
        services.update_user(cast.student, cast.student)


def test_search_ignores_case_in_cyrillic(cast):
    make_user("third", name="Третий Студент")
    assert [user.username for user in client_for(cast.admin).get("/admin/?q=третий").context["page"]] == ["third"]


def test_export_holds_the_students_files_and_no_one_elses(cast):
    work = hand_in(cast.student, cast.assignment, name="../эссе?.txt")
    hand_in(cast.classmate, cast.assignment, "Another text.")
    response = client_for(cast.admin).get(f"/admin/users/{cast.student.pk}/export/")
    archive = zipfile.ZipFile(BytesIO(b"".join(response.streaming_content)))
    folder = f"works/{work.receipt}"
    assert archive.namelist() == ["account.json", f"{folder}/work.json", f"{folder}/file-эссе.txt"]
    assert archive.read(f"{folder}/file-эссе.txt").decode() == TEXT
    assert json.loads(archive.read("account.json"))["email"] == "student@example.org"


def test_erasing_removes_own_works_and_leaves_group_works(cast, home, django_capture_on_commit_callbacks):
    hand_in(cast.student, cast.assignment)
    change(cast.assignment, max_authors=2)
    group_work = hand_in(cast.student, cast.assignment, authors=[cast.classmate])
    with django_capture_on_commit_callbacks(execute=True):
        client_for(cast.admin).post(f"/admin/users/{cast.student.pk}/erase/")
    assert not User.objects.filter(username="student").exists()
    assert list(Submission.objects.values_list("pk", "authors")) == [(group_work.pk, cast.classmate.pk)]
    assert len([path for path in (home / "files").rglob("*") if path.is_file()]) == 1
    assert "First Student" not in str(list(AuditEntry.objects.values()))


def test_instructors_are_not_erased(cast):
    with pytest.raises(Rejected, match="Deactivate"):
        privacy.erase_user(cast.admin, cast.instructor)


def test_retention_asks_before_it_deletes_and_spares_recent_works(cast):
    change(hand_in(cast.student, cast.assignment), created_at=timezone.now() - timedelta(days=400))
    recent, client = hand_in(cast.classmate, cast.assignment), client_for(cast.admin)
    assert "1 work is older" in client.post("/admin/retention/", {"days": 365}).text
    retention.sweep()
    assert Submission.objects.count() == 2
    client.post("/admin/retention/", {"days": 365, "confirmed": "1"})
    retention.sweep()
    assert list(Submission.objects.all()) == [recent]
