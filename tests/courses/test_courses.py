from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from plagcheck import policy
from plagcheck.courses import services
from plagcheck.courses.models import Assignment, Course
from plagcheck.errors import Rejected
from plagcheck.sources.models import Collection
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User
from tests.cast import PASSWORD, change, client_for, hand_in, make_user, mark_done

SIGN_UP = {"name": "Third Student", "username": "third", "password1": PASSWORD, "password2": PASSWORD}
SETTINGS = {
    "title": "Second essay",
    "time_zone": "Asia/Yerevan",
    "late_rule": "mark",
    "max_authors": 1,
    "detectors": ["reuse", "grammar"],
    "student_view": "writing",
    "compare_with": "site",
    "keep_works": "on",
}


def save_settings(cast, user=None, **changes):
    client = client_for(user or cast.instructor)
    response = client.post(f"/assignments/{cast.assignment.pk}/settings/", SETTINGS | changes)
    cast.assignment.refresh_from_db()
    return response


def test_a_newcomer_joins_by_link_and_is_only_a_student(cast):
    response = client_for(None).post(f"/join/{cast.course.join_code}/", SIGN_UP | {"role": "admin"}, follow=True)
    assert "First essay" in response.text
    assert cast.course.students.get(username="third").role == "student"


@pytest.mark.parametrize("state", [{"join_open": False}, {"archived": True}])
def test_a_closed_link_makes_no_account(cast, state):
    change(cast.course, **state)
    client_for(None).post(f"/join/{cast.course.join_code}/", SIGN_UP)
    assert not User.objects.filter(username="third").exists()


def test_opening_the_link_enrols_nobody_and_a_replaced_link_is_dead(cast):
    client, link = client_for(cast.outsider), f"/join/{cast.course.join_code}/"
    assert client.get(link).status_code == 200
    services.renew_join_code(cast.instructor, cast.course)
    assert client.post(link).status_code == 404
    assert cast.outsider not in cast.course.students.all()


def test_an_instructor_who_joins_by_link_reviews_nothing(cast):
    work = hand_in(cast.student, cast.assignment)
    client_for(cast.other_instructor).post(f"/join/{cast.course.join_code}/")
    assert cast.course in policy.courses_for(cast.other_instructor)
    assert work not in policy.submissions_for(cast.other_instructor)


def test_a_co_instructor_reviews_until_removed_or_demoted(cast):
    work, client = hand_in(cast.student, cast.assignment), client_for(cast.instructor)
    for person in ("classmate", "Other_Instructor@example.org"):
        client.post(f"/courses/{cast.course.pk}/people/add/", {"person": person, "role": "instructor"})
    assert set(cast.course.instructors.all()) == {cast.instructor, cast.other_instructor}
    assert policy.can_review(cast.other_instructor, work)
    assert not policy.can_review(change(cast.other_instructor, role="student"), work)
    with pytest.raises(Rejected, match="needs an instructor"):
        services.remove_member(cast.instructor, cast.course, cast.instructor)


def test_the_deadline_is_read_and_shown_in_the_assignments_zone(cast):
    save_settings(cast, deadline="2031-05-20T23:59")
    assert cast.assignment.deadline == datetime(2031, 5, 20, 19, 59, 59, tzinfo=UTC)
    assert (
        'value="2031-05-20T23:59"'
        in client_for(cast.instructor).get(f"/assignments/{cast.assignment.pk}/settings/").text
    )
    page = client_for(cast.student).get(cast.assignment.get_absolute_url()).text
    assert "20 May 2031, 23:59" in page
    assert "Asia/Yerevan" in page
    save_settings(cast, deadline="")
    assert cast.assignment.deadline is None


@pytest.mark.parametrize("deadline", ["2031-03-30T02:30", "2031-10-26T02:30", "0001-01-01T00:00"])
def test_a_deadline_that_names_no_single_moment_is_refused(cast, deadline):
    assert "deadline" in save_settings(cast, deadline=deadline, time_zone="Europe/Berlin").context["form"].errors


def test_extending_the_deadline_clears_late_marks(cast):
    change(cast.assignment, deadline=timezone.now() - timedelta(hours=1))
    work = hand_in(cast.student, cast.assignment)
    assert work.late
    save_settings(cast, deadline="2099-01-01T00:00")
    assert not Submission.objects.get().late


def test_a_template_added_late_can_be_applied_to_every_current_work(cast):
    draft, *current = [
        mark_done(hand_in(user, cast.assignment)) for user in (cast.student, cast.student, cast.classmate)
    ]
    response = save_settings(cast, template_text="Answer all three questions.")
    assert response.url == f"/assignments/{cast.assignment.pk}/recheck/"
    client_for(cast.instructor).post(response.url)
    assert set(Submission.objects.filter(status="queued")) == set(current)
    assert Submission.objects.get(status="done") == draft


def test_collections_of_others_cannot_be_attached_but_a_co_instructors_stay(cast):
    private = Collection.objects.create(name="Private", owner=cast.other_instructor)
    assert "collections" in save_settings(cast, collections=[private.pk]).context["form"].errors
    cast.assignment.collections.add(private)
    save_settings(cast, collections=[private.pk])
    assert list(cast.assignment.collections.all()) == [private]


@pytest.mark.parametrize(
    ("view", "at_once"), [("writing", {"grammar", "coherence"}), ("nothing", set()), ("all", None)]
)
def test_what_students_see_before_and_after_release(cast, view, at_once):
    everything = {"reuse", "generated", "grammar", "coherence"}
    work = hand_in(cast.student, change(cast.assignment, student_view=view))
    assert policy.visible_detectors(cast.student, work) == (everything if at_once is None else at_once)
    client_for(cast.instructor).post(f"/assignments/{cast.assignment.pk}/release/", {"released": "1"})
    work = Submission.objects.get()
    assert policy.visible_detectors(cast.student, work) == everything
    assert policy.visible_detectors(cast.classmate, work) == set()


def test_deleting_a_course_takes_its_works_and_only_those(cast):
    hand_in(cast.student, cast.assignment)
    kept, client = hand_in(cast.outsider, cast.other_assignment), client_for(cast.instructor)
    client.get(f"/courses/{cast.course.pk}/delete/")
    assert Submission.objects.count() == 2
    client.post(f"/courses/{cast.course.pk}/delete/")
    assert (list(Course.objects.all()), list(Submission.objects.all())) == ([cast.other_course], [kept])


@pytest.mark.parametrize("who", ["instructor", "student"])
def test_queries_do_not_grow_with_the_course(cast, who):
    client = client_for(getattr(cast, who))
    pages = [
        "/",
        f"/courses/{cast.course.pk}/",
        f"/courses/{cast.course.pk}/people/",
        f"/assignments/{cast.assignment.pk}/",
    ]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for page in pages:
                client.get(page)
        return len(captured)

    before = queries()
    for number in range(5):
        cast.course.students.add(make_user(f"more{number}"))
        hand_in(cast.student, Assignment.objects.create(course=cast.course, title="More", deadline=timezone.now()))
    assert queries() == before
