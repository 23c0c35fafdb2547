import pytest

from detectors.language.armenian import variety

EASTERN = "Ուսանողները գրադարանում կարդում են նոր գրքերը, որովհետև քննությունը սկսվելու է հաջորդ շաբաթվանից։"
WESTERN = "Ուսանողները գրադարանին մէջ նոր գիրքերը կը կարդան, որովհետեւ քննութիւնը յաջորդ շաբաթ պիտի սկսի։"
CLASSICAL = "Եւ եկեալ թագաւորն ի քաղաքն՝ ետես զզօրս իւր, եւ ասէ ցնոսա զամենայն զոր լուաւ ի նոցանէ։"


@pytest.mark.parametrize("dress", [str, str.upper, lambda text: "Abstract 2024. " * 40 + text])
@pytest.mark.parametrize(("text", "name"), [(EASTERN, "eastern"), (WESTERN, "western"), (CLASSICAL, "classical")])
def test_names_the_variety(text, name, dress):
    assert variety(dress(text)) == name


def test_the_ligature_does_not_decide():
    assert variety(EASTERN.replace("և", "եւ")) == "eastern"
    assert variety(WESTERN.replace("եւ", "և")) == "western"


def test_an_epigraph_does_not_decide_for_a_long_text():
    assert variety(f"{CLASSICAL} " * 3 + f"{EASTERN} " * 40) == "eastern"


@pytest.mark.parametrize("text", ["", "12345", "no Armenian here"])
def test_text_without_armenian_gets_the_commonest_variety(text):
    assert variety(text) == "eastern"
