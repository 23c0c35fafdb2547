import pytest

from benchmarks.load import rush
from benchmarks.sample_files import invented_text
from tests.operations.school import NOTE, School
from tests.site import wait_for

pytestmark = pytest.mark.worker


def test_200_uploads_at_once_are_each_checked_once(tmp_path):
    checks = tmp_path / "checks.log"
    processes = {"PLAGCHECK_WORKERS": "2", "PLAGCHECK_WEB_PROCESSES": "2", "PLAGCHECK_LEASE": "45"}
    with School(tmp_path, students=200, CHECK_LOG=str(checks), **processes) as site:
        site.start()
        works = [work for work, _ in rush(site.students, site.assignment, [NOTE.format(n) for n in range(200)], 0)]
        wait_for(lambda: site.count("reports_report") >= 200, 600, "200 reports")
        site.assert_one_report_each(works)
        assert site.rows("SELECT DISTINCT tries FROM submissions_submission") == [(1,)]
        assert len(checks.read_text().split()) == 200
        assert "locked" not in site.log
        assert "Traceback" not in site.log


def test_a_large_import_lets_checks_go_first(tmp_path):
    with School(tmp_path, SHORT_BATCH="2000", PLAGCHECK_LEASE="45") as site:
        site.start()
        job = site.admin.start_import([invented_text(100, seed) for seed in range(10_000)])
        wait_for(lambda: site.count("sources_source"), what="the import to begin")
        for number in range(2):
            assert site.until_checked(site.hand_in(NOTE.format(number)))["status"] == "done"
        assert site.admin.is_importing(job)
        stored = site.count("sources_source")
        wait_for(lambda: site.count("sources_source") > stored, what="the import to go on")
