import io
import os
from contextlib import contextmanager

import pytest
import schemathesis
from django.core import signals
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from plagcheck.api import webhooks
from plagcheck.users.tokens import create_token
from tests.sources.samples import GLACIERS, collection_of

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
SEED = int(os.environ.get("FUZZ_SEED", 1))


def test_the_description_is_valid_and_complete(db, client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    paths = client.get("/api/schema/").json()["paths"]
    assert "/api/v1/submissions/{id}/report.pdf" in paths
    operations = [operation for methods in paths.values() for operation in methods.values()]
    assert all(operation.get("summary") and "default" in operation["responses"] for operation in operations)


@contextmanager
def one_connection():
    """As Django's own test client does, so that requests stay within the test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    try:
        yield
    finally:
        for signal in (signals.request_started, signals.request_finished):
            signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(cast, scene, monkeypatch):
    monkeypatch.setattr("plagcheck.reports.pdf.draw", lambda html: b"%PDF")
    collection = collection_of(cast.admin, {"ice.txt": GLACIERS})
    origin = webhooks.allow(cast.admin, "https://lms.example.org")
    # Random ids would meet nothing but 404.
    real = {
        "submissions": scene.work,
        "courses": cast.course,
        "assignments": cast.assignment,
        "collections": collection,
        "imports": collection.imports.get(),
        "sources": scene.paper,
        "users": cast.student,
        "webhook-origins": origin,
        "webhooks": webhooks.create(cast.admin, origin.origin, ["done"]),
    }
    headers = {"Authorization": f"Token {create_token(cast.admin, 'test')}"}
    checks = [not_a_server_error, content_type_conformance, response_schema_conformance]
    succeeded = set()

    def fuzz(operation):
        @seed(SEED)
        @settings(
            max_examples=EXAMPLES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)))
        def attempt(case):
            if "id" in case.path_parameters:
                case.path_parameters["id"] = real[operation.path.split("/")[3]].pk
            for name, row in (("course", cast.course), ("assignment", cast.assignment)):
                if isinstance(case.body, dict) and isinstance(case.body.get(name), int):
                    case.body[name] = row.pk
            with transaction.atomic():
                if case.call_and_validate(headers=headers, checks=checks).status_code < 300:
                    succeeded.add(operation.label)
                transaction.set_rollback(True)

        attempt()

    with one_connection():
        schema = schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())
        operations = [result.ok() for result in schema.get_all_operations()]
        for operation in operations:
            fuzz(operation)
    assert len(succeeded) > len(operations) / 2


@pytest.mark.browser
@pytest.mark.worker
def test_the_bundled_browser_makes_a_call_under_the_content_security_policy(tmp_path, browser):
    from playwright.sync_api import expect

    from tests.site import Site

    with Site(tmp_path).start("--no-worker") as site:
        page, complaints, requests = browser.new_page(), [], []
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        assert "script-src 'self';" in page.goto(f"{site.url}/api/docs/").headers["content-security-policy"]
        page.get_by_role("button", name="Authorize").click()
        page.locator(".modal-ux input").fill(f"Token {site.token('reader', 'student')}")
        page.locator(".modal-ux button.authorize").click()
        page.locator(".modal-ux button.btn-done").click()
        page.get_by_text("Whose token this is").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"reader"')
        assert complaints == []
        assert all(url.startswith((site.url, "data:")) for url in requests)
