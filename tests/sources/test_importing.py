import gzip
from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from detectors.errors import Unavailable
from plagcheck.errors import Rejected
from plagcheck.sources import importing, index, services, storing, tasks
from plagcheck.sources.models import Chore, Collection, Import, Source
from tests.cast import change, hand_in, run_queue
from tests.sources.samples import BEES, GLACIERS, collection_of, json_lines, numbered, upload, zipped

EASTERN = (
    "Ես ամեն օր գնում եմ դպրոց և այնտեղ սովորում եմ հայերեն։ Մենք շատ ենք սիրում մեր ուսուցչին, որը մեզ գրքեր է տալիս։"
)
WESTERN = "Ես ամէն օր դպրոց կ՚երթամ եւ հոն հայերէն կը սորվիմ։ Մենք շատ կը սիրենք մեր ուսուցիչը, որ մեզի գիրքեր կու տայ։"


@pytest.fixture
def collection(cast):
    return services.save_collection(cast.instructor, Collection(name="Readings"))


@pytest.fixture
def small_turns(monkeypatch):
    """Each turn imports one batch of ten."""
    monkeypatch.setattr(storing, "LARGEST_BATCH", 10)
    moments = iter(range(10**6))
    monkeypatch.setattr(tasks, "monotonic", lambda: next(moments) * tasks.TURN_SECONDS * 0.6)


def take_turn():
    OrmQ.objects.all().delete()
    tasks.take_turn()


def lease_runs_out():
    Chore.objects.update(held_until=timezone.now() - timedelta(seconds=1))


def test_an_import_counts_what_became_of_each_entry(cast, collection, home, django_capture_on_commit_callbacks):
    archive = zipped({"ice.txt": GLACIERS, "copy.txt": GLACIERS + "\r\n", "blank.txt": " ", "bees.txt": BEES})
    (job,) = upload(cast.instructor, collection, {"all.zip": archive})
    with django_capture_on_commit_callbacks(execute=True):
        run_queue()
    job.refresh_from_db()
    assert (job.status, job.percent, job.added, job.duplicates, job.refused) == ("done", 100, 2, 1, 1)
    assert [(problem["name"], problem["code"]) for problem in job.problems] == [("blank.txt", "no_text")]
    assert set(collection.sources.values_list("name", "language")) == {("ice.txt", "en"), ("bees.txt", "en")}
    assert index.opened().source_ids() == set(collection.sources.values_list("pk", flat=True))
    assert not [path for path in (home / "files").rglob("*") if path.is_file()]


def test_duplicates_are_within_one_collection_only(cast):
    first = collection_of(cast.instructor, {"ice.txt": GLACIERS, "again.txt": GLACIERS})
    second = collection_of(cast.instructor, {"same.txt": GLACIERS}, name="Other")
    assert [source.name for each in (first, second) for source in each.sources.all()] == ["ice.txt", "same.txt"]


def test_an_unreadable_file_fails_alone(cast):
    collection = collection_of(
        cast.instructor,
        {"empty.txt": b"", "empty.jsonl": b"", "cut.gz": gzip.compress(b"{}")[:12], "ice.txt": GLACIERS},
    )
    assert dict(collection.imports.values_list("name", "status")) == {
        "empty.txt": "failed",
        "empty.jsonl": "failed",
        "cut.gz": "failed",
        "ice.txt": "done",
    }


def test_armenian_variety_is_recorded_and_filters(cast, collection):
    files = {"east.txt": EASTERN, "west.txt": WESTERN, "ice.txt": GLACIERS}
    everything = collection_of(cast.instructor, files, name="All")
    assert dict(everything.sources.values_list("name", "variety")) == {
        "east.txt": "eastern",
        "west.txt": "western",
        "ice.txt": "",
    }
    (job,) = upload(cast.instructor, collection, {"all.zip": zipped(files)}, variety="western")
    run_queue()
    assert set(collection.sources.values_list("name", flat=True)) == {"west.txt", "ice.txt"}
    assert Import.objects.get(pk=job.pk).filtered == 1


def test_a_check_waits_for_one_turn_of_an_import_at_most(cast, collection, small_turns):
    upload(cast.instructor, collection, {f"{n}.jsonl": json_lines(numbered(100 * n + 50, 100 * n)) for n in range(5)})
    assert OrmQ.objects.count() == 1
    hand_in(cast.student, cast.assignment)
    OrmQ.objects.order_by("pk").first().delete()
    tasks.take_turn()
    assert collection.sources.count() == 10
    assert [row.func().rpartition(".")[2] for row in OrmQ.objects.order_by("pk")] == ["check_next", "take_turn"]


def test_a_large_import_takes_turns_with_a_small_one(cast, collection, small_turns):
    upload(cast.instructor, collection, {"many.jsonl": json_lines(numbered(100))})
    take_turn()
    (small,) = upload(cast.instructor, collection, {"ice.txt": GLACIERS})
    take_turn()
    take_turn()
    assert Import.objects.get(pk=small.pk).status == "done"


def test_a_compressed_file_is_opened_once_for_all_its_batches(cast, collection, small_turns, monkeypatch):
    opened, entries = [], importing.files.entries
    monkeypatch.setattr(importing.files, "entries", lambda *file: opened.append(file) or entries(*file))
    upload(cast.instructor, collection, {"many.jsonl.gz": gzip.compress(json_lines(numbered(45)))})
    run_queue()
    assert (collection.sources.count(), len(opened)) == (45, 1)


@pytest.mark.parametrize("step", [(storing, "store"), (index, "index_sources"), (importing, "finish")])
def test_a_crash_at_any_step_neither_loses_nor_repeats_an_entry(cast, collection, small_turns, monkeypatch, step):
    (job,) = upload(cast.instructor, collection, {"many.jsonl": json_lines(numbered(15))})
    take_turn()

    def die(*arguments):
        if arguments != ([],):
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(*step, die)
        take_turn()
    tasks.recover()
    assert not OrmQ.objects.exists()  # For all that anyone knows, it is still at work.
    lease_runs_out()
    tasks.recover()
    run_queue()
    job.refresh_from_db()
    assert (job.status, job.added, job.duplicates) == ("done", 15, 0)
    assert len(index.opened().source_ids()) == index.size_of(collection.sources.all()).sources == 15


def test_an_import_that_keeps_killing_the_worker_fails(cast, collection):
    (job,) = upload(cast.instructor, collection, {"ice.txt": GLACIERS})
    change(job, unfinished_batches=tasks.MAX_CRASHES)
    run_queue()
    job.refresh_from_db()
    assert job.status == "failed"
    assert "stopped unexpectedly" in job.problems[0]["message"]


def test_an_import_outlasts_an_index_that_cannot_be_written(cast, collection, monkeypatch):
    (job,) = upload(cast.instructor, collection, {"ice.txt": GLACIERS})

    def full():
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(index, "opened", full)
        for _try in range(tasks.MAX_CRASHES + 1):
            with pytest.raises(Unavailable):
                take_turn()
            lease_runs_out()
    take_turn()
    assert Import.objects.get(pk=job.pk).status == "done"
    assert collection.sources.get().state == Source.State.INDEXED


def test_a_stopped_import_keeps_what_it_added(cast, collection, small_turns):
    (job,) = upload(cast.instructor, collection, {"many.jsonl": json_lines(numbered(50))})
    take_turn()
    services.remove_import(cast.instructor, Import.objects.get(pk=job.pk))
    run_queue()
    assert collection.sources.count() == 10


def test_an_upload_past_the_limit_or_by_a_colleague_is_refused(cast, collection, settings):
    change(collection, shared=True)
    with pytest.raises(Rejected, match="owner"):
        upload(cast.other_instructor, collection, {"ice.txt": GLACIERS})
    settings.MAX_ARCHIVE_BYTES = 10
    with pytest.raises(Rejected, match="larger"):
        upload(cast.instructor, collection, {"ice.txt": GLACIERS})
    assert not Import.objects.exists()


def test_an_import_needs_no_local_path_from_the_storage(cast, settings):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    files = {"all.zip": zipped({"ice.txt": GLACIERS}), "more.jsonl.gz": gzip.compress(json_lines(numbered(2)))}
    assert collection_of(cast.instructor, files).sources.count() == 3
