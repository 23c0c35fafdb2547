"""SIGKILL at each stage. Every accepted upload must end with one report, and every source be stored once."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3

from benchmarks.sample_files import invented_text
from tests.operations.school import NOTE, School
from tests.site import ROOT, wait_for

pytestmark = pytest.mark.worker

STAGES = ["claimed", "read", "indexed-unmarked", "checked", "report-uncommitted"]
IMPORT_STAGES = ["batch-uncommitted", "indexed-unmarked", "batch-done"]


def assert_index_is_whole(site, sources):
    assert site.rows("SELECT state, count(*) FROM sources_source GROUP BY state") == [(1, sources)]
    held = "from plagcheck.sources.index import opened; print(len(opened().source_ids()))"
    assert int(site.python(held)) == sources


def test_the_worker_or_the_whole_site_dies_at_each_stage_of_a_check(tmp_path):
    with School(tmp_path) as site:
        site.start()
        works = []
        for stage in STAGES:
            # First the checking process alone; then, on the second try, everything at once.
            with site.pausing_at(stage) as arrived:
                works.append(site.hand_in(NOTE.format(stage)))
                worker = arrived()
                (site.home / f"pause-{stage}").touch()
                os.kill(worker, signal.SIGKILL)
                (site.home / f"paused-{stage}").unlink()
                assert arrived() != worker
                site.kill()
            site.start()
            assert site.until_checked(works[-1])["report"]["text"] == NOTE.format(stage)
        site.assert_one_report_each(works)
        assert_index_is_whole(site, len(works))


def test_the_server_dies_in_an_upload(tmp_path):
    with School(tmp_path) as site, ThreadPoolExecutor(1) as pool:
        site.start("--no-worker")
        accepted = [site.hand_in(NOTE.format(0))]
        for stage in ("file-stored", "row-uncommitted"):
            with site.pausing_at(stage) as arrived:
                upload = pool.submit(site.hand_in, NOTE.format(stage))
                os.kill(arrived(), signal.SIGKILL)
                with pytest.raises(urllib3.exceptions.ProtocolError):
                    upload.result()
            accepted.append(site.hand_in(NOTE.format(stage)))
        site.kill()
        site.start()
        site.until_checked(accepted[-1])
        site.assert_one_report_each(accepted)
        named = site.rows("SELECT file FROM submissions_submission UNION SELECT name FROM submissions_loosefile")
        stored = site.home / "files"
        assert {(str(path.relative_to(stored)),) for path in stored.rglob("*") if path.is_file()} == set(named)


def test_the_site_dies_at_each_stage_of_an_import(tmp_path):
    texts = [invented_text(100, seed) for seed in range(120)]
    with School(tmp_path, SHORT_BATCH="12000") as site:
        site.start("--no-worker")
        job = site.admin.start_import(texts)
        site.kill()
        for stage in IMPORT_STAGES:
            with site.pausing_at(stage) as arrived:
                site.start()
                arrived()
                site.kill()
        site.start()
        wait_for(lambda: not site.admin.is_importing(job), what="the import")
        ended = site.admin.call("GET", f"imports/{job}/")
        assert (ended["status"], ended["added"]) == ("done", len(texts))
        assert_index_is_whole(site, len(texts))


def test_add_sources_is_killed_at_each_stage_and_run_again(tmp_path):
    dump = tmp_path / "dump.jsonl"
    dump.write_text("".join(json.dumps({"text": invented_text(100, seed)}) + "\n" for seed in range(50)))
    with School(tmp_path / "home") as site:
        command = [sys.executable, ROOT / "manage.py", "add_sources", "library", dump]
        for stage in IMPORT_STAGES:
            with site.pausing_at(stage) as arrived, subprocess.Popen(command, env=site.environment) as process:
                try:
                    assert arrived() == process.pid
                finally:
                    process.kill()
        assert "holds 50 sources" in site.manage("add_sources", "library", dump)
        assert_index_is_whole(site, 50)
