import gzip
import json
import os
import signal
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from plagcheck.sources import index, services, storing
from plagcheck.sources.models import Import, Source
from plagcheck.submissions.models import Submission, WorkerHeartbeat
from tests.site import ROOT, Site, wait_for
from tests.sources.samples import BEES, BREAD, GLACIERS, LIGHTHOUSES, json_lines, numbered


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts" / "deeper").mkdir(parents=True)
    for name, text in {
        "ice.txt": GLACIERS,
        "deeper/маяк.txt": LIGHTHOUSES,
        "deeper/copy.txt": GLACIERS,
        "blank.txt": "",
        ".DS_Store": BEES,
        "sources.csv": "file,title,year\nice.txt,Rock flour,2018\n",
    }.items():
        (tmp_path / "texts" / name).write_text(text)
    return tmp_path / "texts"


def test_add_sources_walks_folders_and_is_safe_to_repeat(cast, folder, capsys):
    call_command("add_sources", "Library", folder)
    printed = capsys.readouterr()
    assert printed.out.startswith("2 added, 1 duplicates, 1 refused.")
    assert printed.err.startswith("blank.txt: ")
    collection = services.collection_named(cast.other_instructor, "Library")
    assert set(collection.sources.values_list("name", "title", "year", "language")) == {
        ("ice.txt", "Rock flour", 2018, "en"),
        ("маяк.txt", "", None, "ru"),
    }
    call_command("add_sources", "Library", folder)
    assert capsys.readouterr().out.startswith("0 added, 3 duplicates")
    assert len(index.opened().source_ids()) == 2


def test_add_sources_holds_the_index_briefly_beside_a_live_worker(cast, folder, monkeypatch):
    batches, index_sources = [], index.index_sources
    monkeypatch.setattr(index, "SHORT_BATCH", 100)
    monkeypatch.setattr(index, "index_sources", lambda sources: batches.append(len(sources)) or index_sources(sources))
    call_command("add_sources", "Idle", folder)
    WorkerHeartbeat.objects.create(name="host")
    call_command("add_sources", "Busy", folder)
    assert [size for size in batches if size] == [2, 1, 1]


def test_add_sources_resumes_a_bulk_file(cast, tmp_path, monkeypatch):
    (dump := tmp_path / "many.jsonl.gz").write_bytes(gzip.compress(json_lines(numbered(25))))
    monkeypatch.setattr(storing, "LARGEST_BATCH", 10)

    def interrupt(sources):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(index, "index_sources", interrupt)
        call_command("add_sources", "Library", dump)
    call_command("add_sources", "Library", dump)
    assert list(Import.objects.values_list("status", "added", "duplicates")) == [("done", 25, 0)]
    assert len(index.opened().source_ids()) == 25


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add_sources", "Library", "missing"], "No such file"),
        (["add_sources", "Library", "blank.txt"], "Nothing could be added"),
        (["add_sources", " ", "ice.txt"], "name"),
        (["check_files", "missing.txt"], "Not a file"),
        (["check_files", "ice.txt", "--collection", "Typo"], "Typo"),
        (["check_files", "ice.txt", "--only", "spelling"], "choose from"),
    ],
)
def test_a_mistake_is_named(cast, folder, monkeypatch, arguments, message):
    monkeypatch.chdir(folder)
    with pytest.raises(CommandError, match=message):
        call_command(*arguments)


def test_with_nothing_to_search_reuse_is_not_measured(cast, folder, capsys):
    call_command("check_files", folder / "ice.txt", "--only", "reuse")
    printed = capsys.readouterr().out
    assert "not measured" in printed
    assert "%" not in printed


@pytest.mark.models
def test_check_files_prints_a_report_a_line_and_stores_nothing(cast, folder, tmp_path, capsys):
    call_command("add_sources", "Library", folder)
    (work := tmp_path / "work.txt").write_text(text := f"{BREAD}\u2028\n\n{GLACIERS}\n")
    capsys.readouterr()
    with pytest.raises(CommandError) as exit:
        call_command("check_files", work, folder / "blank.txt", work, "--json", "--collection=Library", "--only=reuse")
    first, refused, again = map(json.loads, capsys.readouterr().out.splitlines())
    assert exit.value.returncode == 1
    assert (refused["file"], refused["status"], refused["error"]["code"]) == ("blank.txt", "failed", "no_text")
    assert (first["file"], first["status"], first["text"], "grammar" in first) == ("work.txt", "done", text, False)
    (match,) = first["reuse"]["matches"]
    assert (text[match["start"] : match["end"]], match["source"]["name"]) == (GLACIERS, "ice.txt")
    assert first["reuse"]["sources"][0]["title"] == "Rock flour"
    assert again["reuse"] == first["reuse"]
    assert (Submission.objects.count(), Source.objects.count()) == (0, 2)

    call_command("check_files", work, "--collection=Library", "--only=reuse")
    assert "Rock flour (en, verbatim)" in capsys.readouterr().out


@pytest.mark.worker
def test_imports_survive_sigkill_of_the_command_and_of_the_worker(tmp_path):
    count = storing.LARGEST_BATCH + 500
    (dump := tmp_path / "many.jsonl.gz").write_bytes(gzip.compress(json_lines(numbered(count))))
    with Site(tmp_path / "home", PLAGCHECK_LEASE="2") as site:
        command = [sys.executable, ROOT / "manage.py", "add_sources", "Command", dump]
        with subprocess.Popen(command, env=site.environment) as process:
            wait_for(lambda: site.rows("SELECT 1 FROM sources_import WHERE position > 0"))
            os.kill(process.pid, signal.SIGKILL)
        assert site.rows("SELECT status FROM sources_import") == [("running",)]
        assert site.manage("add_sources", "Command", dump).startswith(f"{count:,} added.")

        site.token("admin", "admin")
        site.python(
            "from django.core.files import File; from plagcheck.sources import services as s;"
            "from plagcheck.users.models import User;"
            f"s.upload(User.objects.get(), s.site_collection('Worker'), [File(open({str(dump)!r}, 'rb'))])"
        )
        site.start()
        wait_for(lambda: site.rows("SELECT 1 FROM sources_import WHERE position > 0 AND status = 'running'"))
        site.kill()
        site.start()
        wait_for(lambda: not site.rows("SELECT 1 FROM sources_import WHERE status != 'done'"))
        assert site.rows("SELECT added, duplicates FROM sources_import") == [(count, 0)] * 2
        assert site.rows("SELECT state, count(*) FROM sources_source GROUP BY state") == [(1, 2 * count)]
        assert site.python("from plagcheck.sources.index import index_problem; print(index_problem())") == "None"
