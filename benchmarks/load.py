"""A real site on SQLite under a deadline rush, a kill in mid-check and a large import.

The works are pupils' essays on a few tasks, so many resemble each other. The imported texts are invented.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.sample_files import invented_text
from benchmarks.site import MAKE_CLASS, MANAGE, Api, finished, new_home, seconds_until, serving, turnaround
from training.corpus import rows


def rush(students: Sequence[Api], assignment: int, texts: Sequence[str], seconds: float) -> list[tuple[int, float]]:
    """Hands in the texts evenly over `seconds`, up to 20 at once. Returns each work's id and its time to upload."""
    start = time.monotonic()

    def hand_in(number: int) -> tuple[int, float]:
        time.sleep(max(0, start + seconds * number / len(texts) - time.monotonic()))
        sent = time.monotonic()
        return students[number % len(students)].hand_in(assignment, texts[number]), time.monotonic() - sent

    with ThreadPoolExecutor(20) as pool:
        return list(pool.map(hand_in, range(len(texts))))


def measure(options: argparse.Namespace, log: Path) -> None:
    subprocess.run([*MANAGE, "migrate", "-v0"], check=True)
    script = MAKE_CLASS.format(students=options.uploads, detectors=options.only.split(","))
    assignment, tokens = json.loads(subprocess.check_output([*MANAGE, "shell", "--no-imports", "-c", script]))
    with serving(log) as (server, url):
        admin, *students = (Api(url, token) for token in tokens)
        essays = [row["text"] for row in rows(options.data, "generated/en-outfox") if row["label"] == "human"]
        finished(admin, admin.hand_in(assignment, essays.pop()))

        start = time.monotonic()
        texts = [essays.pop() for _ in range(options.uploads)]
        ids, waits = zip(*rush(students, assignment, texts, options.seconds), strict=True)
        print(f"{len(ids)} uploads in {time.monotonic() - start:.0f} s", end=": ")
        print(f"median {median(waits) * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms")
        works = [finished(admin, work) for work in ids]
        print(f"{sum(work['status'] == 'done' for work in works)} reports after {time.monotonic() - start:.0f} s")

        job = admin.start_import([invented_text(300, -2 - seed) for seed in range(options.sources)])
        start, during = time.monotonic(), list[float]()
        while admin.is_importing(job):
            during.append(turnaround(finished(admin, admin.hand_in(assignment, essays.pop()))))
        print(f"import of {options.sources:,} sources: {time.monotonic() - start:.0f} s", end="; ")
        print(f"{len(during)} checks meanwhile, the slowest back in {max(during, default=0):.1f} s")

        interrupted = admin.hand_in(assignment, " ".join(" ".join(essays).split(" ")[:5000]))
        seconds_until(lambda: admin.work(interrupted)["status"] != "queued")
        server.kill()  # Its web server and worker then kill themselves with SIGKILL.
    start = time.monotonic()
    with serving(log) as (server, url):
        status = finished(Api(url, tokens[0]), interrupted)["status"]
        print(f"SIGKILL in a check of 5,000 words: {status} {time.monotonic() - start:.0f} s after the restart")
    print(f'"database is locked" in the log: {log.read_text().count("database is locked")} times')


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--uploads", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60, help="over which the uploads are spread")
    parser.add_argument("--sources", type=int, default=20_000, help="in the import, of 300 words each")
    parser.add_argument("--only", default="reuse,generated,grammar,coherence", help="the detectors to run")
    arguments = parser.parse_args()
    with new_home() as home:
        measure(arguments, home / "serve.log")
