import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.language.identify import identify
from detectors.language.sentences import LONGEST_SENTENCE, split, split_run_ins
from tests.reuse.texts import PEAT


@pytest.mark.parametrize(
    "sentences",
    [
        ["См. рис. 3 на с. 12.", "Это было в 2020 г.", "Затем А. С. Пушкина читали в г. Твери."],
        [
            "Dr. Who left at 3.30 p.m. on Friday.",
            "See p. 4, e.g. Table 2.",
            "He left the U.S.",
            "It was 1999.",
            "The end came!",
        ],
        ["He said: “It is late.", "We must go.”", "“Why?” she asked."],
        ["Ժամը 10:30 էր։", "Ինչո՞ւ ուշացար:", "Չգիտեմ։"],
        ["Am 3. Oktober kam z. B. Regen.", "Dann nicht mehr."],
        ["Il a dit : « C'est fini. »", "¿Por qué no?", "1. Introduction to it."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split(text)] == sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["Results of the second survey", "The replies came slowly at first."],
        ["She spent two long winters in The Hague and I never wrote to her there."],
    ],
)
def test_a_heading_run_into_its_paragraph_is_cut_off(parts):
    text = " ".join(parts)
    assert [text[start:end] for start, end in split_run_ins(text, split(text)[0], "en")] == parts


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('aA1я.!:։ \n"»([', max_size=60), st.integers(1, 40))
def test_sentences_are_short_and_lose_nothing(piece, times):
    text = piece * times
    spans = split(text)
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())
    assert all(0 < span.length <= LONGEST_SENTENCE for span in spans)


@pytest.mark.parametrize("language", PEAT)
def test_a_sentence_tells_its_language(language):
    assert [identify(sentence) for sentence in PEAT[language]] == [language] * 3


@pytest.mark.parametrize(
    "text",
    [
        "Le torbiere coprono solo il tre per cento delle terre, ma sono anche più ricche di carbonio delle foreste.",
        "As turfeiras não cobrem muito da terra, mas são mais ricas em carbono do que as florestas.",
        "Торфові болота займають лише три відсотки суходолу, і зберігають більше вуглецю, ніж усі ліси.",
        "泥炭地只占陆地面积的百分之三。",
    ],
)
def test_other_languages_are_not_taken_for_ours(text):
    assert identify(text) == "und"


def test_a_heading_takes_the_language_around_it():
    assert (identify("Introduction", "fr"), identify("Введение", "en")) == ("fr", "ru")
