"""A small course for `serve --demo`. Its texts were written for the project and describe no real study."""

import io
from datetime import timedelta
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from plagcheck.courses import services
from plagcheck.courses.models import Assignment, Course
from plagcheck.sources.models import Collection
from plagcheck.submissions.services import submit
from plagcheck.users.models import Role, User
from plagcheck.users.services import create_account

TEXTS = Path(__file__).parent
COLLECTION = "Demo sources"
INSTRUCTOR = "demo-instructor"
TASK = (
    "Explain why a city is warmer than the countryside around it, compare two ways of cooling its streets, "
    "and say which of them your own town should try first."
)


def install() -> tuple[User, User]:
    """The instructor and a student. They have no passwords, and a second call adds nothing."""
    works = sorted((TEXTS / "works").iterdir())
    names = [INSTRUCTOR, *(f"demo-student-{number}" for number in range(1, len(works) + 1))]
    if not User.objects.filter(username__in=names).exists():
        call_command("add_sources", COLLECTION, str(TEXTS / "sources"), stdout=io.StringIO(), stderr=io.StringIO())
        _make_course(names, works)
    accounts = User.objects.filter(username__in=names, password__startswith="!").order_by("username")
    if len(accounts) < 2 or accounts[0].username != INSTRUCTOR:
        raise CommandError("The demo's usernames are in use by other accounts. Try it in another PLAGCHECK_HOME.")
    return accounts[0], accounts[1]


@transaction.atomic
def _make_course(names: list[str], works: list[Path]) -> None:
    instructor, *students = (
        create_account(
            None,
            User(
                username=name,
                name=name.replace("-", " ").capitalize(),
                role=Role.INSTRUCTOR if name == INSTRUCTOR else Role.STUDENT,
            ),
        )
        for name in names
    )
    course = services.save_course(instructor, Course(title="Cities and climate", term="Demo", join_open=False))
    course.students.add(*students)
    assignment = Assignment(
        course=course,
        title="Essay: keeping a city cool",
        instructions=TASK,
        deadline=(timezone.now() + timedelta(days=14)).replace(hour=23, minute=59, second=59),
        compare_with=Assignment.CompareWith.COURSE,
    )
    services.save_assignment(
        instructor, assignment, list(Collection.objects.live().filter(name=COLLECTION, owner=None))
    )
    for student, path in zip(students, works, strict=True):
        text = path.read_text(encoding="utf-8")
        submit(
            student, ContentFile(text.encode(), name=path.name), assignment=assignment, title=text.partition("\n")[0]
        )
