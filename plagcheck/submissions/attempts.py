"""The rules of an assignment: who may hand in, how often, and which attempt stands."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from plagcheck.courses.models import Assignment
from plagcheck.errors import Rejected
from plagcheck.submissions.models import Status, Submission
from plagcheck.users.models import User


def works_by(assignment: Assignment, authors: Sequence[User], author_name: str = "") -> QuerySet[Submission]:
    written = Q(pk__in=Submission.authors.through.objects.filter(user__in=authors).values("submission"))
    return assignment.submissions.filter(written | Q(author_name=author_name) if author_name else written)


def attempts_used(assignment: Assignment, group: Sequence[User]) -> int:
    """Uploads by the group's members count, so that nobody loses an attempt by being named in another's work."""
    works = works_by(assignment, group).exclude(status=Status.FAILED)
    by_classmates = Q(uploaded_by__in=assignment.course.students.exclude(pk__in=[user.pk for user in group]))
    return works.exclude(by_classmates).values("attempt").distinct().count()


def ensure_open(assignment: Assignment, group: Sequence[User]) -> None:
    """Raises `Rejected` if these students may not hand in now."""
    if assignment.course.archived:
        raise Rejected("course_archived", _("This course is archived and takes no more work."))
    if assignment.late_rule == Assignment.LateRule.REFUSE and assignment.is_late():
        raise Rejected("deadline_passed", _("The deadline has passed. Ask your instructor to upload the work for you."))
    if assignment.max_attempts is not None and attempts_used(assignment, group) >= assignment.max_attempts:
        raise Rejected("no_attempts_left", _("All attempts are used. Ask your instructor if you need another."))


def group_of(assignment: Assignment, student: User) -> list[User]:
    """The co-authors whom the student or staff last named. A classmate cannot name themselves into this work."""
    by_classmates = Q(uploaded_by__in=assignment.course.students.exclude(pk=student.pk))
    latest = works_by(assignment, [student]).exclude(by_classmates).first() if assignment.max_authors > 1 else None
    return list(latest.authors.filter(attended_courses=assignment.course).exclude(pk=student.pk)) if latest else []


def possible_coauthors(assignment: Assignment, student: User) -> QuerySet[User]:
    """Classmates with no work apart from this student. Naming any other would replace their work."""
    apart = assignment.submissions.filter(is_current=True).exclude(authors=student)
    return assignment.course.students.exclude(pk=student.pk).exclude(works__in=apart)


def ensure_group(assignment: Assignment, group: Sequence[User]) -> None:
    if len(group) > assignment.max_authors:
        message = _("Too many authors: this assignment allows %(count)d.") % {"count": assignment.max_authors}
        raise Rejected("too_many_authors", message)
    if assignment.course.students.filter(pk__in=[user.pk for user in group]).count() < len(group):
        raise Rejected("not_enrolled", _("Every author must be a student of this course."))


def refresh_current(assignment: Assignment, authors: Sequence[User], author_name: str = "") -> None:
    """Marks each author's latest attempt as current. One that failed does not displace one that was read."""
    works = list(works_by(assignment, authors, author_name).prefetch_related("authors"))
    everyone = list({author for work in works for author in work.authors.all()})
    history = works_by(assignment, everyone, author_name).values_list("pk", "authors", "attempt", "status")
    standing: dict[int | None, list[tuple[tuple[bool, int], int]]] = {}
    for pk, author, attempt, status in history:
        standing.setdefault(author, []).append(((status != Status.FAILED, attempt), pk))
    current = set()
    for ranked in standing.values():
        latest = max(ranked)[0][1]
        current |= {pk for (_read, attempt), pk in ranked if attempt == latest}
    for work in works:
        if work.is_current != (work.pk in current):
            Submission.objects.filter(pk=work.pk).update(is_current=work.pk in current)
