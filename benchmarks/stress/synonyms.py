"""Synonyms from the thesauri, put in the form of the word that they replace."""

from functools import cache

from lemminflect import getAllInflections
from wordfreq import zipf_frequency

from detectors.language.data import STOP_WORDS
from detectors.language.lemmas import lemma, russian
from training.coherence.thesauri import EnglishThesaurus, RussianThesaurus


def inflected_synonyms(word: str, language: str) -> list[str]:
    """The commonest first."""
    lower = word.lower()
    if lower in STOP_WORDS[language]:
        return []
    base = lemma(lower, language)
    inflect = _like_russian if language == "ru" else _like_english
    found = sorted(_thesaurus(language).synonyms(base), key=lambda other: (-zipf_frequency(other, language), other))
    forms = dict.fromkeys(form for other in found if (form := inflect(other, lower, base)) and form != lower)
    return [form.capitalize() if word[0].isupper() else form for form in forms]


@cache
def _thesaurus(language: str) -> RussianThesaurus | EnglishThesaurus:
    return RussianThesaurus() if language == "ru" else EnglishThesaurus()


def _like_russian(synonym: str, word: str, base: str) -> str | None:
    tag = russian().parse(word)[0].tag
    wanted = {tag.POS, tag.case, tag.number, tag.person, tag.tense, None if tag.POS == "NOUN" else tag.gender} - {None}
    forms = (parse.inflect(wanted) for parse in russian().parse(synonym))
    return next((str(form.word).replace("ё", "е") for form in forms if form), None)


def _like_english(synonym: str, word: str, base: str) -> str | None:
    if word == base:
        return synonym
    theirs = getAllInflections(synonym)
    tags = (tag for tag, forms in getAllInflections(base).items() if word in forms and tag in theirs)
    return next((str(theirs[tag][0]) for tag in tags), None)
