import json
import stat
import subprocess
import sys
import zipfile

import pytest

from benchmarks.sample_files import invented_text
from benchmarks.site import Api
from tests.operations.school import NOTE, School
from tests.site import ROOT, Site, wait_for

pytestmark = pytest.mark.worker


def failure(site, *arguments):
    command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
    done = subprocess.run(command, env=site.environment, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup of a running site with one checked work, one in mid-check, and a library."""
    folder = tmp_path_factory.mktemp("backup")
    with School(folder / "old") as site:
        site.start()
        job = site.admin.start_import([invented_text(100, seed) for seed in range(3)])
        wait_for(lambda: not site.admin.is_importing(job), what="the import")
        checked = site.until_checked(site.hand_in(NOTE.format(1)))
        (site.home / "calibration.json").write_text("{}")
        with site.pausing_at("read") as arrived:
            unfinished = site.hand_in(NOTE.format(2))
            arrived()
            assert "2 uploads" in site.manage("backup", folder)
    (archive,) = folder.glob("plagcheck-*.zip")
    return site, archive, checked, unfinished


def test_a_restored_site_is_the_same_and_finishes_the_checks(saved, tmp_path):
    old, archive, checked, unfinished = saved
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    with Site(tmp_path, migrated=False) as site:
        assert "Indexed 4 sources" in site.manage("restore", archive)
        for name in ("secret_key", "calibration.json"):
            assert (site.home / name).read_text() == (old.home / name).read_text()
        admin = Api(site.start().url, old.tokens[0])
        assert admin.work(checked["id"])["report"]["reuse"] == checked["report"]["reuse"]
        assert admin.send("GET", f"submissions/{checked['id']}/file/").data.decode() == NOTE.format(1)
        wait_for(lambda: admin.work(unfinished)["status"] == "done", what="the interrupted check")
        findings = site.manage("doctor", "--thorough", "--skip=models", "--skip=pdf", "--skip=disk")
        assert {line.split()[0] for line in findings.splitlines()} == {"ok"}


def test_nothing_is_overwritten(saved):
    old, archive, *_ = saved
    assert "never overwrites" in failure(old, "restore", archive)
    assert "exists already" in failure(old, "backup", archive)
    assert old.count("submissions_submission") == 2


def test_a_damaged_newer_or_hostile_backup_is_refused(saved, tmp_path):
    with zipfile.ZipFile(saved[1]) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    changes = {
        "later release": {"manifest.json": json.dumps(manifest | {"migrations": [["users", "9999_future"]]})},
        "postgresql": {"manifest.json": json.dumps(manifest | {"engine": "postgresql"})},
        "outside": {"files/../../escaped": "x"},
    }
    site, path = Site(tmp_path / "home"), tmp_path / "other.zip"
    for words, changed in changes.items():
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (members | changed).items():
                archive.writestr(name, content)
        assert words in failure(site, "restore", path)
    whole = saved[1].read_bytes()
    path.write_bytes(whole[:2000] + bytes(100) + whole[2100:])
    assert "not a whole plagcheck backup" in failure(site, "restore", path)
    assert not site.rows("SELECT * FROM users_user")
    assert not (tmp_path / "escaped").exists()


def test_a_backup_tells_of_uploads_that_the_site_has_lost(saved, tmp_path):
    old = saved[0]
    ((name,),) = old.rows("SELECT file FROM submissions_submission LIMIT 1")
    (old.home / "files" / name).rename(tmp_path / "aside")
    try:
        assert name in failure(old, "backup", tmp_path / "partial.zip")
    finally:
        (tmp_path / "aside").rename(old.home / "files" / name)
    assert zipfile.is_zipfile(tmp_path / "partial.zip")
