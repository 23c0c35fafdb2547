"""What a file becomes: first its text as a reader sees it, then a document that detectors share."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from detectors.language.folding import Folded
from detectors.spans import Span

FlagCode = Literal["homoglyphs", "invisible_characters", "spaced_letters", "hidden_text", "ocr", "unread_pages"]


class BlockKind(StrEnum):
    PROSE = "prose"
    HEADING = "heading"
    LIST_ITEM = "list_item"
    TABLE = "table"
    CODE = "code"
    FORMULA = "formula"
    BLOCK_QUOTE = "block_quote"
    FOOTNOTE = "footnote"
    TITLE_PAGE = "title_page"
    CONTENTS = "contents"
    BIBLIOGRAPHY = "bibliography"


@dataclass(frozen=True, slots=True)
class Flag:
    """Something about how the text was written or read that a reviewer should know."""

    code: FlagCode
    start: int
    end: int
    pages: tuple[int, ...] = ()
    detail: str = ""
    """For hidden text, which is not in the document's text: how it begins."""


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, heading, table row or the like, whole even if its lines are hard-wrapped."""

    span: Span
    kind: BlockKind


@dataclass(frozen=True, slots=True)
class Extraction:
    """A reader's result. `blocks` is empty where the format does not mark them."""

    text: str
    blocks: list[Block] = field(default_factory=list)
    page_starts: list[int] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    note_marks: list[Span] = field(default_factory=list)
    """The character before each footnote mark. The marks themselves are not in the text."""


@dataclass(frozen=True, slots=True)
class Section:
    """From one heading to the next. Text before the first heading has an empty title."""

    title: str
    span: Span


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    span: Span
    language: str
    kind: BlockKind
    block: int
    folded: Folded

    @property
    def text(self) -> str:
        """The sentence with disguises undone, single spaces and plain typography."""
        return self.folded.text

    def locate(self, start: int, end: int) -> Span:
        """Where `self.text[start:end]` lies in the document's text."""
        within = self.folded.original(start, end)
        return Span(self.span.start + within.start, self.span.start + within.end)


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """All spans count code points of `text`, and every list is in reading order."""

    text: str
    language: str
    blocks: list[Block]
    sentences: list[Sentence]
    sections: list[Section]
    quotations: list[Span]
    """Text in quotation marks, marks included, and block quotes. They do not overlap."""
    references: list[Span]
    """Pointers to a source within the text: [3], (Smith, 2020), a footnote mark, a URL."""
    page_starts: list[int]
    flags: list[Flag]

    def page_at(self, offset: int) -> int | None:
        return max(1, bisect_right(self.page_starts, offset)) if self.page_starts else None
