"""Times a page and a thesis through the command line and through REST: `python -m benchmarks.interfaces --data DIR`.

The works are real Russian papers, joined to length. The collection is English Wikipedia and Russian news.
"""

import argparse
import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.sample_files import zipped
from benchmarks.site import MANAGE, Api, finished, new_home, seconds_until, serving
from training.corpus import rows

WORDS_A_PAGE = 300
ZIPPED_SOURCES = 1000


@contextmanager
def timed(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"| {name} | {time.perf_counter() - started:.2f} |", flush=True)


def manage(*arguments: object) -> str:
    return subprocess.check_output([*MANAGE, *map(str, arguments)], text=True)


def largest_process(home: Path) -> int:
    """Peak megabytes among the site's processes. Linux only."""
    peaks: list[int] = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"PLAGCHECK_HOME={home}".encode() in (process / "environ").read_bytes():
                peaks += map(int, re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text()))
        except OSError:  # It has ended, or is another user's.
            continue
    return max(peaks) // 1000


def measure(data: Path, home: Path) -> None:
    words = "\n".join(row["text"] for row in rows(data, "reuse/pool_ru_papers")[100:]).split(" ")
    pages = {"one page": " ".join(words[:WORDS_A_PAGE]), "300 pages": " ".join(words[-300 * WORDS_A_PAGE :])}
    sources = [row["text"] for name in ("wikipedia_en", "ru_news") for row in rows(data, f"reuse/pool_{name}")]
    (home / "dump.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in sources[ZIPPED_SOURCES:]))
    manage("migrate", "-v0")
    manage("add_sources", "Library", home / "dump.jsonl")
    token = manage("add_user", "timer", "--role", "admin", "--token").strip()
    for name, text in pages.items():
        (home / "work.txt").write_text(text, "utf-8")
        with timed(f"`check_files` from a cold start, {name}"):
            manage("check_files", home / "work.txt", "--collection", "Library", "--json")
    started = time.perf_counter()
    with serving(home / "serve.log") as (_, url):
        api = Api(url, token)

        def check(text: str) -> int:
            work = api.call("POST", "submissions/", fields={"collection": "Library", "file": ("w.txt", text.encode())})
            return int(finished(api, work["id"])["id"])

        collection = api.call("GET", "collections/")["results"][0]["id"]
        print(f"| `serve` to the first answer | {time.perf_counter() - started:.2f} |")
        check(" ".join(words[WORDS_A_PAGE : 2 * WORDS_A_PAGE]))
        print(f"| `serve` to the first report | {time.perf_counter() - started:.2f} |")
        for name, text in pages.items():
            with timed(f"Upload to report, {name}"):
                work = check(text)
            with timed(f"First PDF, {name}"):
                api.send("GET", f"submissions/{work}/report.pdf")
        archive = zipped({f"{number}.txt": text for number, text in enumerate(sources[:ZIPPED_SOURCES])})
        with timed(f"Import of a ZIP of {ZIPPED_SOURCES:,} articles"):
            job = api.call("POST", f"collections/{collection}/imports/", fields={"file": ("more.zip", archive)})["id"]
            seconds_until(lambda: not api.is_importing(job))
        for name in ("First search of the sources", "Next search"):
            with timed(name):
                api.call("GET", f"collections/{collection}/search/", fields={"q": "выборы президента"})
        print(f"Largest process: {largest_process(home):,} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    with new_home() as folder:
        measure(arguments.data, folder)
