"""Which rule a tag's edit falls under. The rule chooses the threshold and the explanation."""

from rapidfuzz.distance import OSA

from detectors.grammar.lexicon import ENGLISH, RUSSIAN, Lexicon
from detectors.grammar.tokens import is_word

_BY_ACTION = {
    "join": "one_word",
    "unhyphenate": "one_word",
    "hyphenate": "hyphen",
    "split": "two_words",
    "detach": "two_words",
    "upper": "capital_missing",
    "lower": "capital_extra",
    "prefix": "pre_pri",
}
_BY_FORM = {
    **dict.fromkeys(RUSSIAN.CASES, "case"),
    **dict.fromkeys(RUSSIAN.GENDERS, "gender"),
    **dict.fromkeys(RUSSIAN.NUMBERS, "number_agreement"),
    **dict.fromkeys((*RUSSIAN.PERSONS, "third"), "subject_verb"),
    **dict.fromkeys(RUSSIAN.TENSES, "verb_tense"),
    **dict.fromkeys(("base", "participle", "gerund"), "verb_form"),
    "plural": "plural",
    "singular": "singular",
}
_ARTICLES = frozenset({"a", "an", "the"})
_BY_PAIR = {
    frozenset(pair.split("/")): rule
    for rule, pairs in {
        "subject_verb": "is/are was/were has/have does/do doesn't/don't",
        "verb_tense": "is/was are/were has/had have/had will/would can/could did/do did/does",
        "number_agreement": "this/these that/those it/they it/them its/their his/their other/others",
        "preposition_form": "о/об о/обо об/обо в/во с/со к/ко",
    }.items()
    for pair in pairs.split()
}


def rule_of(tag: str, word: str, before: str, lexicon: Lexicon) -> str:
    """`word` is the tagged token and `before` the one before it, both in lower case."""
    action, _, argument = tag.partition(":")
    match action:
        case "insert":
            return {",": "comma_missing", "-": "dash_missing"}.get(argument) or f"{_kind(argument, lexicon)}_missing"
        case "delete":
            return "comma_extra" if word == "," else f"{_kind(word, lexicon)}_extra"
        case "replace":
            return _replacement_rule(word, argument, lexicon)
        case "respell":
            return "confused_word" if lexicon.knows(word) else "spelling"
        case "form":
            return _form_rule(argument, word, before, lexicon)
        case "ending" if lexicon is RUSSIAN:
            return "tsya" if argument.endswith("ся") else "double_n"
        case "ending":
            return "apostrophe" if "'" in argument else "word_form"
    return _BY_ACTION[action]


def _kind(word: str, lexicon: Lexicon) -> str:
    if not is_word(word):
        return "punctuation"
    return "article" if word in _ARTICLES else "preposition" if word in lexicon.prepositions else "word"


def _replacement_rule(old: str, new: str, lexicon: Lexicon) -> str:
    if rule := _BY_PAIR.get(frozenset({old, new})):
        return rule
    if (kind := _kind(new, lexicon)) != "word" and kind == _kind(old, lexicon):
        return f"{kind}_wrong"
    if {old, new} & {"be", "been", "being"}:
        return "verb_form"
    return "confused_word" if OSA.distance(old, new) <= min(2, len(new) // 2) else "word_wrong"


def _form_rule(form: str, word: str, before: str, lexicon: Lexicon) -> str:
    if lexicon is ENGLISH:
        if form == "base" and word.endswith("s") and before not in ("to", "can", "will", "may", "should", "not"):
            return "subject_verb"
        return _BY_FORM.get(form, "verb_form") if form != "past" else "verb_tense"
    tag = RUSSIAN.parses(word)[0].tag
    if tag.POS == "VERB" and form not in RUSSIAN.TENSES:
        return "subject_verb"
    if tag.POS == "NOUN" and form in RUSSIAN.NUMBERS:
        return "plural" if form == "plur" else "singular"
    return "number_agreement" if form in RUSSIAN.GENDERS and tag.number == "plur" else _BY_FORM[form]
