import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks import sample_files as files
from detectors.cores import threads
from detectors.documents import limits, read, read_many, reading
from detectors.errors import Refused

SLOW = files.rtf("{\\b slow }" * 400_000)


@pytest.fixture(autouse=True)
def fresh_child():
    reading._stop_children()
    yield
    reading._stop_children()


def child_id():
    read(b"ready")
    return reading._idle[-1].process.pid


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def numbered(folder, count):
    paths = [folder / f"{n}.txt" for n in range(count)]
    for n, path in enumerate(paths):
        path.write_text(f"text {n} " * 2000)
    return paths


def test_a_few_children_serve_many_files_in_order(tmp_path):
    paths = numbered(tmp_path, 50)
    paths[3].write_bytes(b"")
    paths[7].unlink()
    results = [r.code if isinstance(r, Refused) else r.text.split()[1] for r in read_many(paths)]
    assert results == [{3: "no_text", 7: "corrupt_file"}.get(n, str(n)) for n in range(50)]
    assert len(reading._idle) <= threads() + 1


def test_a_file_that_is_slow_does_not_hold_up_the_reading_of_the_next(tmp_path):
    os.mkfifo(first := tmp_path / "first")
    os.mkfifo(second := tmp_path / "second")

    def write_in_reverse():  # Opening a pipe waits for its reader.
        second.write_text("second")
        first.write_text("first")

    threading.Thread(target=write_in_reverse, daemon=True).start()
    assert [result.text for result in read_many([first, second])] == ["first", "second"]


def test_an_abandoned_batch_leaves_no_answers_for_the_next_reader(tmp_path):
    batch = read_many(numbered(tmp_path, 20))
    next(batch)
    assert read(b"meanwhile").text == "meanwhile"
    batch.close()
    assert read(b"afterwards").text == "afterwards"


def test_threads_get_their_own_answers():
    texts = [f"text {n}" for n in range(30)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda text: read(text.encode()).text, texts)) == texts


def test_a_child_killed_in_a_batch_loses_no_file(tmp_path):
    pid, found = child_id(), []
    for result in read_many(numbered(tmp_path, 40)):
        found.append(result.text.split()[1])
        if len(found) == 5:
            os.kill(pid, signal.SIGKILL)
    assert found == [str(n) for n in range(40)]


def test_a_child_killed_in_a_file_reads_it_again():
    threading.Timer(0.1, os.kill, [child_id(), signal.SIGKILL]).start()
    assert read(files.rtf("{\\b slow }" * 80_000)).text.count("slow") == 80_000


@pytest.mark.parametrize(
    ("cap", "value", "content", "message"),
    [("CPU_SECONDS", 0.2, SLOW, "takes longer"), ("MEMORY_BYTES", 200 * 2**20, b"a" * 70 * 2**20, "more memory")],
    ids=["time", "memory"],
)
def test_a_file_past_a_cap_is_refused_and_the_next_is_read(monkeypatch, cap, value, content, message):
    with monkeypatch.context() as patch:
        patch.setattr(limits, cap, value)
        with pytest.raises(Refused, match=message) as caught:
            read(content)
    assert caught.value.code == "too_large"
    assert read(b"next").text == "next"


@pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
def test_a_busy_child_dies_with_its_parent(tmp_path):
    os.mkfifo(never_ends := tmp_path / "pipe")
    script = (
        "from detectors.documents import read, reading; read(b'ready');"
        f"print(reading._idle[0].process.pid, flush=True); read({str(never_ends)!r})"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=reading._PACKAGE_ROOT) as parent:
        pid = int(parent.stdout.readline())
        with never_ends.open("wb"):
            parent.kill()
            deadline = time.monotonic() + 20
            while is_running(pid) and time.monotonic() < deadline:
                time.sleep(0.1)
            assert not is_running(pid)
