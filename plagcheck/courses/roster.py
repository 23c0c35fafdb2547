"""Enrolling a class from a CSV file."""

import csv
import re
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from detectors.errors import Refused
from plagcheck import policy
from plagcheck.audit.services import record
from plagcheck.courses.models import Course
from plagcheck.courses.services import ensure_active, ensure_teaches
from plagcheck.errors import Rejected
from plagcheck.reports.spreadsheets import csv_bytes
from plagcheck.tables import UnclosedQuote, read_table, tidy
from plagcheck.users import links, mail
from plagcheck.users.models import Role, User
from plagcheck.users.services import create_account

MAX_BYTES = 2 * 2**20
MAX_ROWS = 5000
# Headings without case, spaces or punctuation, as Moodle, Canvas and people write them.
HEADINGS = {
    "email": "email emailaddress mail studentemail почта элпочта электроннаяпочта адресэлектроннойпочты",
    "username": "username login loginid sisloginid логин имяпользователя",
    "name": "name fullname student studentname фио студент полноеимя фамилияимя фамилияимяотчество",
    "first": "firstname givenname имя",
    "middle": "middlename patronymic отчество",
    "last": "lastname surname familyname фамилия",
}
COLUMN_OF = {heading: column for column, headings in HEADINGS.items() for heading in headings.split()}


@dataclass(frozen=True)
class Row:
    line: int
    username: str
    email: str
    name: str


@dataclass
class RosterResult:
    created: int = 0
    """New accounts, which are among `enrolled`."""
    enrolled: int = 0
    already: int = 0
    problems: list[tuple[int, str]] = field(default_factory=list)
    """The line and the reason, for each row that was left out."""


def parse(content: bytes) -> list[Row]:
    from detectors.documents.readers.plain import decode

    if len(content) > MAX_BYTES:
        raise Rejected("too_large", _("A class list may be up to 2 MB."))
    try:
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise Rejected("unsupported_format", _("This is a spreadsheet's own format. Save it as CSV."))
        rows = _rows(decode(content))
    except UnclosedQuote as error:
        message = _("A quotation mark on line %(line)d is not closed.") % {"line": error.line}
        raise Rejected("corrupt_file", message) from error
    except (Refused, csv.Error) as error:
        raise Rejected("corrupt_file", _("The file cannot be read as CSV. Save it as “CSV UTF-8”.")) from error
    if len(rows) > MAX_ROWS:
        raise Rejected("too_large", _("A class list may have up to %(count)d rows.") % {"count": MAX_ROWS})
    if not rows:
        raise Rejected("no_text", _("The file has a header row but no students."))
    return rows


def _rows(text: str) -> list[Row]:
    if (table := read_table(text, COLUMN_OF, keys=("email", "username"))) is not None:
        return [_row(line, cells) for line, cells in table]
    lines = [(number, tidy(line)) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if lines and all(re.fullmatch(r"[^\s,;@]+@[^\s,;@]+", line) for _number, line in lines):
        return [Row(number, "", line.lower(), "") for number, line in lines]
    raise Rejected("invalid", _("No header row was found. Name a column “email” or “username”, and another “name”."))


def _row(line: int, cells: dict[str, str]) -> Row:
    parts = [cells.get(column, "") for column in ("first", "middle", "last")]
    if "last" in cells and "first" not in cells:  # "Name" beside "Surname" is the first name.
        parts[0] = cells.pop("name", "")
    name = cells.get("name") or " ".join(filter(None, parts))
    return Row(line, User.normalize_username(cells.get("username", "")), cells.get("email", "").lower(), name)


def import_roster(actor: User, course: Course, content: bytes) -> RosterResult:
    """Enrols everyone on the list, and makes the accounts that are missing. It changes no account and drops nobody."""
    ensure_teaches(actor, course)
    ensure_active(course)
    rows, result = parse(content), RosterResult()
    by_email = {email.lower(): pk for pk, email in User.objects.exclude(email="").values_list("pk", "email")}
    enrolled = set(course.students.values_list("pk", flat=True))
    for row in rows:
        try:
            with transaction.atomic():
                student = _existing(row, by_email)
                if student is None:
                    student = _create(actor, row)
                    by_email[row.email] = student.pk
                    result.created += 1
                elif course.instructors.filter(pk=student.pk).exists():
                    raise Rejected("invalid", _("%(name)s teaches this course.") % {"name": student.username})
                course.students.add(student)
        except Rejected as rejection:
            result.problems.append((row.line, rejection.message))
            continue
        result.already += student.pk in enrolled
        result.enrolled += student.pk not in enrolled
        enrolled.add(student.pk)
    record(actor, "course.roster_imported", course, enrolled=result.enrolled, created=result.created)
    return result


def _existing(row: Row, by_email: dict[str, int]) -> User | None:
    if not row.username and not row.email:
        raise Rejected("invalid", _("The row has neither an e-mail address nor a username."))
    named = User.objects.filter(username=row.username or row.email).first()
    addressed = User.objects.filter(pk=by_email.get(row.email, 0)).first() if row.email else None
    # Anyone with a course link may choose any free username, so a name alone does not outweigh another address.
    if named and row.email and named != addressed and (named.email or addressed):
        message = _("The username %(name)s belongs to an account with another e-mail address.")
        raise Rejected("invalid", message % {"name": named.username})
    return addressed or named


def _create(actor: User, row: Row) -> User:
    student = User(username=row.username or row.email, email=row.email, name=row.name)
    try:
        student.clean_fields(exclude=["password"])
    except ValidationError as error:
        culprit = next(name for name in ("email", "username", "name") if name in error.message_dict)
        raise Rejected("invalid", f"“{getattr(student, culprit)[:80]}”: {error.message_dict[culprit][0]}") from error
    create_account(actor, student)
    mail.queue_invitation(student)
    return student


def awaiting_invitation(actor: User, course: Course) -> QuerySet[User]:
    """Unused student accounts that the actor made. A link to any other would let an instructor take it over."""
    unused = course.students.filter(role=Role.STUDENT, is_active=True, last_login=None, password__startswith="!")
    if actor.is_admin:
        return unused
    elsewhere = Course.objects.exclude(pk__in=policy.taught_courses(actor))
    return unused.filter(created_by=actor).exclude(attended_courses__in=elsewhere)


def invitation_links(actor: User, course: Course) -> bytes:
    """CSV, for a site that cannot send mail."""
    ensure_teaches(actor, course)
    students = list(awaiting_invitation(actor, course))
    record(actor, "course.invitations_issued", course, users=[student.pk for student in students])
    rows = [(student.name, student.username, student.email, links.password_link(student)) for student in students]
    return csv_bytes([("name", "username", "email", "link"), *rows])
