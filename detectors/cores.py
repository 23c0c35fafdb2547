"""How much of the machine one worker or command may use."""

import os

MOST_THREADS = 8


def threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("PLAGCHECK_THREADS") or min(cores, MOST_THREADS))
