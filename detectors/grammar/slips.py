"""How people misspell: pairs of (right, wrong) letters. The speller undoes them and the error generator makes them."""


def _pairs(both_ways: str, one_way: str) -> list[tuple[str, str]]:
    mutual, single = ([pair.partition("/")[::2] for pair in pairs.split()] for pairs in (both_ways, one_way))
    return [*mutual, *((wrong, right) for right, wrong in mutual), *single]


def _doubled(letters: str) -> str:
    return " ".join(f"{letter * 2}/{letter}" for letter in letters)


SLIPS = {
    "ru": _pairs(
        "о/а е/и е/я и/я з/с д/т б/п в/ф г/к ж/ш и/ы и/й е/э ъ/ь ться/тся ше/шо же/жо че/чо ще/що це/цо ут/ат ют/ят "
        "стн/сн здн/зн вств/ств сч/щ чн/шн ча/чя ща/щя чу/чю щу/щю жа/же ча/чи ща/ще шь/ш щь/щ чь/ч жь/ж "
        + _doubled("нслмпртфкб"),
        "ъ/ ь/ тс/ц тся/ца дц/ц ого/ово его/ево аст/авст асн/астн усн/устн ущ/ующ нц/нтц лнц/нц нщ/ньщ чн/чьн",
    ),
    "en": _pairs(
        "a/e e/i a/o i/y o/u e/o a/i ie/ei c/s s/z c/k ph/f ou/o ea/e ee/ea ee/e ai/a au/a ur/er ti/si ti/ci "
        "ance/ence able/ible ly/ely al/le " + _doubled("bcdfglmnprst"),
        "e/ gh/ sc/s ck/k wh/w rn/r nm/m ous/us ally/ly ing/eing ied/yed ies/ys ue/u ua/au",
    ),
}
