"""HTML as a browser shows it, by its own style sheets. Nothing that it links to is fetched."""

import re

import cssselect2
import tinycss2
from lxml import etree
from tinycss2.color3 import RGBA, parse_color

from detectors.documents.model import BlockKind, Extraction
from detectors.documents.readers.archive import check_nesting
from detectors.documents.readers.paragraphs import Mark, Paragraph, assemble, table_row
from detectors.documents.readers.visibility import Colour, Look, length_in_points

_LEFT_OUT = frozenset(
    "head title script style template noscript nav del select button svg iframe object rt annotation".split()
)
_PLAIN_BLOCKS = (
    "p div section article main aside header footer address center figure figcaption caption details summary "
    "dl dt dd ul ol table tr td th hr form fieldset body"
)
_BLOCKS: dict[str, BlockKind | None] = {
    **dict.fromkeys(_PLAIN_BLOCKS.split()),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], BlockKind.HEADING),
    "li": BlockKind.LIST_ITEM,
    "pre": BlockKind.CODE,
    "blockquote": BlockKind.BLOCK_QUOTE,
}
_PROPERTIES = frozenset(
    "display visibility opacity color background background-color background-image font-size margin-left "
    "text-indent mso-hide".split()
)
_NOTE = re.compile(r"footnote|endnote|\bftn\d|doc-noteref|noteref")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_Declarations = dict[str, str]


def read(text: str) -> Extraction:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if root is None:
        return Extraction("")
    check_nesting(root)
    reader = _Reader([sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print"])
    reader.walk(cssselect2.ElementWrapper.from_html_root(root), Look(), BlockKind.PROSE, preformatted=False)
    return assemble(reader.paragraphs)


class _Reader:
    def __init__(self, sheets: list[str]) -> None:
        self.paragraphs = [Paragraph()]
        self._after_space = True
        self._rules = cssselect2.Matcher()
        for rule in (rule for sheet in sheets for rule in tinycss2.parse_stylesheet(sheet, True, True)):
            if rule.type == "qualified-rule" and (declared := _declarations(rule.content)):
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude)
                except cssselect2.SelectorError:
                    continue  # as a browser does
                for selector in selectors:
                    self._rules.add_selector(selector, declared)

    def walk(self, node: cssselect2.ElementWrapper, look: Look, kind: BlockKind, preformatted: bool) -> None:
        element, tag = node.etree_element, node.local_name
        style = self._style(node)
        # Word's own pages hide the page numbers of their contents this way.
        if tag in _LEFT_OUT or style.get("mso-hide") == "screen":
            return
        look, outer, first = _styled(look, style), kind, len(self.paragraphs)
        names = " ".join(element.get(name, "") for name in ("class", "id", "role")).lower()
        if tag in ("a", "sup") and (_NOTE.search(names) or element.get("href", "").startswith(("#_ftn", "#fn"))):
            if kind is not BlockKind.FOOTNOTE and look.hiding is None:
                self.paragraphs[-1].pieces.append(Mark.NOTE)
            return
        if tag in _BLOCKS:
            in_note = kind is BlockKind.FOOTNOTE or _NOTE.search(names)
            kind = BlockKind.FOOTNOTE if in_note else _BLOCKS[tag] or kind
            even = not length_in_points(style.get("text-indent", ""))
            self._begin(kind, length_in_points(style.get("margin-left", "")) or 0 if even else 0)
        preformatted = preformatted or tag == "pre"
        if tag in ("br", "q"):
            self._add("\n" if tag == "br" else "“", look, preformatted=True)
        self._add(element.text, look, preformatted)
        for child in node.iter_children():
            self.walk(child, look, kind, preformatted)
            self._add(child.etree_element.tail, look, preformatted)
        if tag == "q":
            self._add("”", look, preformatted)
        if tag == "tr":
            self.paragraphs[first:] = table_row(self.paragraphs[first:])
        if tag in _BLOCKS:
            self._begin(outer, 0)

    def _style(self, node: cssselect2.ElementWrapper) -> _Declarations:
        element = node.etree_element
        legacy = {"color": element.get("color") or element.get("text"), "background": element.get("bgcolor")}
        style = {name: value for name, value in legacy.items() if value}
        if element.get("hidden") is not None:
            style["display"] = "none"
        for *_, pseudo_element, declared in self._rules.match(node):
            if pseudo_element is None:
                style |= declared
        return style | _declarations(element.get("style")) if element.get("style") else style

    def _begin(self, kind: BlockKind, indent: float) -> None:
        self.paragraphs.append(Paragraph(kind, indent=indent))
        self._after_space = True

    def _add(self, text: str | None, look: Look, preformatted: bool) -> None:
        if text and not preformatted:
            text = _WHITE_SPACE.sub(" ", text)
            text = text.lstrip(" ") if self._after_space else text
        if text:
            hiding = look.hiding
            self.paragraphs[-1].add(text.replace("\r\n", "\n"), hiding)
            self._after_space = self._after_space if hiding else text[-1] in " \n"


def _declarations(source: object) -> _Declarations:
    return {
        declaration.lower_name: tinycss2.serialize(declaration.value).strip().lower()
        for declaration in tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True)
        if declaration.type == "declaration" and declaration.lower_name in _PROPERTIES
    }


def _styled(look: Look, style: _Declarations) -> Look:
    if not style:
        return look
    background = look.background
    for name in ("background", "background-color", "background-image"):
        if style.get(name, "none") not in ("none", "transparent", "inherit", "initial"):
            background = _colour(style[name])
    unseen = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    opacity = length_in_points(style.get("opacity", "1") + "pt")
    if style.get("color") == "transparent" or (opacity is not None and opacity < 0.05):
        return look._replace(colour=(0, 0, 0), background=(0, 0, 0))
    points = length_in_points(style.get("font-size", ""), look.points)
    return Look(
        hidden=look.hidden or unseen,
        points=look.points if points is None else points,
        colour=_colour(style["color"]) if "color" in style else look.colour,
        background=background,
    )


def _colour(value: str) -> Colour | None:
    colour = parse_color(value)
    if not isinstance(colour, RGBA) or colour.alpha < 1:
        return None
    return round(colour.red * 255), round(colour.green * 255), round(colour.blue * 255)
