"""Errors of English learners: articles, noun number, prepositions and verb forms, then commas and spelling."""

from collections.abc import Callable

from detectors.grammar.lexicon import ENGLISH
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

_CLOSED = {
    word: part
    for part, words in {
        "PREP": " ".join(ENGLISH.prepositions) + " like than around despite via per",
        "DET": "the a an this these those my your his her its our their some any no each every another both several",
        "PRON": "i you he she it we they who which that there what me him us them",
        "MODAL": "can could will would should may might must shall cannot do does did don't doesn't didn't can't",
        "BE": "is are was were be been being am",
        "HAVE": "has have had having",
        "CONJ": "and or but because if when while although so whether where how why",
        "ADV": "not also only even still often just then very always never however thus",
    }.items()
    for word in words.split()
}
_PREPOSITIONS = {
    "of": "for for in in on to about from with",
    "in": "on on on at at to for of into with during",
    "to": "for for for with in at on of into towards",
    "for": "to to to of of in on with about",
    "on": "in in in at to for of about with",
    "with": "to to by in of for on",
    "at": "in in in on on to for",
    "by": "with with from in of through",
    "from": "of of in by to with since",
    "about": "of on for with to",
    "into": "in in to to",
    "as": "like for to",
    "over": "in on",
    "through": "by with in",
    "during": "in at for",
    "between": "among of",
    "among": "between in",
    "within": "in",
    "against": "to with",
    "than": "then then that as to",
}
_AGREEMENT = {
    "is": "are",
    "are": "is",
    "was": "were",
    "were": "was",
    "has": "have",
    "have": "has",
    "does": "do",
    "do": "does",
    "doesn't": "don't",
    "don't": "doesn't",
}
_TENSE = {
    "is": "was was be",
    "are": "were were be",
    "was": "is",
    "were": "are",
    "has": "had",
    "have": "had",
    "had": "has have",
    "will": "would",
    "would": "will",
    "can": "could",
    "could": "can",
    "did": "do does",
    "be": "is been being are",
    "been": "be being",
    "being": "be been",
}
_CONFUSED = {
    "their": "there its his they",
    "there": "their it",
    "its": "it's their their",
    "it's": "its",
    "they": "it",
    "them": "it they",
    "these": "this",
    "those": "that",
    "this": "these",
    "many": "much",
    "much": "many",
    "fewer": "less",
    "other": "another others",
    "another": "other",
    "others": "other",
    "who": "which",
    "whose": "who's which",
    "which": "who what",
    "too": "to",
    "your": "you're you",
    "you're": "your",
    "affect": "effect",
    "effect": "affect",
    "lose": "loose",
    "whether": "weather",
    "lives": "life live",
    "life": "live",
    "then": "than",
    "where": "were",
}
_DERIVATIONS = (
    "ly/ /ly ily/y bly/ble ally/ nce/nt nt/nce ncy/nt nt/ncy al/ /al ic/y y/ic ical/y y/ical tion/te te/tion "
    "ion/ /ion ment/ /ment ful/ /ful ity/ ity/e e/ity ness/ y/ /y ty/ /ty ous/ ive/ion ion/ive"
)


def _mark_parts(words: list[Word]) -> None:
    """A rough part of speech from the dictionary and the neighbours. It only decides where errors are likely."""
    before = Word("", False, "EDGE")
    for at, word in enumerate(words):
        after = words[at + 1].lower if at + 1 < len(words) else ""
        word.part = _part(word, before, after, first=at == 0)
        if word.part != "ADV":
            before = word


def _part(word: Word, before: Word, after: str, first: bool) -> str:
    if word.lower in _CLOSED:
        return _CLOSED[word.lower]
    if not word.text[0].isalpha():
        return "NUMBER" if word.text[0].isdigit() else "MARK"
    options = ENGLISH.lemmas(word.lower)
    if word.text[0].isupper() and not (first and options):
        return "NAME"
    if "VERB" in options:
        participle = word.lower.endswith(("ed", "ing", "en"))
        if participle and before.part == "DET":
            return "NOUN" if "NOUN" in options else "ADJ"
        takes_object = _CLOSED.get(after) == "DET" or after in ("that", "it", "them", "us")
        if (
            len(options) == 1
            or before.part in ("MODAL", "PRON")
            or (before.lower == "to" and word.lower in options["VERB"])
            or (participle and ("NOUN" not in options or before.part in ("BE", "PREP")))
            or (takes_object and before.part in ("NOUN", "NAME", "CONJ", "MARK"))
            or (before.part == "NOUN" and before.lower.endswith("s") and after != "of")
        ):
            return "VERB"
    if "ADJ" in options and ("NOUN" not in options or (after.isalpha() and after not in _CLOSED)):
        return "ADJ"
    return "ADV" if "ADV" in options and "NOUN" not in options else "NOUN"


def _reform(right: str, wrong: str) -> Callable[[Site], bool]:
    """Write one of the `wrong` forms for a word that has the form `right`."""
    return lambda site: site.write(ENGLISH.inflect(site.word.lower, site.pick(wrong)), f"form:{right}")


def _needless_plural(site: Site) -> bool:
    return (site.near(1).part != "NOUN" or site.rng.random() < 0.3) and _reform("singular", "plural")(site)


def _needless_article(articles: str) -> Callable[[Site], bool]:
    def make(site: Site) -> bool:
        if site.near(-1).part not in ("PREP", "VERB", "CONJ", "MARK", "EDGE", "BE", "HAVE", "PRON"):
            return False
        article = site.pick(articles)
        return site.add_before(ENGLISH.indefinite_article(site.word.lower) if article == "a" else article)

    return make


def _drop_article(site: Site) -> bool:
    """Learners lose an article most often before an adjective, and seldom in a set phrase."""
    return (site.near(1).part == "ADJ" or site.rng.random() < 0.75) and site.drop()


def _indefinite_for_definite(site: Site) -> bool:
    return site.swap(ENGLISH.indefinite_article(site.near(1).lower))


def _needless_preposition(site: Site) -> bool:
    return site.near(-1).part == "VERB" and site.add_before(site.pick("to to about on on for of with in at"))


def _needless_helper(site: Site) -> bool:
    before = site.near(-1)
    if before.part == "MODAL":
        return site.add_before(site.pick("to be be"))
    plural = before.lower.endswith("s") or before.lower in ("we", "they", "you", "people")
    return before.part in ("NOUN", "PRON") and site.add_before(site.pick("are are have" if plural else "is is has"))


def _lose_possessive(site: Site) -> bool:
    word = site.word.lower
    if not word.endswith("'s"):
        return False
    return site.write(word[:-2] + site.rng.choice(["", "s"]), "ending:s>'s", "ending:>'s")


def _cut_compound(site: Site) -> bool:
    word = site.word.lower
    if word.count("-") == 1 and word.replace("-", "").isalpha():
        return site.cut(word.partition("-")[0], "hyphenate")
    firsts = ("can", "every", "some", "any", "with", "them", "over", "under", "out", "further", "more", "life", "now")
    first = next((first for first in firsts if word.startswith(first) and len(word) > len(first) + 2), "")
    return bool(first) and ENGLISH.zipf(word[len(first) :]) > 4 and ENGLISH.knows(word) and site.cut(first, "join")


def _glue_phrase(site: Site) -> bool:
    phrases = ("a lot", "in fact", "every day", "may be", "each other", "at least", "even though", "as well")
    return f"{site.word.lower} {site.near(1).lower}" in phrases and site.glue("")


def _drop_comma(site: Site) -> bool:
    """The comma after an opening phrase is a rule; most others are the writer's choice."""
    if site.near(1).lower in ("and", "or", "but"):
        return False
    opening = all(word.text != "," for word in site.words[: site.at])
    return (opening or site.rng.random() < 0.4) and site.drop()


RECIPE = Recipe(
    ENGLISH,
    _mark_parts,
    table(
        ("the", Error(0.19, _drop_article)),
        ("a an", Error(0.27, _drop_article)),
        ("the", Error(0.015, _indefinite_for_definite)),
        ("a an", Error(0.07, lambda site: site.swap("the"))),
        ("NOUN", Error(0.2, _reform("plural", "singular"))),
        ("NOUN", Error(0.035, _needless_plural)),
        ("NOUN ADJ", Error(0.13, _needless_article("the the the the a"))),
        ("NAME", Error(0.03, _needless_article("the"))),
        *swaps(0.14, _AGREEMENT),
        *swaps(0.035, _TENSE),
        *swaps(0.06, _CONFUSED),
        *swaps(0.07, {word: options for word, options in _PREPOSITIONS.items() if word not in ("of", "to")}),
        *swaps(0.03, {word: _PREPOSITIONS[word] for word in ("of", "to", "on", "at", "into")}),
        ("to of in for on with at as from about", Error(0.03, Site.drop)),
        ("is are be been was have has", Error(0.035, Site.drop)),
        ("that it and which who", Error(0.01, Site.drop)),
        ("VERB", Error(0.22, _reform("third", "base base base base base base gerund past"))),
        ("VERB", Error(0.11, _reform("base", "third third third gerund gerund past past"))),
        ("VERB", Error(0.14, _reform("participle", "base base base base gerund third past"))),
        ("VERB", Error(0.03, _reform("past", "base participle"))),
        ("VERB", Error(0.14, _reform("gerund", "base base base base past third"))),
        ("ADJ", Error(0.06, _reform("participle", "base base gerund"))),
        ("having", Error(0.1, _reform("gerund", "base"))),
        ("VERB", Error(0.03, _needless_helper)),
        ("DET NOUN ADJ", Error(0.03, _needless_preposition)),
        ("NOUN ADJ ADV VERB", Error(0.03, affixes("ending", _DERIVATIONS))),
        (",", Error(0.22, _drop_comma, True)),
        ("that because and which", Error(0.02, stray(","), True)),
        ("that although but because", Error(0.015, stray_after(","), True)),
        ("BE MODAL HAVE", Error(0.012, stray(","), True)),
        ("*", Error(0.001, stray(","), True)),
        ("*", Error(0.3, _lose_possessive)),
        ("*", Error(0.08, _cut_compound)),
        ("a in every may each at even as", Error(0.1, _glue_phrase)),
        ("*", Error(0.012, misspell)),
        ("*", Error(0.012, lost_capital)),
        ("NOUN", Error(0.002, wrong_capital)),
    ),
)
