"""Rich Text Format, with its tracked changes accepted."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field

from detectors.documents import limits
from detectors.documents.model import BlockKind, Extraction
from detectors.documents.readers.paragraphs import Mark, Paragraph, as_notes, assemble, kind_of_style, table_row
from detectors.documents.readers.refusals import damaged
from detectors.documents.readers.visibility import WHITE, Colour, Look

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})+)|\\(.)|([{}])|([^\\{}\r\n]+)|[\r\n]+", re.DOTALL
)
_CHARACTERS = {
    "tab": "\t",
    "line": "\n",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "emspace": " ",
    "enspace": " ",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "zwj": "\u200d",
    "zwnj": "\u200c",
    "~": "\u00a0",
    "-": "\u00ad",
    "_": "-",
    "\\": "\\",
    "{": "{",
    "}": "}",
}
_LEFT_OUT = re.compile(
    r"info|pict|objdata|(header|footer)[lrf]?|fldinst|listtext|pntext|xe|tc|shprslt|sp|nonesttables|annotation"
    r"|a?ftnsepc?|list(override)?table|revtbl|upr"
)
_TABLES = ("fonttbl", "colortbl", "stylesheet")
# Other groups that begin with \* are ones that a reader may skip.
_STARRED = frozenset(["footnote", "shpinst", "do", "dptxbxtext", "nesttableprops"])
_CODE_PAGES = {77: "mac_roman", 89: "mac_cyrillic", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950"}
_CODE_PAGES |= {161: "cp1253", 162: "cp1254", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 238: "cp1250"}
_SWITCHES = frozenset(["v", "deleted", "f", "fs", "cf", "highlight", "chcbpat", "cb", "uc"])
_PARAGRAPH_SWITCHES = frozenset(["s", "intbl", "ls", "outlinelevel", "li", "fi", "cbpat"])
_ENDS_PARAGRAPH = frozenset(["par", "\n", "\r", "sect", "page", "cell", "nestcell"])


@dataclass(slots=True)
class _Story:
    """The body, a footnote or a text box."""

    done: list[Paragraph] = field(default_factory=list)
    cells: list[Paragraph] = field(default_factory=list)
    floating: list[Paragraph] = field(default_factory=list)
    current: Paragraph = field(default_factory=Paragraph)


@dataclass(slots=True)
class _Group:
    story: _Story
    destination: str = "text"
    """One of text, footnote, box and skip, or the name of a table in the header."""
    characters: dict[str, int] = field(default_factory=dict)
    paragraph: dict[str, int] = field(default_factory=dict)


def read(content: bytes) -> Extraction:
    return assemble(_Reader().paragraphs(content))


def _tokens(content: bytes) -> Iterator[re.Match[bytes]]:
    at = content.index(b"{")
    while token := _TOKEN.match(content, at):
        at = token.end() + (max(0, int(token[2] or 0)) if token[1] == b"bin" else 0)
        yield token


class _Reader:
    def __init__(self) -> None:
        self._group = _Group(_Story())
        self._outer: list[_Group] = []
        self._notes: list[Paragraph] = []
        self._code_page, self._default_font = "cp1252", 0
        self._fonts: dict[int, str] = {}
        self._western_fonts: set[int] = set()
        self._colours: list[Colour | None] = []
        self._channels: dict[str, int] = {}
        self._styles: dict[int, str] = {}
        self._starred = self._shaded_cells = False
        self._stand_ins = 0  # characters to skip that spell the last \u for old readers

    def paragraphs(self, content: bytes) -> list[Paragraph]:
        for token in _tokens(content):
            word, number, escaped, symbol, brace, plain = token.groups()
            if brace == b"{":
                if len(self._outer) > limits.MAX_NESTING:
                    raise limits.too_deep()
                self._outer.append(self._group)
                self._group, self._stand_ins = copy(self._group), 0
            elif brace:
                if len(self._outer) == 1:
                    return self._finish() + self._notes
                self._close()
            elif self._group.destination == "skip":
                continue
            elif word or symbol:
                self._control((word or symbol).decode("latin-1"), int(number) if number else None)
            elif escaped or plain:
                self._bytes(plain or bytes.fromhex(escaped.replace(b"\\'", b"").decode()))
        raise damaged()  # it was cut off

    def _close(self) -> None:
        outer = self._outer.pop()
        if self._group.story is not outer.story:
            paragraphs = self._finish()
            if self._group.destination == "footnote":
                self._notes += as_notes(paragraphs)
            else:
                outer.story.floating += paragraphs
        self._group, self._stand_ins = outer, 0

    def _finish(self) -> list[Paragraph]:
        self._end_paragraph()
        return self._group.story.done + self._group.story.cells

    def _control(self, word: str, number: int | None) -> None:
        group = self._group
        starred, self._starred = self._starred, word == "*"
        if word == "u" and number is not None:
            self._text(chr(number % 0x10000))
            self._stand_ins = group.characters.get("uc", 1)
        elif (starred and word not in _STARRED) or _LEFT_OUT.fullmatch(word):
            group.destination = "skip"
        elif word in _SWITCHES:
            group.characters = {**group.characters, word: 1 if number is None else number}
        elif word in _PARAGRAPH_SWITCHES:
            group.paragraph = {**group.paragraph, word: 1 if number is None else number}
        elif word in _CHARACTERS:
            self._text(_CHARACTERS[word])
        elif word == "plain":
            group.characters = {"uc": group.characters.get("uc", 1)}
        elif word == "pard":
            group.paragraph = {}
        elif word in _ENDS_PARAGRAPH:
            if not group.characters.get("deleted"):
                self._end_paragraph(in_cell=word.endswith("cell"))
        else:
            self._structure(word, number or 0)

    def _structure(self, word: str, number: int) -> None:
        group = self._group
        if word == "row":
            group.story.done += table_row(group.story.cells)
            group.story.cells = []
        elif word == "footnote":
            if group.characters.get("deleted"):
                group.destination = "skip"
            else:
                group.story.current.pieces.append(Mark.NOTE)
                group.destination, group.story, group.paragraph = word, _Story(), {}
        elif word in ("shptxt", "dptxbxtext"):
            group.destination, group.story, group.paragraph = "box", _Story(), {}
        elif word in _TABLES:
            group.destination = word
        elif word in ("trowd", "clcbpat"):
            self._shaded_cells = word == "clcbpat" and (self._shaded_cells or self._colour(number) not in (None, WHITE))
        elif word in ("red", "green", "blue"):
            self._channels[word] = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self._fonts[group.characters.get("f", 0)] = _CODE_PAGES[number]
        elif word == "fcharset" and number == 0:
            self._western_fonts.add(group.characters.get("f", 0))
        elif word == "deff":
            self._default_font = number
        elif word == "ansicpg":
            with suppress(LookupError):
                self._code_page = codecs.lookup(f"cp{number}").name

    def _bytes(self, data: bytes) -> None:
        data, self._stand_ins = data[self._stand_ins :], max(0, self._stand_ins - len(data))
        if data:
            font = self._group.characters.get("f", self._default_font)
            # Careless programs call every font Western; one that also names the document's own code page means it.
            western = font in self._western_fonts and self._code_page in self._fonts.values()
            self._text(data.decode("cp1252" if western else self._fonts.get(font, self._code_page), errors="replace"))

    def _text(self, text: str) -> None:
        group = self._group
        if group.destination == "colortbl":
            for _ in range(text.count(";")):
                red, green, blue = (self._channels.get(name, 0) for name in ("red", "green", "blue"))
                self._colours.append((red, green, blue) if self._channels else None)
                self._channels = {}
        elif group.destination == "stylesheet":
            style = group.paragraph.get("s", 0)
            self._styles[style] = (self._styles.get(style, "") + text)[:100]
        elif group.destination != "fonttbl" and not group.characters.get("deleted"):
            group.story.current.add(text, self._look().hiding)

    def _look(self) -> Look:
        group, own = self._group, self._group.characters
        colour = self._colour(own.get("cf"))
        shade = own.get("highlight") or own.get("chcbpat") or own.get("cb") or group.paragraph.get("cbpat")
        unknown = group.destination == "box" or (self._shaded_cells and "intbl" in group.paragraph)
        background = self._colour(shade) or (None if unknown else WHITE)
        return Look(bool(own.get("v")), (own.get("fs") or 24) / 2, colour, background)

    def _colour(self, number: int | None) -> Colour | None:
        return self._colours[number] if number is not None and 0 <= number < len(self._colours) else None

    def _end_paragraph(self, in_cell: bool = False) -> None:
        story, own = self._group.story, self._group.paragraph
        kind = kind_of_style(self._styles.get(own.get("s", 0), "").partition(";")[0].strip())
        if kind is None and own.get("outlinelevel", 9) < 9:
            kind = BlockKind.HEADING
        story.current.kind = kind or (BlockKind.LIST_ITEM if own.get("ls") else BlockKind.PROSE)
        story.current.indent = 0 if own.get("fi") else own.get("li", 0) / 20
        if in_cell or "intbl" in own:
            story.cells += story.current, *story.floating
        else:
            story.done += *story.cells, story.current, *story.floating
            story.cells = []
        story.current, story.floating = Paragraph(), []
