"""The checked work, prepared for matching: its searchable sentences, with misspelled words restored."""

from itertools import chain

from detectors.documents.model import BlockKind, Document
from detectors.language.lexicon import lexicon
from detectors.language.sentences import split_run_ins
from detectors.language.spelling import restore
from detectors.language.terms import term
from detectors.language.words import TOKEN
from detectors.reuse.texts import Text, Unit
from detectors.reuse.verbatim import Copies
from detectors.spans import Span

FEWEST_REWORDED_WORDS = 12
FAMILIAR_RANK = 6000
NOT_SEARCHED = (BlockKind.TITLE_PAGE, BlockKind.CONTENTS, BlockKind.BIBLIOGRAPHY)


class Work(Text):
    def __init__(self, document: Document) -> None:
        self.document = document
        units = []
        self.blocks: list[int] = []
        """The number of each unit's paragraph."""
        for sentence in document.sentences:
            if sentence.kind not in NOT_SEARCHED:
                for within in split_run_ins(sentence.text, Span(0, len(sentence.text)), sentence.language):
                    units.append(Unit(sentence.language, sentence.folded, sentence.span.start, within))
                    self.blocks.append(sentence.block)
        super().__init__(document.text, document.language, units)
        self.meant_words = [_meant(unit, words) for unit, words in zip(units, self.unit_words, strict=True)]
        self.copies = Copies([self.words, list(chain.from_iterable(self.meant_words))])

    def is_long_enough(self, units: range) -> bool:
        """Whether likeness in meaning can tell anything about these sentences."""
        return self.first_words[units.stop] - self.first_words[units.start] >= FEWEST_REWORDED_WORDS

    def meant_text(self, number: int) -> str:
        """The sentence for LaBSE. One odd word is likelier a rare term than a typo, unless it is near a common one."""
        text, language = self.units[number].text, self.units[number].language
        meant = self.meant_words[number]
        mended = [word for typed, word in zip(self.unit_words[number], meant, strict=True) if typed != word]
        if not mended or (len(mended) == 1 and not _is_familiar(mended[0], language)):
            return text
        words = iter(meant)
        return TOKEN.sub(lambda found: _in_case_of(found[0], next(words)), text)


def _meant(unit: Unit, words: list[str]) -> list[str]:
    """An unknown capitalised word is a name, unless it is one edit from a familiar word or stands among typos."""
    written = TOKEN.findall(unit.text)
    guesses = [
        restore(word, unit.language) if form.islower() or form.istitle() else word
        for form, word in zip(written, words, strict=True)
    ]
    if any(guess != word and form.islower() for form, word, guess in zip(written, words, guesses, strict=True)):
        return guesses
    return [
        guess if guess == word or _is_familiar(guess, unit.language) else word
        for word, guess in zip(words, guesses, strict=True)
    ]


def _is_familiar(word: str, language: str) -> bool:
    key = term(word, language)
    return not key or (len(word) > 4 and lexicon(language).ranks.get(key, FAMILIAR_RANK) < FAMILIAR_RANK)


def _in_case_of(written: str, word: str) -> str:
    if written.lower() == word:
        return written
    return word.capitalize() if written[0].isupper() else word
