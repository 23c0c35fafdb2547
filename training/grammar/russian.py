"""Errors of Russian essays: mostly commas and spelling, then agreement and government."""

from detectors.grammar.lexicon import RUSSIAN
from training.grammar.errors import (
    Error,
    Recipe,
    Site,
    Word,
    affixes,
    lost_capital,
    misspell,
    stray,
    stray_after,
    swaps,
    table,
    wrong_capital,
)

_WRITTEN_APART = dict(
    pair.split("/")[::-1]
    for pair in (
        "так/также то/тоже что/чтобы что/чтоб по/поэтому по/потому за/зато при/притом при/причем в/впоследствии "
        "в/вследствие не/несмотря по/поскольку от/отсюда от/оттуда от/отчасти за/зачастую на/наверху на/насквозь "
        "в/вдобавок в/вместо в/вместе на/навстречу на/наконец на/например на/наоборот в/вначале с/сначала в/вскоре "
        "в/вновь на/навсегда на/насколько на/настолько на/намного на/надолго в/вообще в/впервые в/вокруг от/оттого "
        "и/итак с/сразу на/напротив на/насчет в/ввиду по/поистине по/поневоле в/вполне в/вовсе во/вовремя в/вдруг "
        "с/сверху с/снизу в/вверх в/вниз в/вдали за/затем в/впереди по/поначалу на/наизусть в/вправду"
    ).split()
)
_WRITTEN_TOGETHER = {
    "так": "же",
    "то": "же есть",
    "что": "бы",
    "все": "же",
    "в": "виду течение целом общем итоге конце начале основном связи результате результате отличие виде",
    "за": "счет рубежом то тем",
    "по": "этому тому сути",
    "при": "этом том чем",
    "потому": "что",
    "как": "будто",
    "на": "встречу счет",
}
_PREPOSITIONS = {
    "в": "на на к с о по",
    "на": "в в к о за",
    "о": "про в за",
    "об": "о",
    "обо": "о об",
    "во": "в",
    "со": "с",
    "ко": "к",
    "к": "в на для с",
    "из": "с от",
    "с": "из от в со",
    "от": "из с у",
    "для": "к на",
    "по": "на в о",
    "за": "на о",
    "у": "в от",
}


def _mark_parts(words: list[Word]) -> None:
    for word in words:
        if word.text[0].isalpha() and RUSSIAN.knows(word.lower):
            word.part = str(RUSSIAN.parses(word.lower)[0].tag.POS)


def _inflected(forms: str) -> Error:
    def make(site: Site) -> bool:
        word = site.word.lower
        tag = RUSSIAN.parses(word)[0].tag
        form = site.pick(forms)
        # The word's true grammeme is the best name for the way back.
        if form in RUSSIAN.CASES:
            back = [tag.case, *RUSSIAN.CASES]
        elif form in RUSSIAN.PERSONS or form in RUSSIAN.TENSES:
            back = [tag.person if form in RUSSIAN.PERSONS else tag.tense]
        else:
            back = ["plur"] if tag.number == "plur" else ["sing" if tag.POS == "NOUN" else tag.gender, "sing"]
        return site.write(RUSSIAN.inflect(word, form), *(f"form:{name}" for name in back if name))

    return Error(1.0, make)


def _at(rate: float, error: Error) -> Error:
    return error._replace(rate=rate)


def _similar_ending(site: Site) -> bool:
    """Endings that sound alike when unstressed: в здание, о жизне, синем."""
    word = site.word.lower
    pairs = (("и", "е"), ("е", "и"), ("им", "ем"), ("ем", "им"), ("ым", "ом"), ("ом", "ым"), ("ой", "ый"), ("ые", "ыи"))
    for right, wrong in pairs:
        if len(word) > 4 and word.endswith(right):
            spoiled = word.removesuffix(right) + wrong
            if not RUSSIAN.knows(spoiled):
                return site.write(spoiled, f"respell:{word}")
            names = [RUSSIAN.parses(word)[0].tag.case, *RUSSIAN.CASES]
            return site.write(spoiled, *(f"form:{name}" for name in names if name))
    return False


def _drop_comma(site: Site) -> bool:
    """Writers seldom forget the comma before что or но, and often the one that closes a phrase."""
    drilled = site.near(1).lower in ("что", "но", "а", "чтобы", "потому") or site.near(1).lower.startswith("котор")
    return site.rng.random() < (0.3 if drilled else 1) and site.drop()


def _double_n(site: Site) -> bool:
    word = site.word.lower
    for ending in "аоы":
        if word.endswith("н" + ending) and not word.endswith("нн" + ending):
            return site.write(f"{word[:-1]}н{ending}", f"ending:нн{ending}>н{ending}")
    return False


def _cut_negation(site: Site) -> bool:
    word = site.word.lower
    return word[:2] in ("не", "ни") and len(word) > 4 and RUSSIAN.knows(word[2:]) and site.cut(word[:2], "join")


def _cut_hyphen(site: Site) -> bool:
    word = site.word.lower
    return word.count("-") == 1 and word.replace("-", "").isalpha() and site.cut(word.partition("-")[0], "hyphenate")


def _glue_phrase(site: Site) -> bool:
    return site.near(1).lower in _WRITTEN_TOGETHER[site.word.lower].split() and site.glue("")


def _glue_negation(site: Site) -> bool:
    likely = RUSSIAN.knows("не" + site.near(1).lower) or site.rng.random() < 0.15
    return likely and site.glue("")


def _stray_hyphen(site: Site) -> bool:
    pair = f"{site.word.lower} {site.near(1).lower}"
    return (pair.endswith((" же", " бы", " ли", " будто", " есть", " сути")) or "друг друг" in pair) and site.glue("-")


def _comma_after_opening(site: Site) -> bool:
    """The commonest stray comma sets off an opening adverbial or a long subject: "В этом романе, автор..."."""
    opening = all(word.text != "," and word.part != "VERB" for word in site.words[: site.at])
    return opening and site.near(-1).part in ("NOUN", "ADVB", "NPRO") and site.add_before(",")


_CASES = "nomn nomn gent gent accs datv ablt loct"
RECIPE = Recipe(
    RUSSIAN,
    _mark_parts,
    table(
        (",", Error(0.36, _drop_comma, True)),
        ("-", Error(0.35, Site.drop, True)),
        (":", Error(0.15, Site.drop, True)),
        *swaps(0.15, {"-": ", , :", ":": ", , -"}, True),
        *swaps(0.008, {",": "- :"}, True),
        ("и или", Error(0.07, stray(","), True)),
        ("как", Error(0.3, stray(","), True)),
        ("что чем", Error(0.1, stray(","), True)),
        (
            "однако поэтому также ведь даже именно вдруг все-таки тоже потом затем но вот итоге этом этому менее",
            Error(0.15, stray_after(","), True),
        ),
        ("PRTF", Error(0.05, stray(","), True)),
        ("VERB NOUN NPRO PRTS PREP", Error(0.025, _comma_after_opening, True)),
        ("*", Error(0.006, stray(","), True)),
        ("*", Error(0.001, stray("-"), True)),
        ("*", Error(0.0007, stray(":"), True)),
        (" ".join(_WRITTEN_APART), Error(0.22, lambda site: site.cut(_WRITTEN_APART[site.word.lower], "join"))),
        (" ".join(_WRITTEN_TOGETHER), Error(0.3, _glue_phrase)),
        ("не", Error(0.15, _glue_negation)),
        *swaps(0.015, {"не": "ни"}),
        *swaps(0.25, {"ни": "не"}),
        *swaps(0.025, _PREPOSITIONS),
        *swaps(0.12, {word: _PREPOSITIONS[word] for word in ("об", "обо", "во", "со", "ко")}),
        ("в на с о к", Error(0.012, Site.drop)),
        ("VERB INFN", Error(0.25, affixes("ending", "тся/ться ться/тся"))),
        ("PRTS ADJS", Error(0.25, _double_n)),
        ("NOUN", _at(0.035, _inflected(_CASES))),
        ("NOUN", _at(0.008, _inflected("sing plur"))),
        ("NOUN ADJF PRTF", Error(0.025, _similar_ending)),
        ("ADJF NPRO NUMR", _at(0.03, _inflected(_CASES))),
        ("PRTF", _at(0.12, _inflected(_CASES))),
        ("ADJF PRTF ADJS PRTS", _at(0.04, _inflected("masc femn neut plur plur"))),
        ("VERB", _at(0.06, _inflected("masc femn neut plur plur sing sing"))),
        ("VERB", _at(0.012, _inflected("1per 2per 3per past pres"))),
        ("*", Error(0.15, _cut_negation)),
        ("*", Error(0.2, _cut_hyphen)),
        ("*", Error(0.1, _stray_hyphen)),
        ("*", Error(0.08, affixes("prefix", "при/пре пре/при"))),
        ("*", Error(0.025, misspell)),
        ("*", Error(0.012, lost_capital)),
        ("NOUN ADJF", Error(0.003, wrong_capital)),
    ),
)
