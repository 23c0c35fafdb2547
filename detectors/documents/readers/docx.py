"""DOCX with its tracked changes accepted. Headers, footers and comments are not part of the work."""

import posixpath
from dataclasses import dataclass

from detectors.documents.model import BlockKind, Extraction
from detectors.documents.readers import docx_styles as formatting
from detectors.documents.readers.archive import Archive, Element, attributes, descendants, name_of
from detectors.documents.readers.paragraphs import Mark, Paragraph, as_notes, assemble, table_row
from detectors.documents.readers.visibility import WHITE, Colour, hex_colour
from detectors.errors import Refused

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_LEFT_OUT = frozenset(["del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "sectPr", "tblPr", "tcPr", "rt"])
_PARAGRAPHS_ON_A_PICTURE = 25


def related(archive: Archive, part: str, relation: str) -> dict[str, str]:
    """The parts that `part` points to by this kind of relationship, under their ids."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links = [attributes(link) for link in archive.xml(listing)] if listing in archive else []
    targets = {
        link["Id"]: posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
        for link in links
        if link.get("Type", "").endswith(f"/{relation}")
    }
    return {key: target for key, target in targets.items() if target in archive}


def read(archive: Archive, main: str, root: Element) -> Extraction:
    reader = _Reader(archive, main)
    colour = root.find("{*}background")
    paper = WHITE if colour is None else hex_colour(attributes(colour).get("color"))
    paragraphs = reader.blocks(root, paper)
    for kind in ("footnote", "endnote"):
        for part in related(archive, main, f"{kind}s").values():
            for note in archive.xml(part):
                if (f"{kind}Reference", attributes(note).get("id")) in reader.notes:
                    paragraphs += as_notes(reader.blocks(note, paper))
    # Word records where it last broke the pages; other programs do not, and then the pages are unknown.
    return assemble(paragraphs, paged=reader.paged)


@dataclass(slots=True)
class _Open:
    """A paragraph that is being read."""

    paragraph: Paragraph
    run: formatting.Properties
    background: Colour | None
    floating: list[Paragraph]
    has_formula: bool = False
    has_words: bool = False


class _Reader:
    def __init__(self, archive: Archive, main: str) -> None:
        self._archive = archive
        styles = [archive.xml(part) for part in related(archive, main, "styles").values()]
        self._styles = formatting.Styles(styles[0] if styles else None)
        self._chunks = related(archive, main, "aFChunk")
        self._fields: list[bool] = []  # for each open field: whether its code, rather than its result, is being read
        self._on_picture = 0
        self.notes: set[tuple[str, str | None]] = set()
        self.paged = False

    def blocks(self, parent: Element, background: Colour | None) -> list[Paragraph]:
        found: list[Paragraph] = []
        joins = False
        for element in _children(parent):
            name = name_of(element)
            if name == "p":
                first, *floating = self._paragraph(element, background)
                if joins:
                    first.pieces[:0] = found.pop().pieces
                found += first, *floating
                # Deleting a paragraph mark joins two paragraphs.
                joins = not floating and element.find("{*}pPr/{*}rPr/{*}del") is not None
                continue
            joins = joins and not len(element)
            if name == "tbl":
                styled = self._styles.shades_cells(formatting.value_of(element, "tblPr/tblStyle"))
                shading = formatting.properties(element.find("{*}tblPr"))
                found += self.blocks(element, None if styled else formatting.shaded(shading, background))
            elif name == "tr":
                if element.find("{*}trPr/{*}del") is None:
                    found += table_row(_one_page_break(self.blocks(element, background)))
            elif name == "tc":
                shading = formatting.properties(element.find("{*}tcPr"))
                found += self.blocks(element, formatting.shaded(shading, background))
            elif name == "altChunk":
                found += self._embedded(attributes(element).get("id", ""))
            else:
                found += self.blocks(element, background)
        return found

    def _paragraph(self, element: Element, background: Colour | None) -> list[Paragraph]:
        own = formatting.properties(element.find("{*}pPr"))
        inherited, run, kind = self._styles.resolve(own.get("pStyle", {}).get("val", self._styles.default_paragraph))
        own = inherited | own
        if kind is None and own.get("outlineLvl", {}).get("val", "9") != "9":
            kind = BlockKind.HEADING
        if kind is None and own.get("numId", {}).get("val", "0") != "0":
            kind = BlockKind.LIST_ITEM
        self._on_picture -= 1
        paragraph = Paragraph(kind or BlockKind.PROSE, indent=formatting.indent_of(own))
        current = _Open(paragraph, self._styles.default_run | run, formatting.shaded(own, background), [])
        self._inline(element, current)
        self._fields = [False] * len(self._fields)  # a field that is never closed must not swallow the rest
        if current.has_formula and not current.has_words:
            paragraph.kind = BlockKind.FORMULA
        return [paragraph, *current.floating]

    def _inline(self, parent: Element, current: _Open) -> None:
        for element in _children(parent):
            name = name_of(element)
            if name == "r":
                self._run(element, current)
            elif name == "oMath":
                current.has_formula = True
                current.paragraph.add("".join(part.text or "" for part in descendants(element, "t")))
            elif name == "txbxContent":
                current.floating += self.blocks(element, None)
            else:
                if name == "anchor" and element.get("behindDoc") in ("1", "true"):
                    self._on_picture = _PARAGRAPHS_ON_A_PICTURE
                self._inline(element, current)

    def _run(self, run: Element, current: _Open) -> None:
        own = formatting.properties(run[0]) if len(run) and name_of(run[0]) == "rPr" else {}
        styled = self._styles.resolve(own["rStyle"].get("val", ""))[1] if "rStyle" in own else {}
        behind = None if self._on_picture > 0 else current.background
        hiding = formatting.look_of(current.run | styled | own, behind).hiding
        for element in run:
            name = name_of(element)
            if name == "fldChar":
                self._field(attributes(element).get("fldCharType"))
            elif name == "rPr" or any(self._fields):
                continue
            elif name == "t" or name in _CHARACTERS:
                text = _CHARACTERS.get(name) or element.text or ""
                current.paragraph.add(text, hiding)
                current.has_words = current.has_words or any(map(str.isalpha, text))
            elif name == "lastRenderedPageBreak":
                self.paged = True
                current.paragraph.pieces.append(Mark.NEW_PAGE)
            elif name in ("footnoteReference", "endnoteReference"):
                if hiding is None:
                    self.notes.add((name, attributes(element).get("id")))
                    current.paragraph.pieces.append(Mark.NOTE)
            else:
                self._inline(element, current)

    def _field(self, step: str | None) -> None:
        if step == "begin":
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if step == "separate" else []

    def _embedded(self, chunk_id: str) -> list[Paragraph]:
        """Web converters wrap a whole HTML page or another document in a DOCX, and Word shows it as text."""
        from detectors.documents.formats import extract

        if chunk_id not in self._chunks:
            return []
        try:
            inner = extract(self._archive.read(self._chunks[chunk_id]))
        except Refused as refusal:
            if refusal.code == "no_text":
                return []
            raise
        blocks = [Paragraph(block.kind, [inner.text[slice(*block.span)]]) for block in inner.blocks]
        return blocks or [Paragraph(pieces=[inner.text])]


def _children(parent: Element) -> list[Element]:
    if name_of(parent) == "AlternateContent":  # the same content for new and old readers
        return list(parent)[:1]
    return [element for element in parent if name_of(element) not in _LEFT_OUT]


def _one_page_break(cells: list[Paragraph]) -> list[Paragraph]:
    """Word notes a break within a row in each of its cells."""
    most = max((cell.pieces.count(Mark.NEW_PAGE) for cell in cells), default=0)
    if most and all(len(cell.text) < 1000 for cell in cells) and len(cells) < 30:
        for cell in [cell for cell in cells if Mark.NEW_PAGE in cell.pieces][1:]:
            cell.pieces = [piece for piece in cell.pieces if piece is not Mark.NEW_PAGE]
    return cells
