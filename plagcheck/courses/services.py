"""What can be done with courses. Each function checks its actor's rights, and raises `Rejected` with a reason."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from plagcheck import policy
from plagcheck.audit.services import record
from plagcheck.courses.models import Assignment, Course, new_join_code
from plagcheck.errors import Rejected
from plagcheck.sources.services import forget_work
from plagcheck.submissions.models import Status, Submission
from plagcheck.submissions.services import purge
from plagcheck.users.models import Role, User

if TYPE_CHECKING:
    from plagcheck.sources.models import Collection


def ensure_teaches(actor: User, course: Course) -> None:
    if not policy.teaches(actor, course):
        raise Rejected("forbidden", _("Only the course's instructors can do this."))


def ensure_active(course: Course) -> None:
    if course.archived:
        raise Rejected("course_archived", _("This course is archived. Restore it first."))


@transaction.atomic
def save_course(actor: User, course: Course) -> Course:
    """Saves a new or changed course. Whoever makes a course teaches it."""
    is_new = course.pk is None
    if not actor.can_teach:
        raise Rejected("forbidden", _("Only instructors can make courses."))
    if not is_new:
        ensure_teaches(actor, course)
    course.save()
    if is_new:
        course.instructors.add(actor)
    record(actor, "course.created" if is_new else "course.changed", course)
    return course


@transaction.atomic
def set_archived(actor: User, course: Course, archived: bool) -> None:
    ensure_teaches(actor, course)
    course.archived = archived
    course.save(update_fields=["archived"])
    record(actor, "course.archived" if archived else "course.restored", course)


@transaction.atomic
def renew_join_code(actor: User, course: Course) -> None:
    ensure_teaches(actor, course)
    course.join_code = new_join_code()
    course.save(update_fields=["join_code"])
    record(actor, "course.link_renewed", course)


def delete_course(actor: User, course: Course) -> None:
    ensure_teaches(actor, course)
    for assignment in course.assignments.all():
        delete_assignment(actor, assignment)
    with transaction.atomic():
        record(actor, "course.deleted", course, title=course.title)
        course.delete()


@transaction.atomic
def join(user: User, course: Course) -> None:
    """Enrols someone who holds the course's link."""
    if course.archived or not course.join_open:
        raise Rejected("course_closed", _("This course no longer takes new students by link. Ask its instructor."))
    if not course.instructors.filter(pk=user.pk).exists():
        course.students.add(user)
        record(user, "course.joined", course)


@transaction.atomic
def add_student(actor: User, course: Course, student: User) -> None:
    ensure_teaches(actor, course)
    ensure_active(course)
    if course.instructors.filter(pk=student.pk).exists():
        raise Rejected("invalid", _("%(name)s teaches this course.") % {"name": student.username})
    course.students.add(student)
    record(actor, "course.student_added", course, user=student.pk)


@transaction.atomic
def add_instructor(actor: User, course: Course, instructor: User) -> None:
    ensure_teaches(actor, course)
    if not instructor.can_teach or not instructor.is_active:
        raise Rejected("not_an_instructor", _("No instructor has this name. An administrator appoints instructors."))
    course.students.remove(instructor)
    course.instructors.add(instructor)
    record(actor, "course.instructor_added", course, user=instructor.pk)


@transaction.atomic
def remove_member(actor: User, course: Course, member: User) -> None:
    """A student's works stay in the course."""
    ensure_teaches(actor, course)
    others = course.instructors.exclude(pk=member.pk).exclude(role=Role.STUDENT)
    if course.instructors.filter(pk=member.pk).exists() and not others.exists():
        raise Rejected("last_instructor", _("A course needs an instructor. Add another one first."))
    course.instructors.remove(member)
    course.students.remove(member)
    record(actor, "course.member_removed", course, user=member.pk)


@transaction.atomic
def save_assignment(
    actor: User, assignment: Assignment, collections: Sequence["Collection"] | None = None
) -> Assignment:
    """Saves a new or changed assignment. The caller has made sure that the actor may use the collections."""
    ensure_teaches(actor, assignment.course)
    ensure_active(assignment.course)
    before = Assignment.objects.filter(pk=assignment.pk).values().first()
    assignment.save()
    if collections is not None:
        assignment.collections.set(collections)
    if before is None:
        record(actor, "assignment.created", assignment)
        return assignment
    changed = [name for name, value in before.items() if getattr(assignment, name) != value]
    record(actor, "assignment.changed", assignment, fields=changed)
    if "deadline" in changed:
        _mark_late_works(assignment)
    if "keep_works" in changed and not assignment.keep_works:
        for work in assignment.submissions.filter(source__isnull=False):
            forget_work(work)
    return assignment


def _mark_late_works(assignment: Assignment) -> None:
    """What staff uploaded is left alone: its time is not the student's."""
    own = Submission.objects.filter(pk=OuterRef("pk"), authors=F("uploaded_by"))
    assignment.submissions.filter(Exists(own)).update(late=False)
    if assignment.deadline:
        assignment.submissions.filter(Exists(own), created_at__gt=assignment.deadline).update(late=True)


@transaction.atomic
def set_released(actor: User, assignment: Assignment, released: bool) -> None:
    """Shows students all parts of their reports, or again only those that the assignment shows at once."""
    ensure_teaches(actor, assignment.course)
    assignment.released_at = timezone.now() if released else None
    assignment.save(update_fields=["released_at"])
    record(actor, "assignment.released" if released else "assignment.withheld", assignment)


def delete_assignment(actor: User, assignment: Assignment) -> None:
    ensure_teaches(actor, assignment.course)
    purge(actor, assignment.submissions.all())
    with transaction.atomic():
        purge(actor, assignment.submissions.all())  # Those that came in meanwhile.
        record(actor, "assignment.deleted", assignment, title=assignment.title)
        assignment.delete()


def upcoming(student: User) -> list[Assignment]:
    """The student's next deadlines, each with `handed_in`."""
    read = student.works.filter(assignment=OuterRef("pk")).exclude(status=Status.FAILED)
    assignments = Assignment.objects.filter(
        course__students=student, course__archived=False, deadline__gte=timezone.now()
    )
    return list(assignments.select_related("course").annotate(handed_in=Exists(read))[:10])
