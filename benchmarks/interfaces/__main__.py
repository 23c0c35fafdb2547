"""Times each feature through the command line, REST and a browser, on one page and on a thesis."""

import argparse
import io
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pypdfium2

from benchmarks.interfaces.browser import InBrowser, chromium
from benchmarks.interfaces.inputs import Inputs
from benchmarks.interfaces.rest import Rest
from benchmarks.site import MANAGE, Api, new_home, seconds_until, serving

COMMAND_LINE = "Command line"
CLASS_WORKS = 100
PAPERS = 200
QUERIES = ("выборы президента", "цены на нефть выросли", "statistical machine translation")


class Table:
    def __init__(self) -> None:
        self._rows: dict[str, dict[str, float]] = defaultdict(dict)

    @contextmanager
    def timing(self, feature: str, interface: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._rows[feature][interface] = time.perf_counter() - started
        print(f"{feature}, {interface}: {self._rows[feature][interface]:.2f}", file=sys.stderr)

    def __str__(self) -> str:
        columns = (COMMAND_LINE, Rest.name, InBrowser.name)
        rows = [["Seconds", *columns], ["---"] * 4]
        rows += [[name, *(f"{row[c]:.2f}" if c in row else "" for c in columns)] for name, row in self._rows.items()]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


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


def on_command_line(table: Table, inputs: Inputs, home: Path, sizes: list[int]) -> None:
    for pages in sizes:
        (home / "work.docx").write_bytes(inputs.work(pages))
        with table.timing(f"File to finished report, {pages} p.", COMMAND_LINE):
            manage("check_files", home / "work.docx", "--collection", "Library", "--json")
    (home / "papers.zip").write_bytes(inputs.archive_of_papers(PAPERS))
    with table.timing(f"Import a ZIP of {PAPERS} PDF papers", COMMAND_LINE):
        manage("add_sources", "Library", home / "papers.zip")


def on_site(table: Table, inputs: Inputs, through: Rest | InBrowser, api: Api, sizes: list[int]) -> None:
    for pages in sizes:
        work = inputs.work(pages)
        with table.timing(f"File to finished report, {pages} p.", through.name):
            through.check(work)
        with table.timing(f"Open the report, {pages} p.", through.name):
            through.open_report()
        with table.timing(f"Exclude a source and see the new shares, {pages} p.", through.name):
            through.exclude_source()
        with table.timing(f"First PDF, {pages} p.", through.name):
            pdf = through.download_pdf()
        with closing(pypdfium2.PdfDocument(io.BytesIO(pdf))) as sheets:
            print(f"The PDF has {len(sheets)} pages", file=sys.stderr)
    papers = inputs.archive_of_papers(PAPERS)
    with table.timing(f"Import a ZIP of {PAPERS} PDF papers", through.name):
        through.import_sources(papers)
    for query in QUERIES:  # The last one's time stands; the first ones load the lemmatisers.
        with table.timing("Search the sources", through.name):
            through.search(query)
    course = api.call("POST", "courses/", json={"title": through.name})["id"]
    assignment = api.call("POST", "assignments/", json={"course": course, "title": "Essay"})["id"]
    works = inputs.class_archive(CLASS_WORKS)
    with table.timing(f"Check a class of {CLASS_WORKS} one-page works", through.name):
        with table.timing("Upload that class's ZIP", through.name):
            through.upload_class(assignment, works)
        seconds_until(api.is_idle)
    with table.timing("View that class", through.name):
        through.view_class(assignment)


def measure(inputs: Inputs, home: Path, sizes: list[int]) -> None:
    table = Table()
    (home / "library.jsonl").write_text(inputs.library())
    manage("migrate", "-v0")
    manage("add_sources", "Library", home / "library.jsonl")
    token = manage("add_user", "timer", "--role", "admin", "--token").strip()
    password_link = re.findall(r"http\S+", manage("add_user", "timer", "--role", "admin"))[0]
    on_command_line(table, inputs, home, sizes)
    started = time.perf_counter()
    with serving(home / "serve.log") as (_, url):
        api = Api(url, token)
        collection = api.call("GET", "collections/")["results"][0]["id"]
        answering = time.perf_counter() - started
        rest = Rest(api, collection)
        rest.check(inputs.work(1))
        reporting = time.perf_counter() - started
        on_site(table, inputs, rest, api, sizes)
        with chromium() as browser:
            instructor = InBrowser(browser.new_page(base_url=url), urlsplit(password_link).path, collection)
            on_site(table, inputs, instructor, api, sizes)
        print(table)
        print(f"`serve` answers after {answering:.1f} s, and has its first report after {reporting:.1f} s.")
        print(f"Its largest process peaked at {largest_process(home):,} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--pages", type=int, nargs="+", default=[1, 300], help="the lengths of the works")
    parser.add_argument("--seed", type=int, default=0, help="draws other works")
    arguments = parser.parse_args()
    with new_home() as folder:
        measure(Inputs(arguments.data, arguments.seed), folder, arguments.pages)
