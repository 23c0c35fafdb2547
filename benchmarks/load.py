"""A real site on SQLite under a deadline rush, a kill in mid-check and a large import.

python -m benchmarks.load [--uploads 200] [--seconds 60] [--words 300] [--sources 20000]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

import urllib3

from benchmarks.sample_files import invented_text

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]
# Run in the site's shell. It prints the assignment's id and API tokens, the administrator's first.
MAKE_CLASS = """
import json
from plagcheck.courses.models import Assignment, Course
from plagcheck.users.models import User
from plagcheck.users.tokens import create_token
admin = User.objects.create(username="admin", role="admin")
students = [User.objects.create(username=f"student-{{n}}", role="student") for n in range({students})]
course = Course.objects.create(title="Rivers")
course.students.add(*students)
assignment = Assignment.objects.create(course=course, title="Essay", max_attempts=None, detectors={detectors})
print(json.dumps([assignment.pk, [create_token(user, "load") for user in [admin, *students]]]))
"""


class Api:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._headers = f"{url}/api/v1/", {"Authorization": f"Token {token}"}

    def send(self, method: str, path: str, **body: Any) -> urllib3.BaseHTTPResponse:
        with urllib3.PoolManager(retries=False, timeout=120) as pool:
            return pool.request(method, self._url + path, headers=self._headers, **body)

    def call(self, method: str, path: str, **body: Any) -> Any:
        response = self.send(method, path, **body)
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} answered {response.status}: {response.data[:500]!r}")
        return response.json()

    def hand_in(self, assignment: int, text: str) -> int:
        fields = {"assignment": str(assignment), "file": ("essay.txt", text.encode())}
        return int(self.call("POST", "submissions/", fields=fields)["id"])

    def work(self, work: int) -> Any:
        return self.call("GET", f"submissions/{work}/")

    def start_import(self, texts: Sequence[str]) -> int:
        """Uploads them to a new collection, and returns the import's id."""
        collection = self.call("POST", "collections/", json={"name": f"Library {time.time()}"})["id"]
        dump = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        fields = {"file": ("dump.jsonl", dump.encode())}
        return int(self.call("POST", f"collections/{collection}/imports/", fields=fields)["id"])

    def is_importing(self, job: int) -> bool:
        return self.call("GET", f"imports/{job}/")["status"] in ("queued", "running")


def rush(students: Sequence[Api], assignment: int, texts: Sequence[str], seconds: float) -> list[tuple[int, float]]:
    """Hands in the texts evenly over `seconds`, up to 20 at once. Returns each work's id and its time to upload."""
    start = time.monotonic()

    def hand_in(number: int) -> tuple[int, float]:
        time.sleep(max(0, start + seconds * number / len(texts) - time.monotonic()))
        sent = time.monotonic()
        return students[number % len(students)].hand_in(assignment, texts[number]), time.monotonic() - sent

    with ThreadPoolExecutor(20) as pool:
        return list(pool.map(hand_in, range(len(texts))))


def _seconds_until(condition: Callable[[], object]) -> float:
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > 1800:
            raise TimeoutError("The site has made no progress for half an hour.")
        time.sleep(0.25)
    return time.monotonic() - start


@contextmanager
def _serving(log: Path) -> Iterator[tuple["subprocess.Popen[bytes]", str]]:
    with log.open("a") as errors:
        server = subprocess.Popen([*MANAGE, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=errors)
    with server:
        try:
            assert server.stdout
            yield (
                server,
                next(found[0].decode() for line in server.stdout if (found := re.search(rb"http://[\d.:]+", line))),
            )
        finally:
            server.terminate()
            server.wait()


def _turnaround(work: dict[str, Any]) -> float:
    return (datetime.fromisoformat(work["finished_at"]) - datetime.fromisoformat(work["created_at"])).total_seconds()


def _finished(admin: Api, work: int) -> Any:
    _seconds_until(lambda: admin.work(work)["status"] in ("done", "failed"))
    return admin.work(work)


def measure(options: argparse.Namespace, log: Path) -> None:
    subprocess.run([*MANAGE, "migrate", "-v0"], check=True)
    script = MAKE_CLASS.format(students=options.uploads, detectors=options.only.split(","))
    assignment, tokens = json.loads(subprocess.check_output([*MANAGE, "shell", "--no-imports", "-c", script]))
    with _serving(log) as (server, url):
        admin, *students = (Api(url, token) for token in tokens)
        _finished(admin, admin.hand_in(assignment, invented_text(options.words, -1)))

        start = time.monotonic()
        texts = [invented_text(options.words, seed) for seed in range(options.uploads)]
        ids, waits = zip(*rush(students, assignment, texts, options.seconds), strict=True)
        print(f"{len(ids)} uploads in {time.monotonic() - start:.0f} s", end=": ")
        print(f"median {median(waits) * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms")
        works = [_finished(admin, work) for work in ids]
        print(f"{sum(work['status'] == 'done' for work in works)} reports after {time.monotonic() - start:.0f} s")

        job = admin.start_import([invented_text(300, -2 - seed) for seed in range(options.sources)])
        start, during = time.monotonic(), list[float]()
        while admin.is_importing(job):
            text = invented_text(options.words, options.uploads + len(during))
            during.append(_turnaround(_finished(admin, admin.hand_in(assignment, text))))
        print(f"import of {options.sources:,} sources: {time.monotonic() - start:.0f} s", end="; ")
        print(f"{len(during)} checks meanwhile, the slowest back in {max(during, default=0):.1f} s")

        interrupted = admin.hand_in(assignment, invented_text(5000, -1))
        _seconds_until(lambda: admin.work(interrupted)["status"] != "queued")
        server.kill()  # Its web server and worker then kill themselves with SIGKILL.
    start = time.monotonic()
    with _serving(log) as (server, url):
        status = _finished(Api(url, tokens[0]), interrupted)["status"]
        print(f"SIGKILL in a check of 5,000 words: {status} {time.monotonic() - start:.0f} s after the restart")
    print(f'"database is locked" in the log: {log.read_text().count("database is locked")} times')


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60, help="over which the uploads are spread")
    parser.add_argument("--words", type=int, default=300, help="in each upload")
    parser.add_argument("--sources", type=int, default=20_000, help="in the import, of 300 words each")
    parser.add_argument("--only", default="reuse,generated,grammar,coherence", help="the detectors to run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        # The site must be this throwaway one, whatever the shell is set up for.
        for name in ("DATABASE_URL", *(f"PLAGCHECK_{part}" for part in ("INDEX", "URL", "STORAGE", "STORAGE_OPTIONS"))):
            os.environ.pop(name, None)
        os.environ["PLAGCHECK_HOME"] = home
        measure(arguments, Path(home, "serve.log"))
