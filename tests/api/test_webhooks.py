import hashlib
import hmac
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.urls import reverse
from django.utils import timezone

from plagcheck.api import sending, webhooks
from plagcheck.api.models import AllowedOrigin, Delivery, Webhook
from plagcheck.errors import Rejected
from plagcheck.reports import review
from tests.api.clients import Api, Remote
from tests.cast import client_for, hand_in, run_queue
from tests.site import Site, wait_for


class Receiver(HTTPServer):
    """Answers with each of `statuses` in turn, then with 200."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.statuses, self.received = f"http://127.0.0.1:{self.server_port}", [], []

    @property
    def notices(self):
        return [json.loads(body) for _path, _headers, body in self.received]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()


@pytest.fixture
def receiver():
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def hook(cast, receiver):
    Api(cast.admin).post("webhook-origins/", origin=receiver.url)
    return Api(cast.instructor).post("webhooks/", url=f"{receiver.url}/hook?site=1")


def time_passes():
    Delivery.objects.update(due_at=timezone.now())
    sending.deliver_due()


def test_a_notice_is_signed_and_holds_only_ids(cast, receiver, hook):
    work = hand_in(cast.instructor, cast.assignment, b"\x89PNG", authors=[cast.student], external_id="lms-7")
    run_queue()
    sending.deliver_due()
    time_passes()
    ((path, headers, body),) = receiver.received
    signed = headers["X-Plagcheck-Timestamp"].encode() + b"." + body
    expected = hmac.new(hook["secret"].encode(), signed, hashlib.sha256).hexdigest()
    assert (path, headers["X-Plagcheck-Signature"]) == ("/hook?site=1", f"sha256={expected}")
    assert receiver.notices[0]["event"] == "failed"
    assert receiver.notices[0]["submission"] == {
        "id": work.pk,
        "external_id": "lms-7",
        "assignment": cast.assignment.pk,
        "error_code": "unsupported_format",
        "url": f"http://127.0.0.1:8000/api/v1/submissions/{work.pk}/",
    }
    assert "secret" not in Api(cast.instructor).get(f"webhooks/{hook['id']}/")


def test_a_hook_hears_its_events_of_its_owners_works(cast, scene, receiver, hook):
    webhooks.create(cast.other_instructor, f"{receiver.url}/other", ["done", "updated"])
    webhooks.create(cast.instructor, f"{receiver.url}/done", ["done"])
    review.exclude_source(cast.instructor, scene.work, scene.paper.pk, "Set reading")
    sending.deliver_due()
    assert [path for path, _, _ in receiver.received] == ["/hook?site=1"]
    assert receiver.notices[0]["event"] == "updated"


def test_a_notice_is_retried_under_one_id_and_no_redirect_is_followed(cast, receiver, hook):
    receiver.statuses = [503, 307]
    webhooks.notify(hand_in(cast.student, cast.assignment), "done")
    sending.deliver_due()
    sending.deliver_due()
    assert len(receiver.received) == 1
    time_passes()
    time_passes()
    assert {path for path, _, _ in receiver.received} == {"/hook?site=1"}
    (delivery,) = Api(cast.instructor).get(f"webhooks/{hook['id']}/deliveries/")["results"]
    assert [notice["id"] for notice in receiver.notices] == [delivery["id"]] * 3
    assert (delivery["status"], delivery["attempts"]) == ("delivered", 3)


def test_a_dead_receiver_holds_up_no_other_and_is_given_up(cast, receiver, hook):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        webhooks.allow(cast.admin, url := f"http://127.0.0.1:{closed.getsockname()[1]}")
        dead = webhooks.create(cast.admin, url, ["done"])
        for user in (cast.student, cast.classmate):
            webhooks.notify(hand_in(user, cast.assignment), "done")
        sending.deliver_due()
        assert (len(receiver.received), sorted(dead.deliveries.values_list("attempts", flat=True))) == (2, [0, 1])
        for _round in range(2 * len(sending.PAUSES) + 2):
            time_passes()
    assert set(dead.deliveries.values_list("status", "attempts", "outcome")) == {
        ("failed", 8, "ConnectionRefusedError")
    }


@pytest.mark.parametrize("withdrawn", ["address", "rights"])
def test_permission_is_checked_again_when_sending(cast, receiver, hook, withdrawn):
    webhooks.notify(hand_in(cast.student, cast.assignment), "done")
    if withdrawn == "address":
        Api(cast.admin).delete(f"webhook-origins/{AllowedOrigin.objects.get().pk}/")
    else:
        cast.course.instructors.clear()
    sending.deliver_due()
    assert not receiver.received
    assert not Delivery.objects.filter(status="pending").exists()


@pytest.mark.parametrize(
    "url",
    [
        "http://lms.example.org/",
        "https://lms.example.org:8443/",
        "https://lms.example.org.example.net/",
        "https://lms.example.org@example.net/",
        "https://lms.example.org\\@example.net/",
        "https://lms.example.org/a\r\nHost: b",
        "ftp://lms.example.org/",
    ],
)
def test_an_address_must_have_the_allowed_scheme_host_and_port(cast, url):
    webhooks.allow(cast.admin, "https://LMS.example.org/any/path")
    assert webhooks.is_allowed("https://lms.example.org:443/hook")
    with pytest.raises(Rejected):
        webhooks.create(cast.instructor, url, ["done"])


def test_webhooks_in_the_browser(cast, receiver):
    admin, instructor, page = client_for(cast.admin), client_for(cast.instructor), reverse("api:webhooks")
    form = {"url": receiver.url, "events": ["done"]}
    assert "must allow" in instructor.post(page, form).text
    assert instructor.post(reverse("api:allow_address"), {"origin": receiver.url}).status_code == 404
    admin.post(reverse("api:allow_address"), {"origin": receiver.url})
    made = instructor.post(page, form).text
    hook = Webhook.objects.get()
    assert hook.secret in made
    assert hook.secret not in instructor.get(page).text + admin.get(page).text
    assert client_for(cast.student).get(page).status_code == 404
    assert client_for(cast.other_instructor).post(reverse("api:delete_webhook", args=[hook.pk])).status_code == 404
    instructor.post(reverse("api:delete_webhook", args=[hook.pk]))
    assert not Webhook.objects.exists()


@pytest.mark.worker
def test_a_real_worker_sends_them(tmp_path, receiver):
    with Site(tmp_path, PLAGCHECK_LEASE="4").start() as site:
        api = Remote(site.url, site.token("admin", "admin"))
        api.post("webhook-origins/", origin=receiver.url)
        api.post("webhooks/", url=receiver.url)
        work = api.post("submissions/", text="Too short to measure.")
        (notice,) = wait_for(lambda: receiver.notices)
        assert (notice["event"], notice["submission"]["id"]) == ("done", work["id"])
