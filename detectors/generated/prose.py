"""Picks out the writer's own running prose, and strips the marks that tell only how a file was made."""

import re
from dataclasses import dataclass, replace

from detectors.documents.model import BlockKind, Document, Sentence
from detectors.language.folding import fold
from detectors.language.words import count_words
from detectors.spans import Span, inside, outside

LANGUAGES = ("ru", "en")
PROSE_KINDS = (BlockKind.PROSE, BlockKind.LIST_ITEM)
# Fewer words in quotation marks are a title, a name or a term: part of the writer's own sentence.
QUOTATION_WORDS = 5

_LIST_MARK = re.compile(r"^(?:[#>*•·▪●◦-]+|\d{1,2}[.)]) ")
_MARKDOWN = re.compile(r"[*_`#|]+")
_NUMBERED_REFERENCE = re.compile(r" ?\[\d[^\[\]]{0,40}\]")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.;:!?)](?: |$))")


@dataclass(frozen=True, slots=True)
class OwnSentence:
    """`sentence.text` is what gets scored, and `parts` is where it stands in the document."""

    sentence: Sentence
    parts: list[Span]
    words: int


def prose_sentences(document: Document) -> list[Sentence]:
    return [s for s in document.sentences if s.kind in PROSE_KINDS and s.language in LANGUAGES]


def own_sentences(document: Document) -> list[OwnSentence]:
    quotations = [
        span
        for span in document.quotations
        if count_words(fold(document.text[span.start : span.end]).text) >= QUOTATION_WORDS
    ]
    own = []
    for sentence in prose_sentences(document):
        parts, text = [sentence.span], sentence.text
        if inside(sentence.span, quotations):
            parts = outside(sentence.span, quotations)
            text = fold(" ".join(document.text[part.start : part.end] for part in parts)).text
        text = neutral(text)
        if any(map(str.isalpha, text)) and (words := count_words(text)):
            # An untouched sentence stays the same object, so that its encoding is shared with other detectors.
            scored = sentence if text == sentence.text else replace(sentence, folded=fold(text))
            own.append(OwnSentence(scored, parts, words))
    return own


def neutral(folded: str) -> str:
    """Markdown would accuse whoever uses it, and [3] would clear whoever adds it."""
    text = _MARKDOWN.sub("", _LIST_MARK.sub("", folded))
    text = " ".join(_NUMBERED_REFERENCE.sub("", text).split())
    return _SPACE_BEFORE_MARK.sub("", text)
