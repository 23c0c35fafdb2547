"""Settings under which certain texts hang or crash the real worker."""

import os
import signal
import time

from detectors import documents
from plagcheck.settings import *  # noqa: F403
from plagcheck.settings import PLAGCHECK_HOME

_analyse = documents.analyse


def _analyse_with_faults(extraction):
    if extraction.text == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    while extraction.text == "hang" and not (PLAGCHECK_HOME / "go").exists():
        time.sleep(0.1)
    return _analyse(extraction)


documents.analyse = _analyse_with_faults
