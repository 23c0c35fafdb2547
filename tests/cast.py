"""The standing cast of the web tests, and shortcuts for putting works in front of it."""

from dataclasses import dataclass

from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from plagcheck.courses.models import Assignment, Course
from plagcheck.submissions import services
from plagcheck.submissions.models import Status, Submission
from plagcheck.users.models import User

PASSWORD = "quiet harbour lantern"
TEXT = (
    "Rivers carry silt from the mountains to the plains, where it settles in layers that farmers have tilled for "
    "thousands of years. When a dam holds the silt back, the fields below it slowly lose their richness."
)


@dataclass
class Cast:
    admin: User
    instructor: User
    student: User
    classmate: User
    other_instructor: User
    outsider: User
    course: Course
    assignment: Assignment
    other_course: Course
    other_assignment: Assignment


def make_user(username, role="student", **fields):
    fields = {"name": username.replace("_", " ").title(), "email": f"{username}@example.org"} | fields
    user = User(username=username, role=role, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def make_course(title, instructor, *students):
    course = Course.objects.create(title=title)
    course.instructors.add(instructor)
    course.students.add(*students)
    return course


def make_cast():
    """`student` and `classmate` attend the course of `instructor`; `outsider` that of `other_instructor`."""
    instructor = make_user("instructor", "instructor", name="Course Instructor")
    other_instructor = make_user("other_instructor", "instructor")
    student, classmate = make_user("student", name="First Student"), make_user("classmate", name="Second Student")
    outsider = make_user("outsider", name="Outside Student")
    course = make_course("Rivers and people", instructor, student, classmate)
    other_course = make_course("Town planning", other_instructor, outsider)
    return Cast(
        admin=make_user("admin", "admin", name="Site Admin"),
        instructor=instructor,
        student=student,
        classmate=classmate,
        other_instructor=other_instructor,
        outsider=outsider,
        course=course,
        assignment=Assignment.objects.create(course=course, title="First essay"),
        other_course=other_course,
        other_assignment=Assignment.objects.create(course=other_course, title="Term paper"),
    )


def change(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)
    row.refresh_from_db()
    return row


def client_for(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def hand_in(user, assignment, text=TEXT, name="essay.txt", **options):
    """A queued work, through the real service."""
    content = text.encode() if isinstance(text, str) else text
    return services.submit(user, ContentFile(content, name=name), assignment=assignment, **options)[0]


def mark_done(work: Submission):
    return change(work, status=Status.DONE, finished_at=timezone.now())


def run_queue():
    """Runs the queued django-q2 tasks in this process, and those that they queue."""
    while row := OrmQ.objects.order_by("pk").first():
        task = row.task
        row.delete()
        function = task["func"]
        (import_string(function) if isinstance(function, str) else function)(*task["args"], **task["kwargs"])
