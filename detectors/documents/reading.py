"""Hands files to a reading process, so that a hostile or broken file cannot hang or crash the caller."""

import atexit
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from detectors.documents import limits, wire
from detectors.documents.model import Extraction
from detectors.errors import Refused, Unavailable

File = str | os.PathLike[str] | bytes
_PACKAGE_ROOT = str(Path(__file__).resolve().parents[2])


class _Child:
    def __init__(self) -> None:
        search_path = os.pathsep.join(filter(None, [_PACKAGE_ROOT, os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "detectors.documents.child", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1"},
            process_group=0,
        )
        assert self.process.stdin
        assert self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout

    def ask(self, file: File) -> None:
        path, content = (None, file) if isinstance(file, bytes) else (str(Path(file).absolute()), b"")
        caps = {"memory": limits.MEMORY_BYTES, "cpu": limits.CPU_SECONDS, "wall": limits.WALL_SECONDS}
        with suppress(BrokenPipeError):  # its death shows when we read the answer
            wire.send(self.requests, {"path": path, **caps}, content)

    def close(self) -> None:
        for pipe in (self.requests, self.answers):
            with suppress(OSError):
                pipe.close()

    def stop(self) -> int:
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.close()
        return self.process.wait()


_idle: list[_Child] = []


def read(file: File) -> Extraction:
    """The text of a file, given by its path or its content. Raises `Refused` if it cannot be checked."""
    if isinstance(file, bytes):
        limits.check_bytes(len(file))
    result = _answer(file)
    # A crash may be the doing of an earlier file, or of someone else: a fresh process tries once more.
    if isinstance(result, int) and -result not in (signal.SIGPROF, signal.SIGALRM):
        result = _answer(file, _Child())
    if isinstance(result, int):
        raise _cause_of_death(result)
    if isinstance(result, Refused):
        raise result
    return result


def _answer(file: File, child: _Child | None = None) -> Extraction | Refused | int:
    """What the child says of the file, or the status with which it died."""
    child = child or _take_child()
    try:
        child.ask(file)
        result = wire.receive_result(child.answers)
    except EOFError:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(timeout=5)
        return child.stop()
    except BaseException:
        child.stop()
        raise
    _idle.append(child)
    return result


def _take_child() -> _Child:
    with suppress(IndexError):
        while (child := _idle.pop()).process.poll() is not None:
            child.close()
        return child
    return _Child()


def _cause_of_death(status: int) -> Refused:
    if status >= 0:
        raise Unavailable(f"The process that reads files stopped with status {status}. The log has its error.")
    if -status in (signal.SIGPROF, signal.SIGALRM):
        return limits.too_large("Reading the file takes longer than is allowed.")
    if -status in (signal.SIGKILL, signal.SIGABRT):
        return limits.too_large("Reading the file needs more memory than is allowed.")
    return Refused("corrupt_file", "The file is damaged. Open it, save it again as DOCX or PDF, and upload that.")


@atexit.register
def _stop_children() -> None:
    while _idle:
        _idle.pop().stop()


def _disown_children() -> None:
    while _idle:
        _idle.pop().close()


os.register_at_fork(after_in_child=_disown_children)
