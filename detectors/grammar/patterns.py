"""Errors that a pattern finds for certain, with no need of the tagger."""

import re
from collections.abc import Callable, Iterator

from detectors.grammar.drafts import Proposal
from detectors.grammar.lexicon import ENGLISH, RUSSIAN, Lexicon
from detectors.grammar.tokens import Edit, in_case_of

CERTAIN = 0.99

_Pattern = tuple[str, re.Pattern[str], Callable[[str, re.Match[str]], str]]


def _pattern(rule: str, regex: str, mend: Callable[[str, re.Match[str]], str]) -> _Pattern:
    """`mend` rewrites the first group of `regex`, which starts a word."""
    return rule, re.compile(rf"(?<![\w'-])(?:{regex})(?![\w'-])"), mend


def _hyphenated(words: str, _: re.Match[str]) -> str:
    return words.replace(" ", "-")


def _joined(words: str, _: re.Match[str]) -> str:
    return words.replace(" ", "").replace("-", "")


def _right_article(article: str, found: re.Match[str]) -> str:
    word = found[2]
    # "An historic" and "an herb" are a matter of accent, and "A" before these words is a label, as in "type A is".
    if word.startswith(("hist", "herb")) or word in ("and", "or", "is", "are", "in", "on", "of", "as", "at", "if"):
        return article
    is_variable = found.string.endswith(("Let ", "let ", "letter ", "variable "), 0, found.start())
    if not ENGLISH.lemmas(word) or is_variable or (article == "A" and found.start()):
        return article
    return in_case_of(article, ENGLISH.indefinite_article(word))


def _in_the_dative(noun: str, found: re.Match[str]) -> str:
    """Only for a noun that cannot be read as a dative already, and stands right after the preposition."""
    parses = RUSSIAN.parses(noun)
    is_genitive = parses[0].tag.POS == "NOUN" and parses[0].tag.case == "gent"
    if not is_genitive or any(parse.tag.case == "datv" for parse in parses):
        return noun
    return RUSSIAN.inflect(noun, "datv") or noun


def _for_a_plural_subject(verb: str, found: re.Match[str]) -> str:
    noun = found[0].split()[1]
    return (ENGLISH.inflect(noun, "singular") and ENGLISH.inflect(verb, "base")) or verb


_SPACING = (
    ("spacing", re.compile(r"(?<=[^\W\d_]{2})( ,| ;)(?= [^\W\d_])"), lambda mark, _: mark.strip()),
    ("spacing", re.compile(r"(?<=[^\W\d_]{3})( ?,)(?=[^\W\d_]{3})"), lambda mark, _: ", "),
)
_QUESTION_WORDS = "[Кк]то|[Кк]ого|[Кк]ому|[Кк]ем|[Чч]то|[Чч]его|[Чч]ему|[Чч]ем|[Гг]де|[Кк]уда|[Кк]огда|[Кк]ак[а-я]{0,3}"
_PATTERNS: dict[str, tuple[_Pattern, ...]] = {
    "ru": (
        *_SPACING,
        _pattern("word_repeated", r"((в|на|с|по|из|от|для|к|при|что|не|и) \2)", lambda _, found: found[2]),
        _pattern("hyphen", rf"((?:{_QUESTION_WORDS}) нибудь|[Вв]се таки|[Кк]ое (?:{_QUESTION_WORDS}))", _hyphenated),
        _pattern("hyphen", r"([Ии]з за|[Ии]з под|[Кк]ак(?:ой|ая|ое|ие|их|им|ого|ую) (?:то|либо))", _hyphenated),
        _pattern("hyphen", r"([Вв]о первых|[Вв]о вторых|[Вв] третьих)(?=,)", _hyphenated),
        _pattern("one_word", r"([Пп]о-этому|[Пп]о скольку|[Вв] последствии|[Нн]и кто|[Нн]и когда)", _joined),
        _pattern("case", r"(?:[Сс]огласно|[Вв]опреки) ([а-я]{4,})", _in_the_dative),
        _pattern("preposition_form", r"([Оо]) [аиоуэ][а-я]{2,}", lambda word, _: word + "б"),
    ),
    "en": (
        *_SPACING,
        _pattern("word_repeated", r"(([Tt]he|an|of|to|and|for|with|are|be) (?i:\2))", lambda _, found: found[2]),
        _pattern(
            "apostrophe",
            r"((?:[Dd]o|[Dd]oes|[Dd]id|[Ii]s|[Aa]re|was|were|has|have|could|should|would)nt)",
            lambda word, _: word[:-1] + "'t",
        ),
        _pattern(
            "subject_verb", r"^(?:These|Those|Many|Several) [a-z]+s ([a-z]{3,}s) (?:an?|the)", _for_a_plural_subject
        ),
        _pattern("a_an", r"([Aa]n?) ([a-z]{3,})(?:-\w+)*", _right_article),
        _pattern("confused_word", r"(?:could|should|would|must) (of) (?:been|had|done|gone|known)", lambda *_: "have"),
        _pattern("capital_missing", r"(i)(?:'m|'ve|'ll| am| think| have| believe| want| was)", lambda *_: "I"),
        _pattern(
            "singular",
            r"((?:[Ii]nformation|[Ee]quipment|[Aa]dvice|[Kk]nowledge|[Ff]urniture|[Ss]oftware|[Hh]omework|[Ll]uggage)s)",
            lambda word, _: word[:-1],
        ),
    ),
}


def certain_errors(text: str, lexicon: Lexicon) -> Iterator[Proposal]:
    for rule, pattern, mend in _PATTERNS[lexicon.language]:
        for found in pattern.finditer(text):
            if (mended := mend(found[1], found)) != found[1]:
                yield Proposal(Edit(*found.span(1), mended), rule, CERTAIN)
