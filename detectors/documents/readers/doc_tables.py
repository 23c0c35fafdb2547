"""The tables of a Word 97-2003 file that locate its text and formatting, after the [MS-DOC] specification."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Properties = dict[int, bytes]
"""Each property's code (a "sprm") with its operand."""

_PAGE = 512
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_TABLE_DEFINITION = 0xD608
_NO_STYLE = 0xFFF
STYLE = 0x4600


class Piece(NamedTuple):
    """A stretch of the text that is stored in one place."""

    first: int
    length: int
    offset: int
    bytes_each: int


class Style(NamedTuple):
    name: str
    properties: Properties


def number(data: bytes, at: int, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")


def pieces(table: bytes) -> Iterator[Piece]:
    at = 0
    while table[at] == 1:
        at += 3 + number(table, at + 1)
    count = (number(table, at + 1, 4) - 4) // 12
    starts = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    for n in range(count):
        offset = number(table, at + 5 + 4 * (count + 1) + 8 * n + 2, 4)
        place = ((offset & 0x3FFFFFFF) // 2, 1) if offset & 0x40000000 else (offset, 2)
        yield Piece(starts[n], starts[n + 1] - starts[n], *place)


@lru_cache(maxsize=4096)
def properties(data: bytes) -> Properties:
    found: Properties = {}
    at = 0
    while at + 2 < len(data):
        code = number(data, at)
        at += 2
        size = _OPERAND_SIZES[code >> 13]
        if code == _TABLE_DEFINITION:
            size, at = number(data, at) - 1, at + 2
        elif not size:
            size, at = data[at], at + 1
        found[code] = data[at : at + size]
        at += max(0, size)
    return found


class Formatting:
    """The properties of characters, or of paragraphs, by their offset in the main stream."""

    def __init__(self, stream: bytes, table: bytes, of_paragraphs: bool) -> None:
        self._runs: list[tuple[int, Properties]] = []
        count = (len(table) - 4) // 8
        for n in range(count):
            start = (number(table, 4 * (count + 1) + 4 * n, 4) & 0x3FFFFF) * _PAGE
            page = stream[start : start + _PAGE]
            runs = page[-1]
            for run in range(runs):
                at = 2 * page[4 * (runs + 1) + (13 if of_paragraphs else 1) * run]
                own = {} if not at else _paragraph(page, at) if of_paragraphs else _counted(page, at)
                self._runs.append((number(page, 4 * (run + 1), 4), own))

    def at(self, offset: int) -> tuple[int | None, Properties]:
        """Where the run that holds `offset` ends, and its properties."""
        index = bisect_right(self._runs, offset, key=lambda run: run[0])
        return self._runs[index] if index < len(self._runs) else (None, {})


def _counted(page: bytes, at: int) -> Properties:
    return properties(page[at + 1 : at + 1 + page[at]])


def _paragraph(page: bytes, at: int) -> Properties:
    data = page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]
    return {STYLE: data[:2], **properties(data[2:])}


def styles(table: bytes) -> dict[int, Style]:
    """Each style with the properties that it inherits."""
    own: dict[int, tuple[int, Style]] = {}
    at, base_size = 2 + number(table, 0), number(table, 4)
    for index in range(number(table, 2)):
        entry = table[at + 2 : at + 2 + number(table, at)]
        at += 2 + len(entry) + len(entry) % 2
        if entry:
            own[index] = number(entry, 2) >> 4, _style(entry, base_size)
    resolved: dict[int, Style] = {}
    for index, (base, style) in own.items():
        inherited, seen = style.properties, {index, _NO_STYLE}
        while base in own and base not in seen:
            seen.add(base)
            base, parent = own[base]
            inherited = parent.properties | inherited
        resolved[index] = Style(style.name, inherited)
    return resolved


def _style(entry: bytes, base_size: int) -> Style:
    built_in, kind = number(entry, 0) & 0xFFF, number(entry, 2) & 0xF
    at = base_size + 2 + 2 * number(entry, base_size)
    # Built-in styles carry their names in the language of the author's Word.
    name = "heading 1" if 1 <= built_in <= 9 else "toc 1" if 19 <= built_in <= 27 else None
    name = name or entry[base_size + 2 : at].decode("utf-16-le", "replace")
    at += 2
    found: Properties = {}
    for skipped in {1: (2, 0), 2: (0,)}.get(kind, ()):
        size = number(entry, at)
        found |= properties(entry[at + 2 + skipped : at + 2 + size])
        at += 2 + size + size % 2
    return Style(name, found)
