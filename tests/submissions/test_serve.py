"""`serve` with real processes."""

import socket
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest

from tests.site import ROOT, Site, is_alive, wait_for

pytestmark = pytest.mark.worker

HAND_IN = """
from tests.cast import change, hand_in, make_cast
cast = make_cast()
change(cast.assignment, detectors=["reuse"], keep_works=False)
for text in {texts!r}:
    hand_in(cast.student, cast.assignment, text)
"""


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, PLAGCHECK_SETTINGS="tests.submissions.faulty_settings", PLAGCHECK_LEASE="6") as site:
        yield site


def works(site):
    return site.rows("SELECT status, tries FROM submissions_submission ORDER BY id")


def until(site, *expected):
    wait_for(lambda: works(site) == list(expected), what=expected)


def test_a_check_survives_ctrl_c_and_a_power_cut(site):
    site.python(HAND_IN.format(texts=["hang"]))
    site.start()
    until(site, ("running", 1))
    lease = site.rows("SELECT lease_until FROM submissions_submission")
    wait_for(lambda: site.rows("SELECT lease_until FROM submissions_submission") > lease, what="the heartbeat")
    family = site.processes()
    assert site.stop() == 0
    wait_for(lambda: not any(map(is_alive, family)), 10, "every process to end")
    assert works(site) == [("queued", 0)]

    site.start()
    until(site, ("running", 1))
    site.kill()
    (site.home / "go").touch()
    site.start()
    until(site, ("done", 2))
    assert "Traceback" not in site.log


def test_a_file_that_kills_the_worker_holds_up_nothing_and_no_process_outlives_serve(site):
    site.python(HAND_IN.format(texts=["crash", "An ordinary text."]))
    site.start()
    until(site, ("failed", 3), ("done", 1))
    assert site.rows("SELECT id FROM submissions_submission ORDER BY finished_at") == [(2,), (1,)]
    wait_for(lambda: site.rows("SELECT name FROM submissions_workerheartbeat"), what="a live worker")
    family = site.processes()
    site.process.kill()
    wait_for(lambda: not any(map(is_alive, family)), 30, "every process to end")


def test_a_separate_worker_serves_a_site_behind_a_tls_proxy(site):
    site.python(HAND_IN.format(texts=["An ordinary text."]))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    site.environment["PLAGCHECK_URL"] = "https://plagcheck.example.edu"
    commands = (["serve", "--no-worker", "--port", port], ["worker"])
    processes = [subprocess.Popen([sys.executable, ROOT / "manage.py", *one], env=site.environment) for one in commands]

    def sign_in_page(**headers):
        with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", int(port), timeout=60)) as connection:
            connection.request("GET", "/sign-in/", headers={"Host": "plagcheck.example.edu"} | headers)
            return dict(connection.getresponse().getheaders())

    try:
        assert wait_for(sign_in_page)["Location"] == "https://plagcheck.example.edu/sign-in/"
        headers = sign_in_page(**{"X-Forwarded-Proto": "https"})
        assert "Secure" in headers["Set-Cookie"]
        assert "max-age" in headers["Strict-Transport-Security"]
        until(site, ("done", 1))
    finally:
        for process in processes:
            process.terminate()
    assert [process.wait(60) for process in processes] == [0, 0]
