"""`serve` with real processes."""

import pytest

from tests.site import Site, is_alive, wait_for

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
