"""A throwaway site with a real server and worker, driven over REST."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import urllib3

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
        self._health = f"{url}/healthz"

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

    def is_idle(self) -> bool:
        queue = urllib3.request("GET", self._health).json()["queue"]
        return not queue["waiting"] and not queue["running"]


def seconds_until(condition: Callable[[], object]) -> float:
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > 1800:
            raise TimeoutError("The site has made no progress for half an hour.")
        time.sleep(0.05 + (time.monotonic() - start) / 100)  # Asking takes from the same two cores.
    return time.monotonic() - start


@contextmanager
def serving(log: Path) -> Iterator[tuple["subprocess.Popen[bytes]", str]]:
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


def turnaround(work: dict[str, Any]) -> float:
    return (datetime.fromisoformat(work["finished_at"]) - datetime.fromisoformat(work["created_at"])).total_seconds()


def finished(admin: Api, work: int) -> Any:
    seconds_until(lambda: admin.work(work)["status"] in ("done", "failed"))
    return admin.work(work)


@contextmanager
def new_home() -> Iterator[Path]:
    """The site must be this one, whatever the shell is set up for."""
    with tempfile.TemporaryDirectory() as home:
        for name in ("DATABASE_URL", *(f"PLAGCHECK_{part}" for part in ("INDEX", "URL", "STORAGE", "STORAGE_OPTIONS"))):
            os.environ.pop(name, None)
        os.environ["PLAGCHECK_HOME"] = home
        yield Path(home)
