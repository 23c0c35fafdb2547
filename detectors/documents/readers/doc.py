"""Word 97-2003 files, with their tracked changes accepted."""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from detectors.documents import limits
from detectors.documents.model import BlockKind, Extraction
from detectors.documents.readers import doc_tables as tables
from detectors.documents.readers.doc_tables import Properties, number
from detectors.documents.readers.paragraphs import Mark, Paragraph, as_notes, assemble, kind_of_style, table_row
from detectors.documents.readers.refusals import damaged, locked, unsupported
from detectors.documents.readers.visibility import WHITE, Colour, Look

# Offsets in the file information block.
_VERSION, _FLAGS, _STORY_LENGTHS = 0x02, 0x0A, 0x4C
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
_WORD_97, _ENCRYPTED, _SECOND_TABLE = 0xC0, 0x100, 0x200
_STORIES = ("body", "footnotes", "headers", "macros", "comments", "endnotes", "boxes")
# Property codes.
_DELETED, _HIDDEN, _SIZE, _CHARACTER_STYLE = 0x0800, 0x083C, 0x4A43, 0x4A30
_COLOUR, _OLD_COLOUR, _HIGHLIGHT, _SHADINGS, _OLD_SHADINGS = 0x6870, 0x2A42, 0x2A0C, (0xCA71, 0xC64D), (0x4866, 0x442D)
_IN_TABLE, _ROW_END, _LIST, _OUTLINE_LEVEL = 0x2416, 0x2417, 0x460B, 0x2640
_LEFT, _FIRST_LINE = (0x845E, 0x840F), (0x8460, 0x8411)
_OLD_WHITE, _AUTOMATIC = 8, 0xFF

_SPECIAL = re.compile("([\x02\x07\x0c\r\x13\x14\x15])")
_CHARACTERS = str.maketrans({"\x0b": "\n", "\x0e": "\n", "\x1e": "-", "\x1f": "\u00ad"})


def read(content: bytes) -> Extraction:
    with olefile.OleFileIO(io.BytesIO(content)) as container:
        if container.exists("EncryptedPackage"):
            raise locked()
        if not container.exists("WordDocument"):
            raise unsupported("This is a Microsoft Office file, but not a text document.")
        stream: bytes = container.openstream("WordDocument").read()
        flags = number(stream, _FLAGS)
        if flags & _ENCRYPTED:
            raise locked()
        if number(stream, _VERSION) < _WORD_97:
            raise unsupported("This file is from Word 95 or older. Save it again as DOCX.")
        reader = _Reader(stream, container.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read())
    body, boxes = reader.story("body"), reader.story("boxes")
    return assemble(body + boxes + as_notes(reader.story("footnotes") + reader.story("endnotes")))


class _Reader:
    def __init__(self, stream: bytes, table: bytes) -> None:
        def part(pointer: int) -> bytes:
            start, size = struct.unpack_from("<II", stream, pointer)
            return table[start : start + size]

        self._stream = stream
        self._pieces = list(tables.pieces(part(_PIECES)))
        self._styles = tables.styles(part(_STYLES))
        self._characters = tables.Formatting(stream, part(_CHARACTER_PAGES), of_paragraphs=False)
        self._paragraphs = tables.Formatting(stream, part(_PARAGRAPH_PAGES), of_paragraphs=True)
        self._lengths = struct.unpack_from(f"<{len(_STORIES)}I", stream, _STORY_LENGTHS)
        limits.check_characters(self._lengths[0] // 2)  # deleted text and field codes count here too

    def story(self, name: str) -> list[Paragraph]:
        done: list[Paragraph] = []
        cells: list[Paragraph] = []
        runs: list[tuple[str, Properties]] = []
        fields: list[bool] = []  # for each open field: whether its code, rather than its result, is being read
        for text, own, offset in self._parts(name):
            if text == "\x13":
                fields.append(True)
            elif text in "\x14\x15":
                fields[-1:] = [False] if text == "\x14" else []
            elif _is_on(own, _DELETED) and text != "\x07":
                continue
            elif text in "\x07\x0c\r":
                fields = [False] * len(fields)
                layout = self._paragraphs.at(offset)[1]
                paragraph, runs = self._paragraph(runs, layout, name), []
                if _is_on(layout, _ROW_END):
                    done += table_row(cells)
                    cells = []
                elif _is_on(layout, _IN_TABLE):
                    cells.append(paragraph)
                else:
                    done += *cells, paragraph
                    cells = []
            elif not any(fields):
                runs.append((text, own))
        return [*done, *cells, self._paragraph(runs, {}, name)]

    def _parts(self, story: str) -> Iterator[tuple[str, Properties, int]]:
        """Runs of plain text and single special characters, each with its properties and its offset."""
        first = sum(self._lengths[: _STORIES.index(story)])
        last = first + self._lengths[_STORIES.index(story)]
        for piece in self._pieces:
            size = piece.bytes_each
            at = piece.offset + max(0, first - piece.first) * size
            end = piece.offset + min(piece.length, last - piece.first) * size
            if at < end > len(self._stream):
                raise damaged()
            while at < end:
                run_end, own = self._characters.at(at)
                data = self._stream[at : min(run_end or end, end)]
                text = data.decode("cp1252", "replace") if size == 1 else data.decode("utf-16-le", "surrogatepass")
                offset = at
                for part in filter(None, _SPECIAL.split(text)):
                    yield part, own, offset
                    offset += len(part) if size == 1 else len(part.encode("utf-16-le", "surrogatepass"))
                at += len(data)

    def _paragraph(self, runs: list[tuple[str, Properties]], own: Properties, story: str) -> Paragraph:
        style = self._style(own.get(tables.STYLE, b""))
        layout = style.properties | own
        kind = kind_of_style(style.name)
        if kind is None and layout.get(_OUTLINE_LEVEL, b"\x09") < b"\x09":
            kind = BlockKind.HEADING
        left, first_line = (_length(layout, codes) for codes in (_LEFT, _FIRST_LINE))
        listed = BlockKind.LIST_ITEM if _is_on(layout, _LIST) else BlockKind.PROSE
        paragraph = Paragraph(kind or listed, indent=0 if first_line else left)
        paper = None if story == "boxes" or _is_on(layout, _IN_TABLE) else WHITE
        for text, run in runs:
            styled = self._style(run[_CHARACTER_STYLE]).properties if _CHARACTER_STYLE in run else {}
            hiding = _look(layout | styled | run, paper).hiding
            if text != "\x02":
                paragraph.add(text.translate(_CHARACTERS), hiding)
            elif story == "body" and hiding is None:
                paragraph.pieces.append(Mark.NOTE)
        return paragraph

    def _style(self, index: bytes) -> tables.Style:
        return self._styles.get(number(index, 0), tables.Style("", {}))


def _is_on(own: Properties, code: int) -> bool:
    # 0x80 means "as in the style" and 0x81 its opposite; styles leave these switches off.
    return own.get(code, b"") != b"\x80" and any(own.get(code, b""))


def _length(own: Properties, codes: tuple[int, int]) -> float:
    return int.from_bytes(own.get(codes[0]) or own.get(codes[1], b""), "little", signed=True) / 20


def _look(own: Properties, paper: Colour | None) -> Look:
    old = WHITE if own.get(_OLD_COLOUR) == bytes([_OLD_WHITE]) else None
    shaded = any(_rgb(own[code][4:8]) not in (None, WHITE) for code in _SHADINGS if code in own)
    shaded |= any(number(own[code], 0) >> 5 not in (0, _OLD_WHITE, 0x7FF) for code in _OLD_SHADINGS if code in own)
    return Look(
        hidden=_is_on(own, _HIDDEN),
        points=(number(own.get(_SIZE, b""), 0) or 24) / 2,
        colour=_rgb(own[_COLOUR]) if _COLOUR in own else old,
        background=None if shaded or _is_on(own, _HIGHLIGHT) else paper,
    )


def _rgb(value: bytes) -> Colour | None:
    return None if len(value) < 4 or value[3] == _AUTOMATIC else (value[0], value[1], value[2])
