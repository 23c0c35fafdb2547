"""Every rule's category and its one-line explanation, in English and Russian."""

from typing import NamedTuple

from detectors.grammar.findings import Correction


class Wording(NamedTuple):
    en: str
    ru: str

    def in_language(self, language: str) -> str:
        return self.ru if language.startswith("ru") else self.en


CATEGORIES = {
    "punctuation": Wording("Punctuation", "Пунктуация"),
    "spelling": Wording("Spelling", "Орфография"),
    "agreement": Wording("Agreement", "Согласование"),
    "case": Wording("Case and government", "Падеж и управление"),
    "article": Wording("Articles", "Артикли"),
    "preposition": Wording("Prepositions", "Предлоги"),
    "number": Wording("Noun number", "Число существительного"),
    "verb": Wording("Verb forms", "Формы глагола"),
    "wording": Wording("Words", "Словоупотребление"),
}

_RULES = {
    "punctuation": {
        "comma_missing": Wording("A comma is missing here.", "Здесь пропущена запятая."),
        "comma_extra": Wording("This comma is not needed.", "Эта запятая лишняя."),
        "dash_missing": Wording("A dash is missing here.", "Здесь пропущено тире."),
        "punctuation_missing": Wording("The mark “{new}” is missing here.", "Здесь пропущен знак «{new}»."),
        "punctuation_extra": Wording("The mark “{old}” is not needed.", "Знак «{old}» здесь лишний."),
        "punctuation_wrong": Wording("Use “{new}” here, not “{old}”.", "Здесь нужен знак «{new}», а не «{old}»."),
        "spacing": Wording(
            "A space goes after this mark, not before it.", "Пробел ставится после знака препинания, а не перед ним."
        ),
    },
    "spelling": {
        "spelling": Wording("“{old}” looks like a misspelling of “{new}”.", "Похоже на ошибку в слове «{new}»."),
        "tsya": Wording(
            "The infinitive ends in -ться and the third person in -тся: “{new}”.",
            "В неопределённой форме пишется -ться, в третьем лице — -тся: «{new}».",
        ),
        "pre_pri": Wording(
            "The prefixes пре- and при- differ in meaning: “{new}”.",
            "Приставки пре- и при- различаются по смыслу: «{new}».",
        ),
        "double_n": Wording("Mind the single or double н: “{new}”.", "Проверьте, одна здесь н или две: «{new}»."),
        "one_word": Wording("Here “{new}” is one word.", "Здесь «{new}» пишется слитно."),
        "two_words": Wording("Here “{new}” is written as separate words.", "Здесь «{new}» пишется раздельно."),
        "hyphen": Wording("“{new}” takes a hyphen.", "«{new}» пишется через дефис."),
        "capital_missing": Wording("“{new}” takes a capital letter.", "«{new}» пишется с прописной буквы."),
        "capital_extra": Wording("“{new}” needs no capital letter here.", "Здесь «{new}» пишется со строчной буквы."),
        "apostrophe": Wording("Mind the apostrophe: “{new}”.", "Проверьте апостроф: «{new}»."),
        "confused_word": Wording(
            "“{old}” is easily confused with “{new}”, which fits here.",
            "«{old}» легко спутать с «{new}»; здесь нужно второе.",
        ),
    },
    "agreement": {
        "subject_verb": Wording(
            "The verb must agree with its subject: “{new}”.", "Сказуемое согласуется с подлежащим: «{new}»."
        ),
        "gender": Wording("The words must agree in gender: “{new}”.", "Слова должны согласоваться в роде: «{new}»."),
        "number_agreement": Wording(
            "The words must agree in number: “{new}”.", "Слова должны согласоваться в числе: «{new}»."
        ),
    },
    "case": {
        "case": Wording("The phrase calls for another case: “{new}”.", "Здесь нужен другой падеж: «{new}»."),
    },
    "article": {
        "article_missing": Wording("An article is missing: “{new}”.", "Пропущен артикль: «{new}»."),
        "article_extra": Wording("No article is needed here.", "Артикль здесь не нужен."),
        "article_wrong": Wording(
            "“{new}” fits here better than “{old}”.", "Здесь нужен артикль «{new}», а не «{old}»."
        ),
        "a_an": Wording(
            "Write “an” before a vowel sound and “a” before any other.",
            "Перед гласным звуком пишется «an», перед согласным — «a».",
        ),
    },
    "preposition": {
        "preposition_missing": Wording("A preposition is missing: “{new}”.", "Пропущен предлог: «{new}»."),
        "preposition_extra": Wording("No preposition is needed here.", "Предлог здесь не нужен."),
        "preposition_wrong": Wording(
            "The usual preposition here is “{new}”, not “{old}”.", "Здесь нужен предлог «{new}», а не «{old}»."
        ),
        "preposition_form": Wording(
            "Before this word the preposition takes the form “{new}”.", "Перед этим словом предлог имеет форму «{new}»."
        ),
    },
    "number": {
        "plural": Wording("The plural is needed here: “{new}”.", "Здесь нужно множественное число: «{new}»."),
        "singular": Wording("The singular is needed here: “{new}”.", "Здесь нужно единственное число: «{new}»."),
    },
    "verb": {
        "verb_form": Wording(
            "The verb needs another form here: “{new}”.", "Здесь нужна другая форма глагола: «{new}»."
        ),
        "verb_tense": Wording("The verb needs another tense here: “{new}”.", "Здесь нужно другое время: «{new}»."),
    },
    "wording": {
        "word_form": Wording(
            "Another form of the word fits here: “{new}”.", "Здесь нужна другая форма слова: «{new}»."
        ),
        "word_missing": Wording("A word is missing: “{new}”.", "Пропущено слово: «{new}»."),
        "word_extra": Wording("“{old}” is not needed here.", "Слово «{old}» здесь лишнее."),
        "word_repeated": Wording("“{old}” is written twice.", "Слово «{old}» написано дважды."),
        "word_wrong": Wording("“{new}” fits here better than “{old}”.", "Здесь лучше подходит «{new}», а не «{old}»."),
    },
}
CATEGORY_OF = {rule: category for category, rules in _RULES.items() for rule in rules}


def category_name(category: str, language: str) -> str:
    """The name in Russian for "ru", and in English for any other language."""
    return CATEGORIES[category].in_language(language) if category in CATEGORIES else category


def explain(correction: Correction, language: str) -> str:
    """One line of plain text, not HTML. A stored correction whose rule is no longer known keeps its own message."""
    rule = correction["rule"]
    if rule not in CATEGORY_OF:
        return correction["message"]
    old, new = (" ".join(part.split()) for part in (correction["original"], correction["replacement"]))
    return _RULES[CATEGORY_OF[rule]][rule].in_language(language).format(old=old, new=new)
