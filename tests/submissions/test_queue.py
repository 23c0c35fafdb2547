"""The queue's rules, with the real reader and pipeline but nothing to search, so that no model is needed."""

import errno
from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.exceptions import TimeoutException
from django_q.models import OrmQ

from detectors import pipeline
from detectors.errors import Unavailable
from plagcheck.submissions import checking, queue, services
from plagcheck.submissions.models import Submission
from tests.cast import change, client_for, hand_in, mark_done, run_queue

BINARY = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.fixture
def assignment(cast):
    return change(cast.assignment, detectors=["reuse"], keep_works=False, student_view="all")


def state(work):
    work.refresh_from_db()
    return work.status, work.error_code


def fail_with(monkeypatch, error):
    def check(*arguments, **options):
        raise error

    monkeypatch.setattr(pipeline, "check", check)


def expire_leases():
    Submission.objects.filter(status="running").update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_work_is_checked_once_however_often_its_task_is_delivered(cast, assignment):
    work = hand_in(cast.student, assignment)
    queue.wake_worker()
    queue.wake_worker()
    run_queue()
    assert (state(work), work.tries) == (("done", ""), 1)
    assert work.report.content["reuse"]["status"] == "not_measured"


def test_works_are_claimed_in_order_and_rechecks_of_a_class_wait(cast, assignment):
    old = [mark_done(hand_in(user, assignment)) for user in (cast.student, cast.classmate)]
    services.recheck_assignment(cast.instructor, assignment)
    new = hand_in(cast.outsider, cast.other_assignment)
    assert [queue.claim_next() for _turn in range(4)] == [new, *old, None]


def test_an_unreadable_file_fails_at_once_with_advice_and_the_queue_goes_on(cast, assignment):
    bad, good = hand_in(cast.student, assignment, BINARY), hand_in(cast.classmate, assignment)
    run_queue()
    assert (state(bad), bad.tries, state(good)) == (("failed", "unsupported_format"), 1, ("done", ""))
    assert "Save the work as PDF or DOCX" in client_for(cast.student).get(bad.get_absolute_url()).text


def test_an_old_error_does_not_stay_beside_a_good_resubmission(cast, assignment):
    hand_in(cast.student, assignment, BINARY)
    run_queue()
    good = hand_in(cast.student, assignment)
    run_queue()
    assert Submission.objects.get(is_current=True) == good
    assert "Not checked" not in client_for(cast.student).get(cast.course.get_absolute_url()).text


def test_an_unreadable_resubmission_does_not_displace_a_good_work(cast, assignment):
    good = hand_in(cast.student, assignment)
    hand_in(cast.student, assignment, BINARY)
    run_queue()
    assert Submission.objects.get(is_current=True) == good


@pytest.mark.parametrize(
    ("error", "code"),
    [(Unavailable("The hub at /secret/path is down"), "unavailable"), (OSError(errno.ENOSPC, "No space"), "disk_full")],
)
def test_a_fault_of_the_site_is_retried_without_end_and_explained(cast, assignment, monkeypatch, error, code):
    work = hand_in(cast.student, assignment)
    fail_with(monkeypatch, error)
    for _round in range(queue.MAX_TRIES + 2):
        run_queue()
        assert state(work) == ("queued", code)
        assert queue.claim_next() is None
        change(work, not_before=timezone.now())
        queue.sweep()
    page = client_for(cast.student).get(work.get_absolute_url()).text
    assert "you need not upload again" in page
    assert "/secret/path" not in page
    monkeypatch.undo()
    run_queue()
    assert state(work) == ("done", "")


def test_a_check_that_keeps_raising_fails_and_can_be_redone(cast, assignment, monkeypatch):
    work = hand_in(cast.student, assignment)
    fail_with(monkeypatch, ValueError("inner detail"))
    run_queue()
    assert (state(work), work.tries) == (("failed", "check_failed"), queue.MAX_TRIES)
    assert "inner detail" not in work.error_message
    monkeypatch.undo()
    client_for(cast.instructor).post(f"/works/{work.pk}/recheck/")
    run_queue()
    assert state(work) == ("done", "")


def test_a_timeout_frees_the_work_and_still_reaches_django_q(cast, assignment, monkeypatch):
    work = hand_in(cast.student, assignment)
    fail_with(monkeypatch, TimeoutException())
    with pytest.raises(TimeoutException):
        checking.check_next()
    assert (state(work), work.tries) == (("queued", ""), 1)


def test_the_sweeper_leaves_a_live_lease_and_gives_up_after_three_dead_ones(cast, assignment):
    work = hand_in(cast.student, assignment)
    for _crash in range(queue.MAX_TRIES):
        assert queue.claim_next() == work
        queue.sweep()
        assert state(work)[0] == "running"
        expire_leases()
        queue.sweep()
    assert state(work) == ("failed", "check_failed")


def test_a_worker_that_lost_its_lease_writes_nothing(cast, assignment):
    hand_in(cast.student, assignment)
    stale = queue.claim_next()
    expire_leases()
    queue.sweep()
    fresh = queue.claim_next()
    with pytest.raises(queue.LeaseLost):
        queue.finish(stale, "failed")
    assert state(fresh) == ("running", "")


def test_lost_tasks_are_replaced_but_do_not_pile_up(cast, assignment):
    work = hand_in(cast.student, assignment)
    OrmQ.objects.all().delete()
    queue.sweep()
    queue.sweep()
    assert OrmQ.objects.count() == 1
    run_queue()
    assert state(work) == ("done", "")


def test_a_work_deleted_during_its_check_leaves_nothing(cast, assignment, monkeypatch):
    work, real = hand_in(cast.student, assignment), pipeline.check

    def check(*arguments, **options):
        report = real(*arguments, **options)
        services.delete(cast.instructor, work)
        return report

    monkeypatch.setattr(pipeline, "check", check)
    run_queue()
    assert not Submission.objects.exists()


def test_a_missing_file_is_named_as_the_cause(cast, assignment):
    work = hand_in(cast.student, assignment)
    work.file.storage.delete(work.file.name)
    run_queue()
    assert state(work) == ("failed", "file_missing")


def test_any_django_storage_will_do(cast, assignment, settings, home):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    work = hand_in(cast.student, assignment)
    run_queue()
    assert state(work) == ("done", "")
    assert not (home / "files").exists()


def test_a_work_that_is_stored_later_never_counts_as_earlier(cast, assignment):
    moment = timezone.now() + timedelta(seconds=5)
    first = change(hand_in(cast.student, assignment), created_at=moment, turn=moment)
    second = hand_in(cast.classmate, assignment)
    assert second.created_at > first.created_at
    assert list(queue.waiting()) == [first, second]


def test_a_check_waits_for_an_earlier_classmate_being_read_but_not_for_a_long_scan(cast, monkeypatch):
    for user in (cast.student, cast.classmate):
        hand_in(user, cast.assignment)
    earlier, later = queue.claim_next(), queue.claim_next()
    pauses = []

    def pause(seconds):
        pauses.append(change(earlier, started_at=timezone.now() - queue.USUAL_READING_TIME))

    monkeypatch.setattr(queue.time, "sleep", pause)
    queue.let_earlier_works_be_indexed(earlier)
    assert not pauses
    queue.let_earlier_works_be_indexed(later)
    assert len(pauses) == 1
