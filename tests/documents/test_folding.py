import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detectors.documents import from_text
from detectors.language.folding import fold, folded_text
from tests.documents.essay import METHOD

ENGLISH = "A small river is rarely on a city map, yet it takes almost all of the rain. We walked a mile along one."
ARMENIAN = "Փոքր գետերը հազվադեպ են հայտնվում քաղաքի քարտեզներում, թեեւ հենց նրանք են ընդունում անձրեւի ողջ հոսքը։"
TO_LATIN = str.maketrans("аеорсхуАЕОРСХ", "aeopcxyAEOPCX")
TO_CYRILLIC = str.maketrans("aeopcxAEOPCX", "аеорсхАЕОРСХ")
AWKWARD = st.text(
    st.sampled_from([*"aoc ео \n\r\t-—*_`>[](.…ևՈ՞ﬁ𝐚ё«", "\u200b", "\u00ad", "\u0301", "\u00a0"]) | st.characters()
)


def codes(text):
    return {flag.code for flag in from_text(text).flags}


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("«Ёлка» — это… „ель“", '"Елка" - это... "ель"'),
        ("l’été\u00a0est  ﬁni", "l'été est fini"),
        ("Ինչո՞ւ և", "Ինչու եւ"),
        ("и\u0306од и за\u0301мок, cafe\u0301", "йод и замок, café"),
        ("𝐛𝐨𝐥𝐝 ｗｉｄｅ m²", "bold wide m²"),
        (
            "пере-\nнос и кто-\nто, Schwarz-\nWeiß, Vor-\nund Nachteile",
            "перенос и кто-то, Schwarz-Weiß, Vor- und Nachteile",
        ),
        ("a river—\nwide and slow", "a river-wide and slow"),
        ("soft\u00ad\nness", "softness"),
        ("э т о  ч у ж о й  т е к с т", "это чужой текст"),
        ("**bold**, _thin_ and [a link](https://example.org/a), but a_b_c * 2", "bold, thin and a link, but a_b_c * 2"),
        ("Oн пoшёл c нeй co двopa, a мы ocтaлиcь", "Он пошел с ней со двора, а мы остались"),
        ("Он пошёл c ней co двора, a мы остались", "Он пошел с ней со двора, а мы остались"),
    ],
)
def test_fold(written, folded):
    assert folded_text(written) == folded


@pytest.mark.parametrize(
    "text",
    [
        "В XX веке страны OPEC и фирма Apple открыли Web-сайты, а фильм Once Upon a Time вышел позже.",
        "The letters СССР stand for the Soviet Union, and 5 μm is small; ΔT is not.",
        "Նա աշխատում է Google-ում եւ կարդում է The Cat on a Hot Tin Roof պիեսը։",
    ],
)
def test_honest_mixtures_of_alphabets_are_left_alone(text):
    assert folded_text(text) == text
    assert not codes(text)


@pytest.mark.parametrize(
    ("text", "disguise", "code"),
    [
        (METHOD, lambda text: text.translate(TO_LATIN), "homoglyphs"),
        (ENGLISH, lambda text: text.translate(TO_CYRILLIC), "homoglyphs"),
        (ENGLISH, lambda text: text.replace("o", "ο").replace("a", "а"), "homoglyphs"),
        (ARMENIAN, lambda text: text.replace("ո", "n").replace("հ", "h"), "homoglyphs"),
        (METHOD, lambda text: text.replace("о", "о\u200b"), "invisible_characters"),
        (METHOD, lambda text: "\u00ad".join(text), "invisible_characters"),
        (METHOD, lambda text: "  ".join(" ".join(word) for word in re.sub("[,.]", "", text).split()), "spaced_letters"),
    ],
)
def test_a_disguise_is_undone_and_flagged_in_its_place(text, disguise, code):
    honest = "Эта часть написана честно, и в ней нет ни одной подменённой буквы. " * 8
    document = from_text(f"{honest}\n\n{disguise(text)}\n\n{honest}")
    (flag,) = document.flags
    assert flag.code == code
    assert len(honest) <= flag.start < flag.end <= len(document.text) - len(honest)
    assert re.findall(r"\w+", folded_text(disguise(text))) == re.findall(r"\w+", folded_text(text))


@pytest.mark.parametrize(
    "text",
    [
        METHOD.replace("сто", "cто", 1).replace(" с ", " c "),
        "\ufeff" + METHOD.replace("русла ", "рус\u200bла \u200b\u200e"),
        "Из\u00adме\u00adря\u00adли ши\u00adри\u00adну и глу\u00adби\u00adну ре\u00adки каж\u00adдые сут\u00adки.",
        "Р Е Ф Е Р А Т\n\n" + METHOD,
        "The alphabet: a b c d e f g h i j k l m n o p q r s t u v w x y z, A B C D E F G H I J K L M N O P Q R S T",
        "r e s u l t = m u l t i p l y ( a , b ) ; // c o m p u t e  t h e  p r o d u c t  o f  a  p o l y n o m i a l",
        "A family: 👨\u200d👩\u200d👧 " * 10,
    ],
)
def test_slips_and_typesetting_are_not_flagged(text):
    assert not codes(text)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(AWKWARD)
def test_every_character_maps_back_in_order(text):
    folded = fold(text)
    spans = [folded.original(at, at + 1) for at in range(len(folded.text))]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert spans == sorted(spans)
    assert "  " not in folded.text
    for character, (start, end) in zip(folded.text, spans, strict=True):
        if character in "bdf19":
            assert character in folded_text(text[start:end])


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.randoms(use_true_random=False))
def test_disguised_words_are_located_exactly(rng):
    def disguise(word):
        cut = rng.randrange(1, len(word))
        return rng.choice([word, word.translate(TO_LATIN), word[:cut] + "\u200b" + word[cut:]])

    words = [word for word in re.findall(r"\w+", METHOD) if len(word) > 2]
    written = [disguise(word) for word in words]
    document = from_text("".join(word + rng.choice([" ", "  ", "\u00a0", ". Да "]) for word in written))
    found = [
        (word[0], document.text[slice(*sentence.locate(*word.span()))])
        for sentence in document.sentences
        for word in re.finditer(r"\w{3,}", sentence.text)
    ]
    assert found == list(zip(map(folded_text, words), written, strict=True))
