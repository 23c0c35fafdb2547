"""What the corrector must leave alone, as far as only the whole document can tell."""

import re
from collections import Counter
from functools import cached_property

from detectors.documents.model import BlockKind, Document, Sentence
from detectors.grammar.drafts import Proposal
from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.speller import is_slip
from detectors.spans import Span, inside, union

_VERBATIM = re.compile(
    r"`[^`\n]{1,200}`|\$(?=[^\s\d])[^$\n]{1,200}(?<=\S)\$|\\\(.{1,200}?\\\)"  # code and formulas in a line
    r"|(?<![\w.@/\\-])[\w.-]{1,80}(?:@|://|\\|\.(?=[a-z]{2,4}\b))\S{1,200}"  # addresses and file names
)
_NOT_PLAIN = re.compile(r"[*_`\[\]]|\w[–—―]\w")
_WORD = re.compile(r"[^\W\d_]{4,}")
_NAME = re.compile(r"(?<=[\w,] )[A-ZА-Я][a-zа-я]+")
_TERM_USES = 3


class Guard:
    def __init__(self, document: Document) -> None:
        self._document = document
        verbatim = (Span(*found.span()) for found in _VERBATIM.finditer(document.text))
        self.closed = union([*document.quotations, *document.references, *verbatim])
        self._after_full_stop = {
            sentence
            for before, sentence in zip([None, *document.sentences], document.sentences, strict=False)
            if before is None or before.kind == BlockKind.HEADING or before.text.endswith((".", "!", "?"))
        }

    def permits(self, sentence: Sentence, proposal: Proposal) -> bool:
        (start, end, replacement), rule, _ = proposal
        span = sentence.locate(start, end)
        # An insertion may stand at the edge of a quotation, but not within it.
        touched = inside(span, self.closed) if span.length else inside(Span(span.start - 1, span.end + 1), self.closed)
        if touched if span.length else sum(part.length for part in touched) == 2:
            return False
        if _NOT_PLAIN.search(self._document.text, *span):
            return False
        if sentence.kind == BlockKind.HEADING and rule != "spelling":
            return False
        opens_in_lower_case = start == 0 and sentence.text[0].islower()
        if opens_in_lower_case and replacement[:1].isupper():
            return sentence.kind == BlockKind.PROSE and sentence in self._after_full_stop
        word = sentence.text[start:end]
        if rule == "capital_extra":
            return self._names[word] < _TERM_USES
        return rule != "spelling" or not self._is_name_or_term(word, replacement, sentence.language)

    def _is_name_or_term(self, word: str, suggestion: str, language: str) -> bool:
        """A word that the writer keeps using is meant, unless it is a well-known kind of slip."""
        lexicon = lexicon_of(language)
        if word[0].isupper() and (self._names[word] or not lexicon.is_common(suggestion.lower())):
            return True
        return self._uses[word.lower()] >= _TERM_USES and not is_slip(word.lower(), suggestion.lower(), lexicon)

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(word for sentence in self._document.sentences for word in _WORD.findall(sentence.text.lower()))

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(word for sentence in self._document.sentences for word in _NAME.findall(sentence.text))
