"""Keeps the web server and the workers running, and stops them all together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

logger = logging.getLogger(__name__)

RESTART_PAUSE = 2.0
# glibc would spread the threads over eight heaps a core, and each would grow to the most that it ever held.
FEW_HEAPS = {"MALLOC_ARENA_MAX": "2"}


@dataclass(eq=False)
class Child:
    """`python -m ARGUMENTS`, in a process group of its own with everything that it starts."""

    name: str
    arguments: Sequence[str]
    descriptors: Sequence[int] = ()
    grace: float = 0
    """Seconds that it gets to finish its work when asked to stop."""
    on_exit: Callable[[int, bool], None] | None = None
    """Called with the process group, and whether it ended unasked."""

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-m", *self.arguments],
            stdin=subprocess.PIPE,
            pass_fds=self.descriptors,
            start_new_session=True,
            # The package must be found from any working directory, also in a checkout that is not installed.
            env=FEW_HEAPS | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"},
        )

    def stop(self) -> None:
        crashed = self.process.poll() is not None
        if self.grace and not crashed:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(self.grace)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        if self.on_exit:
            self.on_exit(self.process.pid, crashed)


def supervise(children: Sequence[Child]) -> None:
    """Returns after Ctrl-C or SIGTERM, when every child has ended."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup means what it says.
            signal.signal(number, lambda received, _frame: signals.append(received))
    for child in children:
        child.start()
    while not signals:
        for child in children:
            if child.process.poll() is not None and time.monotonic() - child.started > RESTART_PAUSE and not signals:
                logger.warning("The %s ended with status %s; starting it again", child.name, child.process.returncode)
                child.stop()
                child.start()
        time.sleep(0.2)
    for child in reversed(children):
        child.stop()


def end_with_supervisor() -> None:
    """In a child: its standard input closes when the supervisor dies, however that happens."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
