"""A real site in a folder of its own: `manage.py serve` with its web server, worker and SQLite file."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent


def wait_for(condition, seconds=120, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what}"
        time.sleep(0.2)
    return result


@cache
def _migrated():
    """Migrating once and copying the file saves each test some seconds."""
    folder = tempfile.TemporaryDirectory(prefix="plagcheck-migrated-")
    Site(Path(folder.name), migrated=False).manage("migrate", "--no-input")
    return folder


class Site:
    """`environment` adds variables, such as PLAGCHECK_LEASE="4". Use it in `with`, which ends its processes."""

    def __init__(self, home, migrated=True, **environment):
        self.home, self.process, self.url = Path(home), None, None
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        defaults = {"PLAGCHECK_HOME": str(home), "PLAGCHECK_WARM_UP": "0", "PLAGCHECK_WEB_PROCESSES": "1"}
        self.environment = inherited | defaults | environment
        self.database = self.home / "plagcheck.sqlite3"
        self.log_path = self.home / "serve.log"
        if migrated and "DATABASE_URL" not in environment and not self.database.exists():
            shutil.copy(Path(_migrated().name) / self.database.name, self.database)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process and self.process.poll() is None:
            self.stop()
        if self.log_path.exists():
            print(self.log)  # pytest shows it if the test failed

    def manage(self, *arguments):
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def python(self, code):
        """Runs `code` in the site's Django shell, and returns what it printed."""
        return self.manage("shell", "--no-imports", "-c", code).strip()

    def token(self, name, role):
        return self.manage("add_user", name, "--role", role, "--token").strip()

    def rows(self, query, *parameters):
        with closing(sqlite3.connect(self.database, timeout=60)) as connection:
            return connection.execute(query, parameters).fetchall()

    @property
    def log(self):
        return self.log_path.read_text()

    def start(self, *options):
        """A restart keeps the port."""
        port = self.url.rpartition(":")[2] if self.url else "0"
        command = [sys.executable, ROOT / "manage.py", "serve", "--port", port, *options]
        with self.log_path.open("a") as log:
            earlier = len(self.log)
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log, cwd=self.home)

        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"running at (http://[\d.:]+)/", self.log[earlier:])

        self.url = wait_for(announced, what="the server")[1]
        self.environment["PLAGCHECK_URL"] = self.url
        build_opener(ProxyHandler({})).open(f"{self.url}/static/icon.svg", timeout=120).close()
        return self

    def stop(self):
        """As Ctrl-C does. Returns the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def processes(self):
        """The ids of `serve` and all its descendants."""
        parents = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
        family = [self.process.pid]
        for member in family:
            family += [pid for pid, parent in parents.items() if parent == member]
        return family

    def kill(self):
        """As a power cut does: no process gets to tidy up."""
        family = self.processes()
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in family:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
        self.process.wait()


def is_alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False
