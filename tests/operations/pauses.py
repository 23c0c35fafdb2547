"""While the file `pause-POINT` is in the site's home, a process that reaches POINT writes its id and waits there."""

import os
import time
from functools import wraps
from pathlib import Path

from django.apps import AppConfig
from django.conf import settings


def _reach(point):
    home = settings.PLAGCHECK_HOME
    if point == "checked":
        with Path(os.environ.get("CHECK_LOG", os.devnull)).open("a") as log:
            log.write("check\n")
    if (home / f"pause-{point}").exists():
        (home / "draft").write_text(str(os.getpid()))
        (home / "draft").replace(home / f"paused-{point}")
        while (home / f"paused-{point}").exists():
            time.sleep(0.05)


def _pause_after(owner, name, point):
    function = getattr(owner, name)

    @wraps(function)
    def paused(*arguments, **options):
        result = function(*arguments, **options)
        _reach(point)
        return result

    setattr(owner, name, paused)


class Pauses(AppConfig):
    name = "tests.operations"
    label = "pauses"

    def ready(self):
        from detectors import documents, pipeline
        from detectors.reuse.index.embedded import EmbeddedIndex
        from plagcheck.sources import index, storing
        from plagcheck.storage import DurableStorage
        from plagcheck.submissions import checking, queue

        _pause_after(DurableStorage, "save", "file-stored")
        _pause_after(queue, "wake_worker", "row-uncommitted")
        _pause_after(queue, "claim_next", "claimed")
        _pause_after(documents, "read", "read")
        _pause_after(EmbeddedIndex, "add", "indexed-unmarked")
        _pause_after(pipeline, "check", "checked")
        _pause_after(checking, "store_report", "report-uncommitted")
        _pause_after(storing, "store", "batch-uncommitted")
        _pause_after(index, "index_sources", "batch-done")
        index.SHORT_BATCH = int(os.environ.get("SHORT_BATCH", index.SHORT_BATCH))
