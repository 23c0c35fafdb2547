import bz2
import gzip
import io
import json
import lzma
import zipfile

import pytest

from detectors.documents import limits
from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Details
from plagcheck.sources.bulk.files import entries
from plagcheck.sources.bulk.mediawiki import prose
from tests.sources.samples import BEES, GLACIERS, LIGHTHOUSES, json_lines, numbered, wiki_dump, wiki_page, zipped


def loaded(content, name):
    results = (entry.loaded() for entry in entries(io.BytesIO(content), name))
    return [(details, text.code if isinstance(text, Refused) else text) for details, text in results]


def by_name(content, name):
    return {details.name: text for details, text in loaded(content, name)}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_json_lines_carry_their_details_however_compressed(pack):
    record = {"text": GLACIERS, "Title": "Rock\nflour", "authors": ["One", {"name": "Two"}], "date": "2019-03-01"}
    content = pack(json_lines([record | {"url": "https://example.org/a"}, {"text": BEES, "url": "javascript:x"}]))
    assert loaded(content, "papers.jsonl") == [
        (Details("Rock flour", "Rock flour", "One, Two", 2019, "https://example.org/a"), GLACIERS),
        (Details("papers.jsonl:2"), BEES),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_windows_saves_them(encoding):
    line = json.dumps({"name": "маяк", "text": LIGHTHOUSES + "\r\n\u2028."}, ensure_ascii=False)
    assert by_name(f"\r\n{line}\r\n\r\n".encode(encoding), "A.JSONL") == {"маяк": LIGHTHOUSES + "\n\u2028."}


def test_a_bad_line_costs_only_itself():
    legacy = json.dumps({"text": LIGHTHOUSES}, ensure_ascii=False).encode("cp1251")
    lines = [b'{"text": "cut', b"[1]", b'{"body": "x"}', b'{"text": " "}', legacy, b'{"text": "a \\ud83d b"}']
    assert list(by_name(b"\n".join(lines), "a.jsonl").values()) == [
        *("corrupt_file", "corrupt_file", "no_text", "no_text", "corrupt_file", "a ? b")
    ]


def test_a_json_list_is_refused_with_the_remedy():
    with pytest.raises(Refused, match="one object on each line"):
        loaded(json.dumps(numbered(2), indent=2).encode(), "a.json")


def test_a_text_that_looks_like_json_is_a_document():
    assert by_name(b'{"so" begins this essay', "a.txt") == {"a.txt": '{"so" begins this essay'}


def test_a_dump_gives_the_newest_text_of_articles_only():
    dump = wiki_dump(
        wiki_page("Rock flour & ice?", "An old text.", GLACIERS + "[[Категория:Лёд]]"),
        wiki_page("Flour", "#REDIRECT [[Rock flour]]", redirect=True),
        wiki_page("Talk:Flour", BEES, namespace=1),
    )
    url = "https://wiki.example.org/wiki/Rock_flour_%26_ice%3F"
    expected = [(Details("Rock flour & ice?", "Rock flour & ice?", "Example Wiki", 2021, url), GLACIERS)]
    halves = bz2.compress(dump[:300]) + bz2.compress(dump[300:])  # As in Wikipedia's "multistream" dumps.
    assert loaded(dump, "dump.xml") == loaded(halves, "dump.xml.bz2") == expected


def test_wiki_markup_becomes_what_a_reader_sees():
    markup = (
        "{{Infobox|name=x}}\n'''Silt''' is [[sediment|fine]] [[rock]]<ref name=a>{{cite|''t}}</ref>&nbsp;"
        "({{lang|fr|limon}}).<!-- hidden -->\n[[File:A.jpg|thumb|A [[river]]]]\n== Uses ==\n"
        "{| class=x\n| cell\n|}\nSee [https://example.org the survey].\n* bricks\n* fields\n[[Category:Soil]]"
    )
    assert prose(markup) == "Silt is fine rock (limon).\n\nUses\n\nSee the survey.\n\nbricks\n\nfields"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("Silt<ref name=a/> is<ref>a <i>b</i></ref> fine<ref name=b>c</ref>.", "Silt is fine."),
        ("{{quote|[[Sum|a = b]] holds{{efn|[[note]]}}}}", "a = b holds"),
        ("{{ Lang-de |[[Löss]]}} and {{language|x}}clay", "Löss and clay"),
        ("{{a|{{b|{{c|{{d}}}}}}}}Silt{{{1|}}} [[Rock:flour]]s", "Silt Rock:flours"),
        ("[[File:A.jpg|thumb|[[river]] and [[sea|ocean]]]]Silt", "Silt"),
    ],
)
def test_simple_markup_inside_other_markup(markup, shown):
    assert prose(markup) == shown


def test_a_cut_dump_gives_what_it_has_and_then_says_so():
    whole = gzip.compress(wiki_dump(*(wiki_page(f"Page {n}", f"{GLACIERS} {n**9}") for n in range(2000))))
    found = []
    with pytest.raises(Refused, match="cut short"):
        found.extend(entries(io.BytesIO(whole[: len(whole) // 2]), "dump.xml.gz"))
    assert 500 < len(found) < 2000


def test_an_archive_skips_junk_names_refusals_and_opens_bulk_files():
    archive = zipped(
        {
            "year/ice.txt": GLACIERS,
            "__MACOSX/year/._ice.txt": b"\0\5",
            "year/~$ice.docx": b"\0\5",
            "year/empty.txt": "",
            "more.jsonl.gz": gzip.compress(json_lines(numbered(1))),
            "inner.zip": zipped({"bees.txt": BEES}),
        }
    )
    assert by_name(archive, "all.zip") == {
        "ice.txt": GLACIERS,
        "empty.txt": "no_text",
        "note-0": numbered(1)[0]["text"],
        "inner.zip": "unsupported_format",
    }


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_cyrillic_names_that_are_not_marked_as_utf8(encoding):
    name = "маяк".encode(encoding)
    archive = zipped({"x" * len(name) + ".txt": LIGHTHOUSES}).replace(b"x" * len(name), name)
    assert list(by_name(archive, "a.zip")) == ["маяк.txt"]


@pytest.mark.parametrize(
    "table",
    [
        "file,title,author,year\nice.txt,Лёд,Автор,2018\n".encode(),
        "Архив\r\n\r\nYear;File ;Title;Author\r\n2018;ICE.txt;Лёд;Автор\r\n;;;\r\n".encode("cp1251"),
        "file\ttitle\tauthor\tyear\nice.txt\tЛёд\tАвтор\t2018.0\n".encode("utf-16"),
    ],
)
def test_a_catalogue_describes_the_files_beside_it(table):
    archive = zipped({"2018/ice.txt": GLACIERS, "2018/sources.csv": table, "ice.txt": BEES})
    assert [details for details, _ in loaded(archive, "a.zip")] == [
        Details("ice.txt", "Лёд", "Автор", 2018),
        Details("ice.txt"),
    ]


def test_a_catalogues_row_that_matches_no_file_is_reported():
    archive = zipped({"2018/ice.txt": GLACIERS, "sources.csv": "file,title\nice.txt,Ice"})
    assert [text for _, text in loaded(archive, "a.zip")] == [GLACIERS, "corrupt_file"]


def test_a_catalogue_without_a_header_stops_the_import():
    with pytest.raises(Refused, match=r"sources\.csv"):
        loaded(zipped({"ice.txt": GLACIERS, "sources.csv": "ice.txt,Ice"}), "a.zip")


def test_a_member_past_the_limit_is_not_unpacked(monkeypatch):
    archive = zipped({"big.txt": "a " * 1000})
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    assert by_name(archive, "a.zip") == {"big.txt": "too_large"}


def test_a_broken_archive_is_refused():
    with pytest.raises(Refused, match="damaged"):
        loaded(zipped({"ice.txt": GLACIERS})[:-30], "a.zip")
