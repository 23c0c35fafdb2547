"""The reading process: takes files on standard input and answers on standard output, under caps on time and memory."""

import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from detectors.documents import limits, wire
from detectors.documents.formats import extract
from detectors.documents.model import Extraction
from detectors.errors import Refused, Unavailable


def serve(parent: int) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not end up in an answer
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(EOFError, BrokenPipeError):
        while True:
            request, content = wire.receive(sys.stdin.buffer)
            with suppress(ValueError):  # a lower cap is in force already
                resource.setrlimit(resource.RLIMIT_AS, (request["memory"], resource.getrlimit(resource.RLIMIT_AS)[1]))
            # Left unhandled, both timers end the process even inside a native library.
            signal.setitimer(signal.ITIMER_PROF, request["cpu"])
            signal.setitimer(signal.ITIMER_REAL, request["wall"])
            result = _read(request, content)
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)
            wire.send_result(answers, result)
            del content, result
    os._exit(0)


def _read(request: dict[str, Any], content: bytes) -> Extraction | Refused | Unavailable:
    try:
        return extract(_load(Path(request["path"])) if request["path"] else content)
    except (Refused, Unavailable) as problem:
        return problem
    except ImportError as error:
        return Unavailable(f"A library for reading files cannot be loaded: {error}")
    except MemoryError:
        return limits.too_large("Reading the file needs more memory than is allowed.")


def _load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            limits.check_bytes(os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise Refused("corrupt_file", f"The file cannot be opened: {error.strerror}.") from error


def _die_with(parent: int) -> None:
    # The kernel's own parent-death signal follows the thread that started us, which may end long before its process.
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
