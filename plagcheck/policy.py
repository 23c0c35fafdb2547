"""Who may see what: the one rule behind pages, PDFs, downloads and the API.

Look objects up in these querysets, so that what a user may not see answers 404.
"""

from pathlib import PurePath

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from plagcheck.courses.models import Assignment, Course, Detector
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User

WRITING_DETECTORS = frozenset({Detector.GRAMMAR.value, Detector.COHERENCE.value})
# Any other ending may be part of a name, as in "essay.Petrova".
KNOWN_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".html", ".htm", ".md", ".txt")


def taught_courses(user: User) -> QuerySet[Course]:
    """Courses that `user` may manage and whose works they may review. For an administrator, all."""
    if user.is_admin:
        return Course.objects.all()
    return Course.objects.filter(instructors=user) if user.can_teach else Course.objects.none()


def courses_for(user: User) -> QuerySet[Course]:
    return Course.objects.filter(Q(pk__in=taught_courses(user)) | Q(pk__in=user.attended_courses.all()))


def taught_assignments(user: User) -> QuerySet[Assignment]:
    return Assignment.objects.filter(course__in=taught_courses(user)).select_related("course")


def assignments_for(user: User) -> QuerySet[Assignment]:
    return Assignment.objects.filter(course__in=courses_for(user)).select_related("course")


def _reviewed_by(user: User) -> Q:
    if user.is_admin:
        return Q(pk__isnull=False)
    if not user.can_teach:
        return Q(pk__in=[])
    return Q(assignment__in=taught_assignments(user)) | Q(assignment=None, uploaded_by=user)


def reviewable_submissions(user: User) -> QuerySet[Submission]:
    return Submission.objects.filter(_reviewed_by(user)).select_related("assignment__course")


def submissions_for(user: User) -> QuerySet[Submission]:
    """Works that `user` wrote or may review."""
    written = Q(pk__in=Submission.authors.through.objects.filter(user=user).values("submission"))
    return Submission.objects.filter(_reviewed_by(user) | written).select_related("assignment__course")


def teaches(user: User, course: Course) -> bool:
    return user.is_admin or taught_courses(user).filter(pk=course.pk).exists()


def can_review(user: User, submission: Submission) -> bool:
    return user.is_admin or reviewable_submissions(user).filter(pk=submission.pk).exists()


def is_author(user: User, submission: Submission) -> bool:
    """Makes no query where `authors` is prefetched."""
    return any(author.pk == user.pk for author in submission.authors.all())


def detectors_shown_to_authors(assignment: Assignment | None) -> frozenset[str]:
    if assignment is None or assignment.released_at or assignment.student_view == Assignment.StudentView.ALL:
        return frozenset(Detector.values)
    return WRITING_DETECTORS if assignment.student_view == Assignment.StudentView.WRITING else frozenset()


def visible_detectors(user: User, submission: Submission) -> frozenset[str]:
    """The parts of the report that `user` may read."""
    if can_review(user, submission):
        return frozenset(Detector.values)
    return detectors_shown_to_authors(submission.assignment) if is_author(user, submission) else frozenset()


def is_blind(user: User, submission: Submission) -> bool:
    """Whether names, and the title and file name that often hold them, are hidden from `user`."""
    return bool(submission.assignment and submission.assignment.blind_marking) and not is_author(user, submission)


def author_label(user: User, submission: Submission) -> str:
    if is_blind(user, submission):
        return _("Author %(code)s") % {"code": blind_code(submission)}
    return ", ".join(author.display_name for author in submission.authors.all()) or submission.author_name


def title_label(user: User, submission: Submission) -> str:
    return _("Work %(code)s") % {"code": blind_code(submission)} if is_blind(user, submission) else submission.title


def file_label(user: User, submission: Submission) -> str:
    if not is_blind(user, submission):
        return submission.file_name
    suffix = PurePath(submission.file_name).suffix.lower()
    return f"work-{blind_code(submission)}{suffix if suffix in KNOWN_SUFFIXES else ''}"


def blind_code(submission: Submission) -> str:
    return submission.receipt[:9]
