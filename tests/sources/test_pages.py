from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from plagcheck.sources import search, services
from plagcheck.sources.models import Collection, Source
from tests.cast import change, client_for, hand_in, run_queue
from tests.sources.samples import BEES, GLACIERS, LIGHTHOUSES, collection_of, json_lines, numbered, upload


@pytest.fixture
def collection(cast):
    record = {"title": "<b>Маяки</b>", "author": "Береговая служба", "text": LIGHTHOUSES + " <script>"}
    return collection_of(cast.instructor, {"ice.txt": GLACIERS, "one.jsonl": json_lines([record])})


def test_an_instructor_makes_fills_and_deletes_a_collection(cast):
    client = client_for(cast.instructor)
    page = client.post(reverse("sources:create"), {"name": "Readings"})["Location"]
    assert "already have" in client.post(reverse("sources:create"), {"name": "Readings"}).text
    files = [SimpleUploadedFile(name, text.encode()) for name, text in {"bees.txt": BEES, "blank.txt": ""}.items()]
    assert "data-poll" in client.post(page, {"files": files}, follow=True).text
    run_queue()
    finished = client.get(page + "contents/").text
    assert "data-poll" not in finished
    assert "Searchable sources: 1." in finished
    assert "no visible text" in finished

    source = Source.objects.get()
    edit = reverse("sources:edit_source", args=[source.pk])
    assert client.post(edit, {"url": "javascript://example.org/%0aalert(1)"}).status_code == 200
    assert "Waggle dance" in client.post(edit, {"title": "Waggle dance", "year": 2001}, follow=True).text
    client.post(reverse("sources:delete_source", args=[source.pk]))
    assert not Source.objects.exists()
    client.post(page + "delete/")
    assert not Collection.objects.exists()


@pytest.mark.parametrize(
    ("query", "expected"),
    [("БЕРЕГОВАЯ", "Маяки"), ("капитан вспышки", "Маяки"), ("glacier: (lake", "ice.txt"), ("zebra\0*", None)],
)
def test_search_by_description_or_by_words_in_any_form(cast, collection, query, expected):
    page = client_for(cast.instructor).get(collection.get_absolute_url(), {"q": query})
    assert [expected in str(hit.source) for hit in page.context["hits"]] == [True] * bool(expected)


def test_a_changed_title_is_found_in_any_case(cast, collection):
    source = collection.sources.first()
    source.title = "Трёхмерные КАРТЫ, 100% точные"
    services.describe_source(cast.instructor, source)
    assert search.labelled(collection, "карты ТРЕХМЕРН 100%") == [source.pk]
    assert search.labelled(collection, "к_рты") == []


def test_a_sources_text_and_title_stay_text(cast, collection):
    source = collection.sources.get(language="ru")
    page = client_for(cast.instructor).get(source.get_absolute_url(), {"start": 11, "end": 16}).text
    assert '<mark id="passage">маяка</mark>' in page
    assert "&lt;script&gt;" in page
    assert "<b>" not in page


def test_a_colleague_reads_a_shared_collection_and_changes_nothing(cast, collection):
    source, job = collection.sources.first(), collection.imports.first()
    reading = [
        collection.get_absolute_url(),
        reverse("sources:contents", args=[collection.pk]),
        source.get_absolute_url(),
    ]
    changing = [
        collection.get_absolute_url(),
        *(reverse(f"sources:{name}", args=[collection.pk]) for name in ("edit", "delete")),
        *(reverse(f"sources:{name}", args=[source.pk]) for name in ("edit_source", "delete_source")),
        reverse("sources:remove_import", args=[job.pk]),
    ]
    colleague, student = client_for(cast.other_instructor), client_for(cast.student)
    assert {colleague.get(url).status_code for url in reading} == {404}
    change(collection, shared=True)
    assert {colleague.get(url).status_code for url in reading} == {200}
    assert {student.get(url).status_code for url in [*reading, reverse("sources:list")]} == {404}
    assert {client.post(url).status_code for url in changing for client in (colleague, student)} == {404}


def test_an_import_that_does_not_move_says_so(cast, collection):
    upload(cast.instructor, collection, {"bees.txt": BEES})
    client = client_for(cast.instructor)
    assert "No import has moved" not in client.get(collection.get_absolute_url()).text
    collection.imports.update(updated_at=timezone.now() - timedelta(minutes=6))
    assert "No import has moved" in client.get(collection.get_absolute_url()).text


def test_a_kept_work_has_no_page_as_a_source(cast):
    services.keep_work(work := hand_in(cast.student, cast.assignment), GLACIERS)
    assert client_for(cast.admin).get(work.source.get_absolute_url()).status_code == 404


def test_queries_do_not_grow_with_the_collection(cast, collection, django_assert_max_num_queries):
    upload(cast.instructor, collection, {"many.jsonl": json_lines(numbered(120))})
    run_queue()
    client = client_for(cast.instructor)
    with django_assert_max_num_queries(12):
        assert len(client.get(collection.get_absolute_url(), {"page": 3}).context["hits"]) == 22
