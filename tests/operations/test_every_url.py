"""Every address of the site and the API, with every method, asked for by those with no right to what it names.

A new address is refused to all of them unless it is listed here as open.
"""

import re
from copy import deepcopy
from dataclasses import dataclass

import pytest
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver

from plagcheck.api.models import AllowedOrigin, Webhook
from plagcheck.reports import review
from plagcheck.sources.models import Import
from plagcheck.users.tokens import create_token
from tests.cast import change, client_for
from tests.reports import samples

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
# Links that are their own key: here they get a false one.
BY_KEY = re.compile(r"<(token|slug:code)>")
PUBLIC = {"language/", "sign-in/", "sign-out/", "password/", "healthz", "api/schema/", "api/docs/"}
SIGNED_IN = PUBLIC | {"", "account/", "account/password/", "api/v1/me/", "api/v1/courses/join/"}
SIGNED_IN |= {f"api/v1/{name}/" for name in ("submissions", "courses", "assignments")}
TEACHING = SIGNED_IN | {"courses/new/", "check/", "collections/", "collections/new/", "webhooks/"}
TEACHING |= {f"api/v1/{name}/" for name in ("collections", "imports", "webhooks", "webhook-origins")}
ENROLLED = SIGNED_IN | {
    f"{prefix}{name}/<int:pk>/" for prefix in ("", "api/v1/") for name in ("courses", "assignments")
}
OPEN_TO = {None: PUBLIC, "outsider": SIGNED_IN, "classmate": ENROLLED, "other_instructor": TEACHING}
WRITE = re.compile(r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "?(\w+)')
BOOKKEEPING = {"django_session", "users_throttledevent", "users_apitoken"}


@dataclass
class World:
    ids: dict
    secrets: list
    course_secrets: list
    payload: dict
    clients: dict
    tokens: dict


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


@pytest.fixture
def world(cast):
    """The student's reviewed work, and the instructor's own library, import and webhook."""
    scene = samples.make_scene(cast)
    work, library = scene.work, scene.paper.collection
    change(cast.assignment, student_view="all")
    exclusion = review.exclude_source(cast.instructor, work, scene.paper.pk, "Private reason")
    comment = review.add_comment(cast.instructor, work, "Private comment")
    review.decide(cast.instructor, work, "discuss", "Private note")
    hook = Webhook.objects.create(owner=cast.instructor, url="https://lms.invalid/private-hook", events=["done"])
    create_token(cast.student, "Private token")
    ids = {
        **dict.fromkeys(["works", "reports", "submissions"], work),
        **dict.fromkeys(["users", "people", "members", "demo"], cast.student),
        **dict.fromkeys(
            ["webhook-addresses", "webhook-origins"], AllowedOrigin.objects.create(origin="https://a.invalid")
        ),
        "courses": cast.course,
        "assignments": cast.assignment,
        "collections": library,
        "sources": scene.paper,
        "imports": Import.objects.create(collection=library, name="private-dump.jsonl"),
        "certificates": review.issue_certificate(cast.instructor, work),
        "comments": comment,
        "exclusions": exclusion,
        "webhooks": hook,
        "tokens": cast.student.tokens.get(),
    }
    secrets = ["Private", "private-", work.title, work.receipt, samples.MACHINE, cast.student.email, hook.secret]
    secrets += [scene.paper.title, library.name, str(cast.course.join_code)]
    # Objects can also be named in the query or the body.
    payload = {"assignment": cast.assignment.pk, "course": cast.course.pk, "collection": library.name, "q": "dam"}
    payload |= {"collections": [library.pk], "title": "Taken over", "text": "Taken over", "authors": ["student"]}
    people = [cast.admin, cast.instructor, cast.student, cast.classmate, cast.outsider, cast.other_instructor]
    clients = {user: client_for(user) for user in [None, *people]}
    tokens = {user: create_token(user, "walk") for user in people}
    return World(ids, secrets, [cast.course.title, cast.assignment.title, cast.student.name], payload, clients, tokens)


def address(route, world):
    def fill(found):
        return f"{found[1]}/{world.ids[found[1]].pk}"

    return "/" + re.sub(r"<[^>]+>", "0-false", re.sub(r"([\w-]+)/<int:\w+>", fill, route))


def ask(user, route, method, world):
    """The answer with its whole text, and the tables that it wrote to. The change is then undone."""
    written = set()

    def watch(execute, sql, *rest):
        result = execute(sql, *rest)
        if (found := WRITE.match(sql)) and (sql.startswith("INSERT") or rest[-1]["cursor"].rowcount):
            written.add(found[1])
        return result

    api = route.startswith("api/v1/")
    client = world.clients[None if api else user]
    session = deepcopy(client.cookies)
    headers = {"Authorization": f"Token {world.tokens[user]}"} if user and api else {}
    options = {"content_type": "application/json"} if api and method != "GET" else {}
    with transaction.atomic(), connection.execute_wrapper(watch):
        answer = getattr(client, method.lower())(address(route, world), world.payload, headers=headers, **options)
        text = b"".join(answer).decode(errors="replace") + str(answer.headers)
        transaction.set_rollback(True)
    client.cookies = session
    return answer, text, written - BOOKKEEPING


@pytest.mark.parametrize("who", OPEN_TO)
def test_nothing_is_shown_or_changed(cast, world, who):
    user = who and getattr(cast, who)
    secrets = world.secrets + (world.course_secrets if who != "classmate" else [])
    faults = []
    for route in routes():
        for method in METHODS:
            answer, text, changed = ask(user, route, method, world)
            status, is_open = answer.status_code, route in OPEN_TO[who]
            signs_in = status == 302 and answer.url.startswith("/sign-in/")
            refused = status in (404, 405) or (user is None and (signs_in or status == 401))
            if status >= 500 or not (refused or is_open or BY_KEY.search(route)):
                faults.append((method, route, status))
            # A form shows again what was typed into it.
            if leaked := [word for word in secrets if word in text and word not in str(world.payload)]:
                faults.append((method, route, "shows", leaked))
            if changed and not (is_open and method == "POST" and may_create(who, route)):
                faults.append((method, route, "changes", changed))
    assert not faults


def may_create(who, route):
    """What they make is their own: an instructor's course, or a classmate's work."""
    return (who, route) in {
        ("other_instructor", "courses/new/"),
        ("other_instructor", "api/v1/courses/"),
        ("classmate", "assignments/<int:pk>/"),
    }


def test_the_addresses_are_real(cast, world):
    """Otherwise the refusals above would prove nothing."""
    everything = set(routes())
    assert len(everything) > 120
    assert "submissions_submission" in ask(cast.admin, "api/v1/submissions/<int:pk>/", "DELETE", world)[2]
    assert set().union(*OPEN_TO.values()) <= everything
    world.payload = {"q": "student"}
    for route in everything:
        if "<int:" in route and not BY_KEY.search(route) and not route.endswith((".zip", ".pdf")):
            owner = cast.student if "/tokens/" in route else cast.instructor if "webhooks/" in route else cast.admin
            assert ask(owner, route, "GET", world)[0].status_code in (200, 302, 405), route
