"""Run by test_outages.py in a mount namespace of its own, where its first argument is a small empty disk."""

import sys
from contextlib import suppress
from pathlib import Path

import urllib3

from tests.operations.school import NOTE, School
from tests.site import wait_for


def fill(ballast):
    with suppress(OSError), ballast.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def main(disk, elsewhere):
    (disk / "tmp").mkdir()
    ballast = disk / "ballast"
    with School(disk / "home", TMPDIR=str(disk / "tmp")) as site:
        site.log_path = elsewhere / "serve.log"
        site.start()
        works = [site.hand_in(NOTE.format("before"))]
        site.until_checked(works[0])
        for stage in ("claimed", "read", "checked"):
            with site.pausing_at(stage) as arrived:
                works.append(site.hand_in(NOTE.format(stage)))
                arrived()
                seen = len(site.log)
                fill(ballast)
            fill(ballast)
            for size in (100, 4_000_000):  # Django keeps a small upload in memory, and a large one on the disk.
                fields = {"assignment": str(site.assignment), "file": ("essay.txt", b"words " * (size // 6))}
                answer = site.students[0].send("POST", "submissions/", fields=fields)
                assert answer.status == 503, (stage, size, answer.status, answer.data)
                assert "disk may be full" in answer.json()["error"]["message"]
            assert "disk_low" in urllib3.request("GET", f"{site.url}/healthz").json()["problems"]
            assert site.admin.work(works[0])["report"]["text"] == NOTE.format("before")
            wait_for(lambda seen=seen: f"ork {works[-1]} " in site.log[seen:], what="the check to meet the full disk")
            ballast.unlink()
            assert site.until_checked(works[-1])["status"] == "done"
        site.assert_one_report_each(works)
        assert len([path for path in (site.home / "files").rglob("*") if path.is_file()]) == len(works)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
