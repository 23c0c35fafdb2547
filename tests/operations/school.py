"""A real site with one class in it."""

import json
from contextlib import contextmanager

from benchmarks.site import MAKE_CLASS, Api
from tests.site import Site, wait_for

# Too short to be compared, so it passes every stage of a check without a model.
NOTE = "The river runs under the street, number {}."


class School(Site):
    def __init__(self, home, students=1, detectors=("reuse",), **environment):
        faults = {"PLAGCHECK_SETTINGS": "tests.operations.faulty_settings", "PLAGCHECK_LEASE": "3"}
        super().__init__(home, **faults | environment)
        script = MAKE_CLASS.format(students=students, detectors=list(detectors))
        self.assignment, self.tokens = json.loads(self.python(script))

    @property
    def admin(self):
        return Api(self.url, self.tokens[0])

    @property
    def students(self):
        return [Api(self.url, token) for token in self.tokens[1:]]

    def hand_in(self, text):
        return self.students[0].hand_in(self.assignment, text)

    def until_checked(self, work, seconds=120):
        wait_for(lambda: self.admin.work(work)["status"] in ("done", "failed"), seconds, f"the report on {work}")
        return self.admin.work(work)

    def count(self, table):
        return self.rows(f"SELECT count(*) FROM {table}")[0][0]

    @contextmanager
    def pausing_at(self, point):
        """Gives a function that waits until a process is there, and returns its id."""
        order, reached = self.home / f"pause-{point}", self.home / f"paused-{point}"

        def arrived():
            wait_for(reached.exists, what=point)
            order.unlink()
            return int(reached.read_text())

        order.touch()
        try:
            yield arrived
        finally:
            order.unlink(missing_ok=True)
            reached.unlink(missing_ok=True)

    def assert_one_report_each(self, works):
        assert self.rows("SELECT id, status FROM submissions_submission ORDER BY id") == [
            (w, "done") for w in sorted(works)
        ]
        assert self.count("reports_report") == len(works)
        assert self.rows("PRAGMA integrity_check") == [("ok",)]
