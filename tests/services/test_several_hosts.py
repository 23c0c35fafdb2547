"""The main job on two hosts that share PostgreSQL, OpenSearch and a storage, and have nothing else in common."""

import json
import socket
import time

import pytest

from detectors.errors import Unavailable
from detectors.reuse.index import open_index
from tests.api.clients import Remote
from tests.site import Site, wait_for
from tests.sources.samples import BEES, BREAD, GLACIERS

pytestmark = pytest.mark.services

TRANSLATED = (
    "Ледники перетирают породу под собой в муку, настолько тонкую, что она неделями остаётся взвешенной в талой воде. "
    "Озёра, которые питает такая вода, рассеивают зелёный и синий свет, что придаёт им молочно-бирюзовый цвет. "
    "Когда лёд отступает, мука оседает, и озёра снова медленно становятся прозрачными."
)


def test_every_work_gets_one_report_though_a_host_dies(tmp_path, postgres_url, opensearch_url):
    import psycopg

    def rows(query):
        with psycopg.connect(postgres_url) as connection:
            return connection.execute(query).fetchall()

    def checked(works):
        wait_for(lambda: not rows("SELECT 1 FROM submissions_submission WHERE status IN ('queued', 'running')"), 200)
        reports = [api.get(f"submissions/{work['id']}/")["report"] for work in works]
        return [[(m["kind"], m["source"]["origin"]) for m in report["reuse"]["matches"]] for report in reports]

    shared = {
        "DATABASE_URL": postgres_url,
        "PLAGCHECK_INDEX": opensearch_url,
        "PLAGCHECK_SECRET_KEY": "the same on every host",
        "PLAGCHECK_STORAGE": "django.core.files.storage.FileSystemStorage",
        "PLAGCHECK_STORAGE_OPTIONS": json.dumps({"location": str(tmp_path / "storage")}),
        "PLAGCHECK_LEASE": "8",
        "PLAGCHECK_THREADS": "1",
    }
    with Site(tmp_path / "first", **shared) as first, Site(tmp_path / "second", **shared) as second:
        first.start()
        second.start()
        api = Remote(first.url, first.token("teacher", "instructor"))
        collection = api.post("collections/", name="Library")
        job = api.upload(f"collections/{collection['id']}/imports/", "ice.txt", GLACIERS)
        wait_for(lambda: api.get(f"imports/{job['id']}/")["status"] == "done")
        wait_for(lambda: len(rows("SELECT 1 FROM submissions_workerheartbeat")) == 2)
        course = api.post("courses/", title="Earth")
        settings = {"course": course["id"], "title": "Essay", "detectors": ["reuse"], "collections": [collection["id"]]}
        assignment = api.post("assignments/", **settings)["id"]

        def hand_in(author, text):
            return api.post("submissions/", text=text, assignment=assignment, author_name=author)

        # Both workers have yet to load the models, so each is still at its first translation when one is killed.
        works = [api.post("submissions/", text=TRANSLATED, collection="Library") for _ in range(6)]
        works += [hand_in("One", BEES), hand_in("Two", BEES), hand_in("Three", BREAD)]
        wait_for(lambda: len(rows("SELECT 1 FROM submissions_submission WHERE status = 'running'")) == 2)
        second.kill()
        killed = time.monotonic()

        translated = [("translation", "collection")]
        assert checked(works) == [*[translated] * 6, [], [("verbatim", "work")], []]
        assert time.monotonic() - killed < 120
        assert rows("SELECT count(*), max(revision) FROM reports_report") == [(9, 1)]
        assert rows("SELECT count(*) FROM submissions_submission WHERE tries > 1") == [(1,)]
        assert api.get(f"assignments/{assignment}/pairs/")["count"] == 1
        assert api.download(f"submissions/{works[0]['id']}/report.pdf").startswith(b"%PDF")
        assert not list(tmp_path.glob("*/index")) + list(tmp_path.glob("*/plagcheck.sqlite3"))

        open_index(opensearch_url, reset=True)
        assert checked([hand_in("Four", BREAD)]) == [[("verbatim", "work")]]


def test_a_site_moves_from_sqlite_as_the_docs_say(tmp_path, postgres_url, opensearch_url):
    old = Site(tmp_path)
    (tmp_path / "ice.txt").write_text(GLACIERS)
    old.manage("add_sources", "Library", tmp_path / "ice.txt")
    old.python("from tests.cast import *; from tests.reports.samples import *; make_scene(make_cast())")
    shown = (
        "from plagcheck.reports.presentation import report_for; from plagcheck.sources.search import search;"
        "from plagcheck.sources.models import *; from plagcheck.submissions.models import Submission;"
        "report = report_for(Submission.objects.first(), User.objects.get(username='instructor'));"
        "import json; print(json.dumps(report['reuse']['matches'], sort_keys=True));"
        "print(search(Collection.objects.get(name='Library'), 'turquoise'))"
    )
    apps = "users audit courses submissions sources reports api".split()
    old.manage("dumpdata", *apps, "--format=jsonl", "-o", tmp_path / "site.jsonl.gz")
    new = Site(tmp_path, DATABASE_URL=postgres_url, PLAGCHECK_INDEX=opensearch_url)
    new.manage("migrate")
    new.manage("loaddata", tmp_path / "site.jsonl.gz")
    new.manage("reindex")
    assert "ice.txt" in (before := old.python(shown))
    assert new.python(shown) == before


def test_a_server_that_is_down_makes_checks_wait_and_its_password_stays_out_of_the_message():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="cannot be used") as fault:
            open_index(f"http://plagcheck:lantern@127.0.0.1:{closed.getsockname()[1]}/index")
    assert "lantern" not in str(fault.value)


def test_another_programs_index_is_never_emptied(opensearch_url):
    from opensearchpy import OpenSearch

    server, _, name = opensearch_url.rpartition("/")
    client = OpenSearch(server)
    client.index(index=name, body={"invoice": 1}, refresh=True)
    with pytest.raises(Unavailable, match="another program"):
        open_index(opensearch_url, reset=True)
    assert client.count(index=name)["count"] == 1
