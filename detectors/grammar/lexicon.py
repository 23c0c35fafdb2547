"""What the tagger knows about single words. Every word handed in is in lower case, with е for ё."""

import math
import re
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import dawg

from detectors.cache import prepared
from detectors.language.lemmas import is_known, russian
from detectors.language.spelling import ALPHABETS

LANGUAGES = ("ru", "en")
_REMEMBERED = 100_000


class Lexicon(ABC):
    language: str
    alphabet: str
    keys: str
    """What a writer may have failed to type."""
    forms: tuple[str, ...]
    """What `inflect` can be asked for."""
    prepositions: frozenset[str]

    @abstractmethod
    def knows(self, word: str) -> bool: ...

    @abstractmethod
    def inflect(self, word: str, form: str) -> str | None:
        """Another form of the word, if it has one."""

    @abstractmethod
    def traits(self, word: str) -> list[str]:
        """Facts of morphology, as inputs of the tagger."""

    @abstractmethod
    def is_common(self, word: str) -> bool:
        """Whether the word is no name, so that it has a capital only at the start of a sentence."""

    def offers(self, word: str) -> bool:
        """Whether the speller may suggest the word."""
        return self.knows(word)

    def is_native(self, word: str) -> bool:
        return not word.strip(self.alphabet + "-'")

    def zipf(self, word: str) -> float:
        """log10 of occurrences in a billion words; 0 for a word never seen."""
        centibels = self._rarities.get(word)
        return 0.0 if centibels is None else math.log10(10 ** (-centibels / 100)) + 9

    def letters_after(self, beginning: str) -> str:
        """Those with which some word that was ever seen goes on."""
        return "".join(letter for letter in self.keys if self._rarities.has_keys_with_prefix(beginning + letter))

    @cached_property
    def _rarities(self) -> dawg.IntCompletionDAWG:
        """wordfreq's own table takes most of a second to load, and this one a few milliseconds."""

        def write(path: Path) -> None:
            from wordfreq import get_frequency_list

            bands = enumerate(get_frequency_list(self.language))
            dawg.IntCompletionDAWG((word, centibels) for centibels, words in bands for word in words).save(str(path))

        return dawg.IntCompletionDAWG().load(str(prepared(f"frequencies-{self.language}.dawg", write)))


class Russian(Lexicon):
    language = "ru"
    alphabet = keys = ALPHABETS["ru"]
    CASES = ("gent", "nomn", "accs", "datv", "ablt", "loct")
    GENDERS = ("masc", "femn", "neut")
    NUMBERS = ("sing", "plur")
    PERSONS = ("3per", "1per", "2per")
    TENSES = ("past", "pres")
    forms = (*CASES, *GENDERS, *NUMBERS, *PERSONS, *TENSES)
    prepositions = frozenset(
        "в во на с со о об обо к ко по из от для за у при до про над под перед через без между из-за".split()
    )
    _NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad", "Abbr"})
    # Variants that the dictionary lists but a corrector should not offer.
    _MARKED = frozenset("Infr Slng Arch Erro Dist Abbr V-oy V-ey V-be V-en V-ie V-bi V-sh V-ej gen2 loc2 voct".split())

    def knows(self, word: str) -> bool:
        return is_known(word, "ru") and any(
            "Erro" not in parse.tag and "Dist" not in parse.tag for parse in self.parses(word)
        )

    @staticmethod
    @lru_cache(_REMEMBERED)
    def parses(word: str) -> list[Any]:
        return list(russian().parse(word))

    def inflect(self, word: str, form: str) -> str | None:
        return self._inflect(word, form) if self.knows(word) else None

    @classmethod
    @lru_cache(_REMEMBERED)
    def _inflect(cls, word: str, form: str) -> str | None:
        parses = cls.parses(word)
        for parse in parses[:4]:
            wanted = cls._grammemes(parse.tag, form)
            if wanted is None or parse.score < parses[0].score / 10:
                continue
            other = parse.inflect(wanted)
            if other is None or (other.tag.grammemes - parse.tag.grammemes) & cls._MARKED:
                continue
            if (text := str(other.word).replace("ё", "е")) != word:
                return text
        return None

    @classmethod
    def _grammemes(cls, tag: Any, form: str) -> set[str] | None:
        """A tag names one grammeme; the rest stay as they are, or follow from it."""
        if form in cls.CASES:
            return {form} if tag.case else None
        if form in cls.GENDERS:
            agrees = tag.POS in ("ADJF", "ADJS", "PRTF", "PRTS") or (tag.POS == "VERB" and tag.tense == "past")
            return {form, "sing"} if agrees else None
        if form in cls.NUMBERS:
            return {form} if tag.number else None
        if tag.POS != "VERB" or tag.mood != "indc":
            return None
        if form in cls.PERSONS:
            return {form} if tag.person else None
        return {"pres", "3per"} if form == "pres" else {"past"}

    def traits(self, word: str) -> list[str]:
        parses = self.parses(word)
        likely = [parse.tag for parse in parses[:8] if parse.score >= parses[0].score / 20]
        first = likely[0]
        return [
            f"{first.POS} {first.tense} {first.transitivity} {first.animacy}",
            *sorted({f"may be {tag.POS}" for tag in likely}),
            *sorted({f"{tag.case}" for tag in likely} | {f"{tag.number} {tag.gender} {tag.person}" for tag in likely}),
            *sorted({f"{tag.case} {tag.number} {tag.gender}" for tag in likely if tag.case}),
            *sorted({name for tag in likely for name in tag.grammemes & self._NAMES}),
            f"lemma {parses[0].normal_form}" if self.zipf(parses[0].normal_form) > 4.3 else "rare lemma",
        ]

    def is_common(self, word: str) -> bool:
        return self.knows(word) and not self.parses(word)[0].tag.grammemes & self._NAMES


class English(Lexicon):
    language = "en"
    alphabet = ALPHABETS["en"]
    keys = alphabet + "'"
    _PENN = {
        "plural": ("NOUN", "NNS"),
        "singular": ("NOUN", "NN"),
        "third": ("VERB", "VBZ"),
        "base": ("VERB", "VB"),
        "participle": ("VERB", "VBN"),
        "past": ("VERB", "VBD"),
        "gerund": ("VERB", "VBG"),
    }
    forms = tuple(_PENN)
    prepositions = frozenset(
        "of in to for on with at by from about into as over through during between among within towards toward "
        "under against without after before upon across since throughout onto".split()
    )
    _CONTRACTION = re.compile(r"(?:n't|'(?:s|re|ve|ll|d|m))$")
    _VOWEL_SOUND = re.compile(
        r"(?!eu|ewe|one(?:$|-|ness)|once|u[bcfgklrstv][aeiou]|uni(?![mnd])|unid[i]|unim[o]|unani|ukr)[aeiou]"
        r"|hour|honest|hono|heir"
    )

    def knows(self, word: str) -> bool:
        stem = self._CONTRACTION.sub("", word) or word
        return word in ("can't", "won't", "shan't") or bool(self.lemmas(stem)) or is_known(stem, "en")

    def offers(self, word: str) -> bool:
        # The dictionary has many words too obscure to be what a student meant.
        return self.zipf(word) > 1.5 and self.knows(word)

    @staticmethod
    @lru_cache(_REMEMBERED)
    def lemmas(word: str) -> dict[str, tuple[str, ...]]:
        """By universal part of speech."""
        from lemminflect import getAllLemmas

        return dict(getAllLemmas(word))

    def inflect(self, word: str, form: str) -> str | None:
        other = self._form(word, form)
        return other if other != word and other and self.zipf(other) else None

    @classmethod
    @lru_cache(_REMEMBERED)
    def _form(cls, word: str, form: str) -> str | None:
        from lemminflect import getAllInflections

        part, penn = cls._PENN[form]
        if not (lemmas := cls.lemmas(word).get(part)):
            return None
        table = getAllInflections(lemmas[0], part)
        # The table leaves out a participle that equals the past tense.
        spellings = table.get(penn) or (table.get("VBD") if penn == "VBN" else None)
        return str(spellings[0]) if spellings else None

    def traits(self, word: str) -> list[str]:
        traits = [f"may be {part}" for part in sorted(self.lemmas(word))]
        for form in self.forms:
            if other := self._form(word, form):
                # "Evidences" is far rarer than "evidence", and that says more of countability than a dictionary.
                lead = max(-6, min(6, round(2 * (self.zipf(other) - self.zipf(word)))))
                traits.append(f"is {form}" if other == word else f"{form} leads by {lead}")
        lemma = next(iter(self.lemmas(word).values()), (word,))[0]
        return [*traits, f"lemma {lemma}" if self.zipf(lemma) > 4.3 else "rare lemma"]

    def is_common(self, word: str) -> bool:
        return word != "i" and bool(self.lemmas(word.removesuffix("'s")))

    def indefinite_article(self, word: str) -> str:
        return "an" if self._VOWEL_SOUND.match(word) else "a"


RUSSIAN, ENGLISH = Russian(), English()


def lexicon_of(language: str) -> Lexicon:
    return {"ru": RUSSIAN, "en": ENGLISH}[language]
