"""OpenDocument text, packed or flat, with its tracked changes accepted."""

import re
from collections.abc import Sequence

from detectors.documents.model import BlockKind, Extraction
from detectors.documents.readers.archive import Element, attributes, descendants, name_of, parse
from detectors.documents.readers.paragraphs import Mark, Paragraph, as_notes, assemble, kind_of_style, table_row
from detectors.documents.readers.refusals import unsupported
from detectors.documents.readers.visibility import WHITE, Look, hex_colour, length_in_points

_LEFT_OUT = re.compile(
    r"tracked-changes|annotation|forms|note-citation|number|ruby-text|title|desc|binary-data|object|.*-(source|decls)"
)
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_CHANGE_MARKS = ("change-start", "change-end")
_MOST_SPACES = 100
_KINDS = {"list": BlockKind.LIST_ITEM, "table-of-content": BlockKind.CONTENTS}


def read(content: bytes) -> Extraction:
    return read_parts([parse(content)])


def read_parts(roots: Sequence[Element]) -> Extraction:
    body = roots[-1].find("{*}body/{*}text")
    if body is None:
        raise unsupported("This is a spreadsheet, a drawing or a presentation, not a text document.")
    reader = _Reader(roots)
    pages = [attributes(layout) for root in roots for layout in descendants(root, "page-layout-properties")]
    papers = {hex_colour(page.get("background-color")) or WHITE for page in pages} or {WHITE}
    paragraphs = reader.blocks(body, Look(background=papers.pop() if len(papers) == 1 else None), BlockKind.PROSE)
    return assemble(paragraphs + reader.notes, paged=attributes(body).get("use-soft-page-breaks") == "true")


class _Reader:
    def __init__(self, roots: Sequence[Element]) -> None:
        # The automatic styles of styles.xml serve headers only, and content.xml reuses their names.
        self._styles = {attributes(s).get("name", ""): s for root in roots for s in descendants(root, "style")}
        self._resolved: dict[str, dict[str, str]] = {}
        self._started = False
        # A deletion is kept in the list of changes or, by some programs, in place between two marks.
        deletions = (
            region for region in descendants(roots[-1], "changed-region") if region.find("{*}deletion") is not None
        )
        self._deletions = {attributes(region).get("id") for region in deletions}
        self._deleting = False
        self.notes: list[Paragraph] = []

    def blocks(self, parent: Element, look: Look, kind: BlockKind) -> list[Paragraph]:
        found: list[Paragraph] = []
        for element in parent:
            name = name_of(element)
            if _LEFT_OUT.fullmatch(name):
                continue
            style = self._style(attributes(element).get("style-name", ""))
            own = _styled(look, style)
            breaks = style.get("break-before") == "page" or style.get("master-page-name")
            if name == "soft-page-break" or (breaks and self._started):
                found.append(Paragraph(pieces=[Mark.NEW_PAGE]))
            if name in _CHANGE_MARKS:
                self._follow_change(element)
            elif name in ("p", "h"):
                self._started = True
                found += self._paragraph(element, own, style, kind)
            elif name == "table-row":
                found += table_row(self.blocks(element, own, BlockKind.PROSE))
            elif name == "section" and attributes(element).get("display") == "none":
                found += self.blocks(element, own._replace(hidden=True), kind)
            elif name in ("frame", "custom-shape"):
                found += self.blocks(element, Look(hidden=look.hidden, background=None), BlockKind.PROSE)
            else:
                found += self.blocks(element, own, _KINDS.get(name, kind))
            if style.get("break-after") == "page":
                found.append(Paragraph(pieces=[Mark.NEW_PAGE]))
        return found

    def _paragraph(self, element: Element, look: Look, style: dict[str, str], kind: BlockKind) -> list[Paragraph]:
        if name_of(element) == "h":
            kind = BlockKind.HEADING
        elif "kind" in style:
            kind = BlockKind(style["kind"])
        even = not length_in_points(style.get("text-indent", ""))
        found = [Paragraph(kind, indent=length_in_points(style.get("margin-left", "")) or 0 if even else 0)]
        self._inline(element, look, found)
        return found

    def _inline(self, parent: Element, look: Look, found: list[Paragraph]) -> None:
        """Adds to the first paragraph of `found`; text boxes anchored in it follow."""
        paragraph, hiding = found[0], look.hiding
        self._add(paragraph, parent.text, look)
        for element in parent:
            name = name_of(element)
            if name in _CHANGE_MARKS:
                self._follow_change(element)
            elif name == "s":
                paragraph.add(" " * min(int(attributes(element).get("c", 1)), _MOST_SPACES), hiding)
            elif name in ("tab", "line-break"):
                paragraph.add("\t" if name == "tab" else "\n", hiding)
            elif name == "soft-page-break":
                paragraph.pieces.append(Mark.NEW_PAGE)
            elif name in ("note", "footnote", "endnote"):
                if hiding is None:
                    paragraph.pieces.append(Mark.NOTE)
                    self.notes += as_notes(self.blocks(element, Look(background=look.background), BlockKind.PROSE))
            elif ":drawing:" in str(element.tag):
                found += self.blocks(element, Look(hidden=look.hidden, background=None), BlockKind.PROSE)
            elif name == "hidden-text":
                self._inline(element, look._replace(hidden=attributes(element).get("is-hidden") == "true"), found)
            elif not _LEFT_OUT.fullmatch(name):
                self._inline(element, _styled(look, self._style(attributes(element).get("style-name", ""))), found)
            self._add(paragraph, element.tail, look)

    def _add(self, paragraph: Paragraph, text: str | None, look: Look) -> None:
        if text and not self._deleting:
            paragraph.add(_WHITE_SPACE.sub(" ", text), look.hiding)

    def _follow_change(self, element: Element) -> None:
        if attributes(element).get("change-id") in self._deletions:
            self._deleting = name_of(element) == "change-start"

    def _style(self, name: str) -> dict[str, str]:
        """A style's own and inherited properties, and under "kind" the block that its name implies."""
        if name not in self._resolved:
            self._resolved[name] = {}  # ends a cycle of styles based on each other
            if name and (style := self._styles.get(name)) is not None:
                own = attributes(style)
                found = self._style(own.get("parent-style-name", "")) | {
                    "master-page-name": own.get("master-page-name", "")
                }
                for group in style:
                    found |= {key: value for key, value in attributes(group).items() if value != "transparent"}
                if kind := kind_of_style(own.get("display-name", name)):
                    found["kind"] = kind
                self._resolved[name] = found
        return self._resolved[name]


def _styled(look: Look, style: dict[str, str]) -> Look:
    if not style:
        return look
    automatic = style.get("use-window-font-color") == "true"
    filled = style.get("fill", "none") != "none"
    behind = hex_colour(style.get("fill-color")) if filled else look.background
    return Look(
        hidden=style["display"] == "none" if "display" in style else look.hidden,
        points=length_in_points(style.get("font-size", ""), look.points) or look.points,
        colour=None if automatic else hex_colour(style.get("color")) or look.colour,
        background=hex_colour(style.get("background-color")) or behind,
    )
