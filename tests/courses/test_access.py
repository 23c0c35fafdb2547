"""Every page of accounts, courses and works, asked for by those who have no right to it."""

import pytest
from django.urls import reverse

from plagcheck.audit import urls as audit_urls
from plagcheck.audit.models import AuditEntry
from plagcheck.courses import urls as course_urls
from plagcheck.submissions import urls as work_urls
from plagcheck.users import urls as user_urls
from plagcheck.users.tokens import create_token
from tests.cast import change, client_for, hand_in

NEED_NO_ACCOUNT = {"sign_in", "sign_out", "setup", "enter_demo", "forgotten_password", "choose_password", "join"}
ANYONE = {"users:account", "users:change_password", "courses:home"}
MEMBER = {"courses:course", "courses:assignment"}
AUTHOR = {"submissions:detail", "submissions:progress", "submissions:download", "users:revoke_token"}
ANY_INSTRUCTOR = {"courses:create", "submissions:check"}
MARKUP = '<img src=x onerror="alert(1)">'


def addresses(cast, work):
    create_token(cast.student, "script")
    ids = {"courses": cast.course.pk, "assignments": cast.assignment.pk, "works": work.pk, "admin": cast.student.pk}
    ids["account"] = cast.student.tokens.get().pk
    for module in (user_urls, audit_urls, course_urls, work_urls):
        for pattern in module.urlpatterns:
            if pattern.name not in NEED_NO_ACCOUNT:
                known = {"pk": ids.get(str(pattern.pattern).partition("/")[0]), "member": cast.classmate.pk}
                name = f"{module.app_name}:{pattern.name}"
                yield name, reverse(name, kwargs={key: known[key] for key in pattern.pattern.converters})


@pytest.mark.parametrize(
    ("who", "allowed"),
    [
        (None, set()),
        ("outsider", ANYONE),
        ("classmate", ANYONE | MEMBER),
        ("student", ANYONE | MEMBER | AUTHOR),
        ("other_instructor", ANYONE | ANY_INSTRUCTOR),
    ],
)
def test_all_else_is_not_found_and_changes_nothing(cast, who, allowed):
    forbidden = [url for name, url in addresses(cast, hand_in(cast.student, cast.assignment)) if name not in allowed]
    client, logged = client_for(who and getattr(cast, who)), AuditEntry.objects.count()
    for url in forbidden:
        answers = client.get(url), client.post(url)
        if who is None:
            assert all(answer.url.startswith("/sign-in/") for answer in answers), url
        else:
            assert answers[0].status_code in (404, 405), url
            assert answers[1].status_code == 404, url
    assert len(forbidden) > 25
    assert AuditEntry.objects.count() == logged


@pytest.mark.parametrize("who", ["admin", "student"])
def test_users_text_stays_text_under_a_strict_policy(cast, who):
    change(cast.course, title=MARKUP, term=MARKUP)
    change(cast.assignment, title=MARKUP, instructions=MARKUP, max_authors=2)
    for user in (cast.student, cast.classmate, cast.instructor):
        change(user, name=MARKUP)
    client = client_for(getattr(cast, who))
    answers = [client.get(url) for _name, url in addresses(cast, hand_in(cast.student, cast.assignment, name=MARKUP))]
    pages = [answer for answer in answers if answer.status_code == 200 and not answer.streaming]
    assert any("&lt;img" in page.text for page in pages)
    for page in pages:
        assert "<img src=x" not in page.text
        assert "unsafe" not in page["Content-Security-Policy"]
        assert "no-store" in page["Cache-Control"]
