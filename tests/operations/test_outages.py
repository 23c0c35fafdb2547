"""A full disk, a lost index and an unreachable model hub, each under a running site."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import urllib3
from platformdirs import user_cache_path

from benchmarks.sample_files import invented_text
from detectors import cache, pipeline
from tests.cast import TEXT
from tests.operations.school import School
from tests.site import ROOT, wait_for

pytestmark = pytest.mark.worker

ON_A_SMALL_DISK = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs -o size=24m disk "$0" && "$@"']


def problems(site):
    return urllib3.request("GET", f"{site.url}/healthz").json()["problems"]


def test_a_full_disk_turns_uploads_away_and_loses_none_that_were_accepted(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.run([*ON_A_SMALL_DISK, disk, "true"], check=False).returncode:
        pytest.skip("This system does not let a process mount a disk of its own.")
    scenario = [sys.executable, "-m", "tests.operations.full_disk", disk, tmp_path]
    subprocess.run([*ON_A_SMALL_DISK, disk, *scenario], cwd=ROOT, check=True)


@pytest.mark.models
def test_a_lost_outdated_or_damaged_index_never_makes_a_copy_look_original(tmp_path):
    def damage(index):
        for path in index.glob("*.idx"):
            path.write_bytes(b"damaged")

    harms = [shutil.rmtree, lambda index: (index / "VERSION").write_text("0"), damage]
    with School(tmp_path) as site:
        site.start()
        job = site.admin.start_import([TEXT, *(invented_text(100, seed) for seed in range(20))])
        wait_for(lambda: not site.admin.is_importing(job), what="the import")
        collections = [each["id"] for each in site.admin.call("GET", "collections/")["results"]]
        site.admin.call(
            "PATCH", f"assignments/{site.assignment}/", json={"collections": collections, "keep_works": False}
        )
        for harm in harms:
            harm(site.home / "index")
            reuse = site.until_checked(site.hand_in(TEXT), 300)["report"]["reuse"]
            assert reuse["shares"]["matched"] > 0.95
        assert "index" in site.log


@pytest.mark.models
def test_works_wait_for_an_unreachable_hub_and_go_on_when_the_models_arrive(tmp_path):
    pipeline.prepare_models()
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        offline = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed_port.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "no_proxy": "127.0.0.1",
            "PLAGCHECK_MODELS": "",
            "PLAGCHECK_CACHE": str(tmp_path / "cache"),
        }
        with School(tmp_path / "home", detectors=["coherence"], **offline) as site:
            site.start()
            work = site.hand_in(" ".join([TEXT] * 6))
            error = wait_for(lambda: site.students[0].work(work)["error"], 300, "the explanation")
            assert "need not upload again" in error["message"]
            assert "checks_blocked" in problems(site)
            assert "could not be downloaded" in site.log
            prepared = Path(os.environ.get("PLAGCHECK_CACHE") or user_cache_path("plagcheck"))
            for path in prepared.glob(f"v{cache.VERSION}/*"):
                link = tmp_path / "cache" / path.relative_to(prepared)
                if not link.exists() and path.suffix != ".lock":
                    link.symlink_to(path)
            assert site.until_checked(work, 300)["report"]["coherence"]["status"] == "done"
            assert "checks_blocked" not in problems(site)
