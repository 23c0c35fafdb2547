import shutil
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from detectors.errors import Unavailable
from plagcheck.sources import deleting, index, services, tasks
from plagcheck.sources.library import library_of
from plagcheck.sources.models import Collection, Removal, Source
from plagcheck.sources.search import search
from tests.cast import run_queue
from tests.sources.samples import BEES, BREAD, GLACIERS, collection_of, json_lines, numbered, upload


@pytest.fixture
def collection(cast):
    return collection_of(cast.instructor, {"ice.txt": GLACIERS, "bees.txt": BEES})


def found(collection, query):
    return [hit.source.name for hit in search(collection, query)]


def lose(folder):
    shutil.rmtree(folder)


def outdate(folder):
    (folder / "VERSION").write_text("0")


def garble(folder):
    (folder / "meta.json").write_text("{")


def truncate(folder):
    for segment in folder.glob("*.idx"):
        segment.unlink()
        segment.write_bytes(b"")


@pytest.mark.parametrize("harm", [lose, outdate, garble, truncate])
def test_a_harmed_index_is_rebuilt_before_it_is_searched(collection, home, harm):
    assert index.index_problem() is None
    harm(home / "index")
    assert index.index_problem()
    assert found(collection, "turquoise meltwater") == ["ice.txt"]
    assert index.index_problem() is None


def test_an_older_copy_of_the_index_is_noticed(cast, collection, home, tmp_path):
    shutil.copytree(home / "index", tmp_path / "copy")
    upload(cast.instructor, collection, {"bread.txt": BREAD})
    run_queue()
    shutil.rmtree(home / "index")
    shutil.copytree(tmp_path / "copy", home / "index")
    assert found(collection, "sourdough starter") == ["bread.txt"]


def test_damage_that_shows_only_in_a_search_is_mended_for_the_next(collection, home):
    library, _ = library_of([collection])
    garble(home / "index")
    with pytest.raises(Unavailable):
        library.index.search([], None, 1)
    assert set(Source.objects.values_list("state", flat=True)) == {Source.State.LOST}
    assert found(collection, "honeybee") == ["bees.txt"]


def test_a_check_waits_while_the_worker_finishes_a_long_rebuild(cast, home, monkeypatch):
    collection = collection_of(cast.instructor, {"many.jsonl": json_lines(numbered(70))})
    lose(home / "index")
    monkeypatch.setattr(index, "SHORT_BATCH", 1)
    with pytest.raises(Unavailable, match="being rebuilt"):
        library_of([collection], patience=1e-9)
    tasks.recover()
    run_queue()
    library, searched = library_of([collection], patience=1e-9)
    assert library.index.count(library.collections) == searched[0]["sources"] == 70


def test_a_source_is_counted_only_once_it_can_be_found(collection):
    stored = Source.objects.create(collection=collection, name="bread.txt", text=BREAD, digest="1")
    assert library_of([collection])[1][0]["sources"] == 2
    Source.objects.filter(pk=stored.pk).update(created_at=timezone.now() - timedelta(hours=1))
    tasks.recover()
    run_queue()
    assert library_of([collection])[1][0]["sources"] == 3
    assert found(collection, "sourdough") == ["bread.txt"]


def test_a_source_deleted_while_being_indexed_leaves_nothing(collection):
    stored = Source.objects.create(collection=collection, name="bread.txt", text=BREAD, digest="1")
    Source.objects.filter(pk=stored.pk).delete()
    index.index_sources([stored])
    assert stored.pk not in index.opened().source_ids()


def test_a_deletion_reaches_the_index_even_after_a_crash(cast, collection):
    ice = collection.sources.get(name="ice.txt")
    kept = index.opened().source_ids() - {ice.pk}
    services.delete_source(cast.instructor, ice)  # Nothing runs after its commit here, as after a crash.
    assert found(collection, "turquoise") == []
    tasks.recover()
    run_queue()
    assert index.opened().source_ids() == kept
    assert not Removal.objects.exists()


def test_a_large_collection_is_gone_at_once_and_emptied_in_the_background(cast, monkeypatch):
    monkeypatch.setattr(deleting, "AT_ONCE", 10)
    collection = collection_of(cast.instructor, {"many.jsonl": json_lines(numbered(35))})
    collection.assignments.add(cast.assignment)
    services.delete_collection(cast.instructor, collection)
    assert not services.collections_for(cast.admin).exists()
    assert not cast.assignment.collections.exists()
    services.save_collection(cast.instructor, Collection(name=collection.name))
    run_queue()
    assert (Source.objects.count(), Collection.objects.count(), index.opened().source_ids()) == (0, 1, set())


def test_reindex_drops_what_the_database_does_not_have(collection, capsys):
    Source.objects.filter(name="ice.txt").delete()
    call_command("reindex")
    assert "Indexed 1 sources" in capsys.readouterr().out
    assert index.opened().source_ids() == {collection.sources.get().pk}
