"""One worker: a django-q2 cluster with a single checking process, its heartbeat and the sweepers.

`serve` and `worker` run this module under their supervisor.
"""

import logging
import multiprocessing
import os
import signal
import time
from typing import Any

import django
from django.conf import settings
from django.db import DatabaseError, close_old_connections, connections
from django.utils.module_loading import import_string

from plagcheck.environment import use_site_settings
from plagcheck.supervisor import Child, end_with_supervisor

logger = logging.getLogger("plagcheck.worker")


def children() -> list[Child]:
    return [Child("worker", ["plagcheck.submissions.worker"], on_exit=_release) for _ in range(settings.WORKERS)]


def _release(process_group: int, crashed: bool) -> None:
    from plagcheck.submissions import queue

    try:
        queue.release(queue.worker_name(process_group), crashed)
    except DatabaseError:
        logger.warning("The stopped worker's check will be taken up when its lease runs out", exc_info=True)
    finally:
        connections.close_all()


def _warm_up() -> None:
    from detectors import pipeline
    from detectors.errors import Unavailable

    try:
        pipeline.warm_up()
        logger.info("The worker has loaded its models")
    except Unavailable as error:
        logger.error("Checks will wait until the models can be loaded: %s", error)
    except Exception:
        logger.exception("The models could not be loaded ahead of time")


def _sweep() -> None:
    for sweeper in settings.SWEEPERS:
        try:
            close_old_connections()
            import_string(sweeper)()
        except Exception:
            logger.exception("%s failed", sweeper)


def main() -> None:
    use_site_settings()
    django.setup()
    from django_q.cluster import Cluster
    from django_q.signals import post_spawn

    spawned = multiprocessing.RawValue("i", 0)

    def on_spawn(proc_name: str, **signal_arguments: Any) -> None:
        spawned.value += 1
        while spawned.value > 1:  # This cluster is about to be ended, and must not take a work with it.
            time.sleep(1)
        if settings.WARM_UP:
            _warm_up()

    post_spawn.connect(on_spawn, weak=False)
    cluster = Cluster()
    cluster.start()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # django-q2 would wait for the check, and those that it prefetched.
    end_with_supervisor()
    next_sweep = 0.0
    # A process that is killed can leave the cluster's own queue locked for good, so the whole cluster is replaced.
    while cluster.sentinel.is_alive() and spawned.value <= 1:
        if time.monotonic() >= next_sweep:
            _sweep()
            next_sweep = time.monotonic() + min(5, settings.LEASE_SECONDS / 4)
        time.sleep(0.25)
    os._exit(1)  # An ordinary exit would wait for the cluster; the supervisor ends what is left of it.


if __name__ == "__main__":
    main()
