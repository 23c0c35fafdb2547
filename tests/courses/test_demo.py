import pytest
from django.core.management import CommandError

from plagcheck.courses import demo
from plagcheck.courses.models import Assignment
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User
from tests.cast import change, hand_in, make_user, run_queue


def matches(work):
    report = Submission.objects.get(pk=work.pk).report.content
    return [
        (one["source"]["name"], report["text"][one["start"] : one["end"]], one) for one in report["reuse"]["matches"]
    ]


def counted(work):
    return [(name, text) for name, text, match in matches(work) if match["counted_as"] == "matched"]


def test_the_demo_has_no_passwords_and_is_added_once(db, home):
    assert demo.install() == demo.install()
    assert Submission.objects.count() == 4
    assert not any(user.has_usable_password() or user.is_admin for user in User.objects.all())


def test_the_demo_takes_over_no_real_account(db, home):
    make_user("demo-instructor", "admin")
    with pytest.raises(CommandError, match="in use"):
        demo.install()


@pytest.mark.models
def test_a_class_with_real_models_finds_copying_and_accuses_nobody_else(db, home):
    demo.install()
    assignment = change(Assignment.objects.get(), detectors=["reuse"])
    translator, first, second, honest = Submission.objects.order_by("pk")
    author = honest.authors.get()
    # A second attempt that repeats its own draft, and opens with the task in slightly other words.
    task = demo.TASK.replace("compare two ways", "compare several ways").replace("your own", "my")
    redraft = hand_in(author, assignment, f"{task}\n\n{honest.file.read().decode()}")
    run_queue()

    assert {name for name, _text in counted(translator)} == {"urban-heat-islands.txt", "светлые-крыши.txt"}
    assert {name for name, _text in counted(first)} == {"street-trees.txt"}
    assert any(name == f"work-{first.pk}" and "two hundred maples" in text for name, text in counted(second))
    assert counted(honest) == counted(redraft) == []
    assert {name for name, _text, _match in matches(redraft)} <= {"urban-heat-islands.txt"}
