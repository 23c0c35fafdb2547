"""Third-person pronouns that agree in gender and number with a noun of the sentence before."""

import re
from collections.abc import Iterator
from functools import lru_cache

from detectors.coherence.lexicon import lexicon
from detectors.coherence.words import Word, Words
from detectors.language.lemmas import russian

Agreement = frozenset[str]
_NONE: Agreement = frozenset()


def _pronouns(**forms_by_agreement: str) -> dict[str, Agreement]:
    return {form: frozenset(kinds.split("_")) for kinds, forms in forms_by_agreement.items() for form in forms.split()}


_PRONOUNS = {
    "ru": _pronouns(
        masc="он",
        neut="оно",
        masc_neut="его него ему нему нем",
        femn="она ее нее ей ней ею нею",
        plur="они их них ими ними",
        masc_neut_plur="им ним",
    ),
    "en": _pronouns(masc="he him his", femn="she her hers", neut="it its", plur="they them their theirs"),
}
_MEN = frozenset("mr sir man boy father son brother husband king prince uncle gentleman".split())
_WOMEN = frozenset("mrs ms miss woman girl mother daughter sister wife queen princess aunt lady actress".split())
_PLURAL = frozenset("people police".split())
_BEFORE_NOUN = frozenset("a an the this these those his her its their our my your of".split())
_BEFORE_THING = frozenset("a an the in at into".split())
# "It is clear that", "it takes an hour to", "makes it hard to": these refer to nothing.
_EMPTY_IT = re.compile(
    r"it(?:'s| (?:\w+ )?(?:is|was|be|been|seems?|seemed|appears?|takes|took|turns|turned|becomes?|became|remains))"
    r"(?: [\w']+){0,4}? (?:that|to|whether|if|how|why)\b|it(?: \w+){1,2} (?:to|that) ",
    re.IGNORECASE,
)
_MOST_WORDS_BEFORE_PRONOUN = 20


def references(first: Words, second: Words) -> Iterator[tuple[Word | None, Word]]:
    """The pronouns of `second` that nothing before them in it explains, each with its likeliest antecedent or None."""
    pronouns = _PRONOUNS.get(second.language, {})
    for at, word in enumerate(second.all[:_MOST_WORDS_BEFORE_PRONOUN]):
        wanted = pronouns.get(word.lemma)
        if not wanted or _is_abbreviation(word) or (word.lemma == "it" and _EMPTY_IT.match(second.text, word.start)):
            continue
        if not any(wanted & _agreement(second, before) for before in range(at)):
            yield _antecedent(first, wanted), word


def _antecedent(sentence: Words, wanted: Agreement) -> Word | None:
    """The first word that agrees, since that is usually the subject. A pronoun counts: the chain goes on."""
    agreeing = [word for at, word in enumerate(sentence.all) if wanted & _agreement(sentence, at)]
    return agreeing[0] if agreeing else None


def _agreement(sentence: Words, at: int) -> Agreement:
    word = sentence.all[at]
    if not word.stem and word.lemma not in _MEN | _WOMEN:
        return _PRONOUNS[sentence.language].get(word.lemma, _NONE)
    if sentence.language == "ru":
        return _russian_agreement(word.text.lower(), is_name=at > 0 and word.text.istitle())
    return _english_agreement(word, sentence.all[at - 1].lemma if at else "")


@lru_cache(maxsize=50_000)
def _russian_agreement(word: str, is_name: bool) -> Agreement:
    tag = russian().parse(word)[0].tag
    if tag.POS != "NOUN":
        return frozenset({"masc", "femn"}) if is_name and tag.POS is None else _NONE
    if tag.number == "plur":
        return frozenset({"plur"})
    either = tag.gender is None or (is_name and "Fixd" in tag)
    return frozenset({"masc", "femn"} if either else {str(tag.gender)})


def _english_agreement(word: Word, previous: str) -> Agreement:
    noun_class = lexicon("en")(word.lemma).noun_class
    lower = word.text.lower()
    if lower in _PLURAL or (lower != word.lemma and lower.endswith(("s", "en", "a")) and noun_class):
        return frozenset({"plur"}) if noun_class != "other" or (lower.endswith("s") and previous) else _NONE
    if word.lemma in _MEN | _WOMEN:
        return frozenset({"masc" if word.lemma in _MEN else "femn"})
    if word.text[0].isupper() and (previous or not noun_class):
        is_thing = previous in _BEFORE_THING or word.text.isupper()
        return frozenset({"neut"} if is_thing else {"masc", "femn"} if noun_class in ("", "person") else {"neut"})
    if noun_class == "person":
        return frozenset({"masc", "femn"})
    if noun_class == "group":
        return frozenset({"neut", "plur"})
    return frozenset({"neut"}) if noun_class == "thing" or previous in _BEFORE_NOUN else _NONE


def _is_abbreviation(word: Word) -> bool:
    return word.text.isupper()
