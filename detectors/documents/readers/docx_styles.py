"""Word's formatting: what a style inherits, and what that means for a paragraph or a run."""

from detectors.documents.model import BlockKind
from detectors.documents.readers.archive import Element, attributes, descendants, name_of
from detectors.documents.readers.paragraphs import kind_of_style
from detectors.documents.readers.visibility import WHITE, Colour, Look, hex_colour, length_in_points

Properties = dict[str, dict[str, str]]
_WANTED = frozenset(["vanish", "color", "sz", "w", "shd", "highlight", "ind", "outlineLvl", "rStyle", "pStyle"])


def properties(holder: Element | None) -> Properties:
    found: Properties = {}
    for element in () if holder is None else holder:
        name = name_of(element)
        if name in _WANTED:
            found[name] = attributes(element)
        elif name == "numPr" and (number := element.find("{*}numId")) is not None:
            found["numId"] = attributes(number)
    return found


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles: dict[str, Element] = {}
        self._resolved: dict[str, tuple[Properties, Properties, BlockKind | None]] = {}
        self.default_paragraph = ""
        self.default_run: Properties = {}
        if root is not None:
            self.default_run = properties(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
            for style in descendants(root, "style"):
                own = attributes(style)
                self._styles[own.get("styleId", "")] = style
                if own.get("type") == "paragraph" and own.get("default") in ("1", "true"):
                    self.default_paragraph = own.get("styleId", "")

    def resolve(self, style_id: str) -> tuple[Properties, Properties, BlockKind | None]:
        """The style's paragraph properties, its run properties, and the kind of block that its name implies."""
        if style_id not in self._resolved:
            self._resolved[style_id] = {}, {}, None  # ends a cycle of styles based on each other
            if (style := self._styles.get(style_id)) is not None:
                base = value_of(style, "basedOn")
                paragraph, run, kind = self.resolve(base) if base else ({}, {}, None)
                self._resolved[style_id] = (
                    paragraph | properties(style.find("{*}pPr")),
                    run | properties(style.find("{*}rPr")),
                    kind_of_style(value_of(style, "name")) or kind,
                )
        return self._resolved[style_id]

    def shades_cells(self, table_style: str) -> bool:
        style = self._styles.get(table_style)
        shadings = () if style is None else descendants(style, "shd")
        return any(shaded({"shd": attributes(shading)}, WHITE) != WHITE for shading in shadings)


def value_of(parent: Element, path: str) -> str:
    child = parent.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return "" if child is None else attributes(child).get("val", "")


def shaded(own: Properties, behind: Colour | None) -> Colour | None:
    shading = own.get("shd", {})
    if shading.get("val", "clear") not in ("clear", "nil"):
        return hex_colour(shading.get("color")) if shading["val"] == "solid" else None
    return hex_colour(shading.get("fill")) or behind


def look_of(run: Properties, behind: Colour | None) -> Look:
    highlight = run.get("highlight", {}).get("val", "none")
    width = run.get("w", {}).get("val", "100").rstrip("%")
    return Look(
        hidden="vanish" in run and run["vanish"].get("val") not in ("0", "false", "off"),
        points=(_points(run.get("sz", {}).get("val", ""), 2) or 12) * min(1.0, (_points(width, 50) or 2)),
        colour=hex_colour(run.get("color", {}).get("val")),
        background=shaded(run, behind) if highlight == "none" else WHITE if highlight == "white" else None,
    )


def indent_of(paragraph: Properties) -> float:
    indent = paragraph.get("ind", {})
    if _points(indent.get("hanging", ""), 20) or _points(indent.get("firstLine", ""), 20):
        return 0
    return _points(indent.get("left") or indent.get("start", ""), 20)


def _points(measure: str, per_point: int) -> float:
    """Word counts in fractions of a point; the strict standard also allows units."""
    return int(measure) / per_point if measure.lstrip("-").isdecimal() else length_in_points(measure) or 0
