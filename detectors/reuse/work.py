"""The checked work, prepared for matching: its searchable sentences, with misspelled words restored."""

from collections.abc import Iterator
from itertools import chain

from detectors.documents.model import BlockKind, Document
from detectors.language.sentences import split_run_ins
from detectors.language.spelling import restore
from detectors.language.words import TOKEN
from detectors.reuse.texts import Text, Unit
from detectors.reuse.verbatim import Copies
from detectors.spans import Span

FEWEST_REWORDED_WORDS = 12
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
        """The sentence for LaBSE. One odd word is more likely a rare term than a typo, and LaBSE can read those."""
        text = self.units[number].text
        typed, meant = self.unit_words[number], self.meant_words[number]
        if sum(a != b for a, b in zip(typed, meant, strict=True)) < 2:
            return text
        words = iter(meant)
        return TOKEN.sub(lambda found: _in_case_of(found[0], next(words)), text)


def _meant(unit: Unit, words: list[str]) -> list[str]:
    """An unknown capitalised word is a name, unless the words around it are misspelled too."""

    def restored(capitalised_too: bool) -> Iterator[str]:
        for at, (written, word) in enumerate(zip(TOKEN.findall(unit.text), words, strict=True)):
            ordinary = written.islower() or (written.istitle() and (capitalised_too or not at))
            yield restore(word, unit.language) if ordinary else word

    meant = list(restored(capitalised_too=False))
    return list(restored(capitalised_too=True)) if sum(map(str.__ne__, meant, words)) >= 2 else meant


def _in_case_of(written: str, word: str) -> str:
    if written.lower() == word:
        return written
    return word.capitalize() if written[0].isupper() else word
