import shutil
from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.utils import timezone

from detectors.documents.readers import ocr
from plagcheck.operations import health
from plagcheck.submissions import queue
from plagcheck.submissions.models import WorkerHeartbeat
from tests.cast import change, client_for, hand_in, mark_done


@pytest.fixture(autouse=True)
def roomy_disk(monkeypatch):
    monkeypatch.setattr(health, "LOW_DISK_BYTES", 0)


def ago(**span):
    return timezone.now() - timedelta(**span)


def doctor(*options, only):
    others = [f"--skip={name}" for name in {"settings", "reading", "pdf", "models", "index"} - {only}]
    output = StringIO()
    try:
        call_command("doctor", *options, *others, stdout=output, no_color=True)
    except CommandError as error:
        assert only in str(error)
    return next(line.split(None, 2)[::2] for line in output.getvalue().splitlines() if line.split()[1] == only)


def test_healthz_gives_the_heartbeat_and_the_age_of_the_queue(cast, client):
    WorkerHeartbeat.objects.create(name="host:1", seen_at=ago(seconds=20))
    change(hand_in(cast.student, cast.assignment), queued_at=ago(seconds=300))
    answer = client.get("/healthz?strict")
    state = answer.json()
    assert (answer.status_code, state["status"], state["workers"]["alive"], state["queue"]["waiting"]) == (
        200,
        "ok",
        1,
        1,
    )
    assert 20 <= state["workers"]["heartbeat_seconds"] < 60
    assert 300 <= state["queue"]["oldest_seconds"] < 340


def test_problems_are_named_to_all_and_explained_to_administrators(cast, client, monkeypatch):
    monkeypatch.setattr(health, "LOW_DISK_BYTES", shutil.disk_usage("/").total * 1000)
    WorkerHeartbeat.objects.create(name="host:1", seen_at=ago(minutes=5))
    cause = "/srv/<b>models</b> is missing."
    change(
        hand_in(cast.student, cast.assignment), queued_at=ago(hours=2), error_code="unavailable", error_message=cause
    )
    answer = client.get("/healthz")
    assert (answer.status_code, client.get("/healthz?strict").status_code) == (200, 503)
    assert answer.json()["problems"] == list(health.EXPLANATIONS)
    assert "/srv" not in answer.text
    page = client_for(cast.admin).get("/admin/queue/").text
    for words in ("No worker is running", "/srv/&lt;b&gt;models", "Silent", "2\u00a0hours"):
        assert words in page


def test_the_page_sums_up_the_day_and_lists_failures(cast):
    queue.beat()
    change(mark_done(hand_in(cast.student, cast.assignment)), queued_at=ago(seconds=100), started_at=ago(seconds=30))
    change(hand_in(cast.classmate, cast.assignment), status="failed", error_code="check_failed")
    page = client_for(cast.admin).get("/admin/queue/").text
    for words in ("checked as they come", "Alive", "70 s", "stopped unexpectedly"):
        assert words in page


def test_healthz_without_a_database(db, client, monkeypatch):
    def fail():
        raise OperationalError("unable to open /srv/secret")

    monkeypatch.setattr(queue, "waiting", fail)
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()) == (503, {"status": "down", "problems": ["storage"]})


def test_doctor_finds_missing_and_altered_uploads(cast):
    work = hand_in(cast.student, cast.assignment)
    assert doctor("--thorough", only="uploads") == ["ok", "1 intact"]
    Path(work.file.path).write_text("Something else")
    assert doctor(only="uploads")[0] == "ok"
    assert doctor("--thorough", only="uploads")[0] == "error"
    Path(work.file.path).unlink()
    level, message = doctor(only="uploads")
    assert level == "error"
    assert work.file.name in message


def test_doctor_names_the_missing_language_packs(cast, monkeypatch):
    monkeypatch.setattr(ocr, "installed_packs", lambda: ["eng", "rus", "spa", "fra", "deu"])
    assert doctor(only="reading") == ["warning", "Some scans cannot be read. Run `apt-get install tesseract-ocr-hye`."]


@pytest.mark.parametrize("part", ["settings", "disk", "database", "index", "pdf"])
def test_doctor_passes_a_sound_site(cast, part):
    assert doctor("--thorough", only=part)[0] == "ok"
