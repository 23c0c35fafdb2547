import lxml.html
import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from plagcheck.reports.display.figures import percent, percent_of_whole
from plagcheck.reports.display.markup import LONGEST_PARAGRAPH, Mark, Pin, marked_text


def parsed(text, marks=(), pins=(), blocks=()):
    return lxml.html.fragment_fromstring(str(marked_text(text, blocks, marks, pins)), create_parent="div")


def squeezed(text):
    return "".join(text.split())


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_overlapping_marks_cover_exactly_their_characters(data):
    text = "я" + data.draw(st.text("ab <>&\"'\n🌊𝒙և", max_size=40))
    offsets = st.integers(0, len(text))
    cuts = sorted(data.draw(st.sets(offsets, max_size=6)))
    blocks = [{"start": start, "end": end, "kind": "prose"} for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    spans = data.draw(st.lists(st.tuples(offsets, offsets).map(sorted), max_size=6))
    marks = [Mark(start, end, "match", f"m{number}") for number, (start, end) in enumerate(spans)]
    pins = [Pin(at, "fix", "#", trails=at % 2 == 0) for at in data.draw(st.lists(offsets, max_size=3))]

    root = parsed(text, marks, pins, blocks)

    expected = list(text)
    for pin in sorted(pins, reverse=True):
        expected.insert(pin.at, "#")
    assert squeezed(root.text_content()) == squeezed("".join(expected))
    for mark in marks:
        pieces = [one.text or "" for one in root.iter("span") if mark.key in one.get("data-f").split()]
        assert squeezed("".join(pieces)) == squeezed(text[mark.start : mark.end])


def test_a_trailing_pin_stays_with_its_paragraph():
    blocks = [{"start": 0, "end": 3, "kind": "prose"}, {"start": 3, "end": 6, "kind": "prose"}]
    root = parsed("onetwo", pins=[Pin(3, "number", "1"), Pin(3, "fix", ".", trails=True)], blocks=blocks)
    assert [paragraph.text_content() for paragraph in root] == ["one.", "1two"]


@pytest.mark.parametrize("word", ["word ", "x"])
def test_an_endless_paragraph_is_cut_and_nothing_is_lost(word):
    text = word * 20_000
    root = parsed(text)
    assert max(len(paragraph.text) for paragraph in root) <= LONGEST_PARAGRAPH
    assert "".join(paragraph.text for paragraph in root) == text


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0%"), (0.0002, "<0.1%"), (0.4116, "41.2%"), (0.9998, ">99.9%"), (1.0, "100%")]
)
def test_rounding_never_hides_a_match(share, shown):
    assert percent(share) == shown


def test_printed_shares_add_up_in_the_readers_notation():
    with translation.override("ru"):
        printed = percent_of_whole({"matched": 0.59249, "cited": 0.06103, "self_cited": 0, "original": 0.34648})
    assert list(printed.values()) == ["59,2%", "6,1%", "0%", "34,7%"]
