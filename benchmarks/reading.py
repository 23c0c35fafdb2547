"""Time and memory of reading and analysing files as they grow, and the same files through common libraries.

python -m benchmarks.reading [--words 5000 50000 500000]
"""

import argparse
import io
import multiprocessing
import re
import resource
import tempfile
import textwrap
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from benchmarks import sample_files as files
from detectors.documents import analyse, read, read_many
from detectors.documents.formats import extract

_LINES_A_PAGE = 60
_BULK_FILES = 2000


def samples(words: int) -> dict[str, bytes]:
    paragraphs = files.invented_text(words).split("\n\n")
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 95), ""]]
    pages = [
        "".join(files.drawn(line, 50, 800 - 12.5 * n, 10) for n, line in enumerate(lines[at : at + _LINES_A_PAGE]))
        for at in range(0, len(lines), _LINES_A_PAGE)
    ]
    return {
        **files.in_each_format(paragraphs),
        "pdf": files.pdf(*pages),
        "txt, hard-wrapped": "\n".join(lines).encode(),
        "txt, no full stop": re.sub(r"\.", "", " ".join(paragraphs)).lower().encode(),
        "txt, look-alikes": "\n\n".join(paragraphs).translate(str.maketrans("aeop", "аеор")).encode(),
    }


def _peak_megabytes() -> float:
    # Unlike getrusage, this does not remember the peak of the process that started this one.
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(peak[1]) / 1024 if peak else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def _measure(content: bytes, small: bytes) -> tuple[float, float, float]:
    analyse(extract(small))
    start = time.process_time()
    extraction = extract(content)
    middle = time.process_time()
    analyse(extraction)
    return middle - start, time.process_time() - middle, _peak_megabytes()


def _python_docx(content: bytes) -> str:
    return "\n".join(paragraph.text for paragraph in import_module("docx").Document(io.BytesIO(content)).paragraphs)


def _pdfminer(content: bytes) -> str:
    from pdfminer.high_level import extract_text

    return str(extract_text(io.BytesIO(content)))


def _striprtf(content: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    return str(rtf_to_text(content.decode()))


def _cpu_seconds(reader: Callable[[bytes], object], content: bytes) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        reader(content)
        times.append(time.process_time() - start)
    return min(times)


def growth(sizes: list[int]) -> None:
    print(f"{'file':20}{'words':>9}{'read, CPU s':>13}{'analyse, CPU s':>16}{'peak MB':>9}")
    small = samples(200)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for words in sizes:
            for name, content in samples(words).items():
                reading, analysing, peak = fresh.submit(_measure, content, small[name]).result()
                print(f"{name:20}{words:9,}{reading:13.3f}{analysing:16.3f}{peak:9.0f}", flush=True)


def beside_libraries() -> None:
    contents = samples(50_000)
    rivals = {"pdf": ("pdfminer", _pdfminer), "docx": ("docx", _python_docx), "rtf": ("striprtf", _striprtf)}
    for name, (module, rival) in rivals.items():
        theirs = f"{_cpu_seconds(rival, contents[name]):.3f} s" if find_spec(module) else "not installed"
        print(f"{name}, 50,000 words: {_cpu_seconds(extract, contents[name]):.3f} s; {module}: {theirs}")


def in_bulk() -> None:
    start = time.perf_counter()
    read(b"first")
    print(f"starting the reading process: {time.perf_counter() - start:.3f} s")
    with tempfile.TemporaryDirectory() as folder:
        text = files.invented_text(2000)[:10_000]
        paths = [Path(folder, f"{n}.txt") for n in range(_BULK_FILES)]
        for path in paths:
            path.write_text(text)
        start = time.perf_counter()
        count = sum(1 for _ in read_many(paths))
        print(f"10 KB text files through it: {(time.perf_counter() - start) / count * 1000:.2f} ms each")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[5_000, 50_000, 500_000])
    growth(parser.parse_args().words)
    beside_libraries()
    in_bulk()
