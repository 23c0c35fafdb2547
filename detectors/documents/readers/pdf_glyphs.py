"""The runs of text in a PDF page's text layer, with their places and whether a reader can see them."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from detectors.documents.readers.visibility import WHITE, Colour, Hiding, blends

# The bindings wrap each returned pointer in an object; these run once for every character, so take plain numbers,
# and keep the interpreter's lock.
_object_of = ctypes.cast(
    pdfium.FPDFText_GetTextObject, ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p, ctypes.c_int)
)
_code_of = ctypes.cast(pdfium.FPDFText_GetUnicode, ctypes.PYFUNCTYPE(ctypes.c_uint, ctypes.c_void_p, ctypes.c_int))
_LINE_END_HYPHEN = "\x02"
_BOLD = re.compile(rb"(?i)bold|black|-medi|(?:cm|sf|ec)\w?bx")
_MONOSPACED = re.compile(rb"(?i)mono|courier|consol|menlo|(?:cm|sf|ec)tt")
_SMALLEST_POINTS = 2.5
_LOOSE = 0.65
_SPACED_WORD = re.compile(r"\s*(\S+)")
_PALE = 200
_RENDER_SCALE = 1.5


class Run(NamedTuple):
    """Text in one font on one baseline. Coordinates are in points, turned so that it reads rightwards and down."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int = 0
    bold: bool = False
    monospaced: bool = False
    hiding: Hiding | None = None
    font: bytes = b""


@dataclass(slots=True)
class Layer:
    runs: list[Run] = field(default_factory=list)
    unpainted: list[Run] = field(default_factory=list)
    """The same with invisible text shown, as a scanner leaves it over the picture of a page."""


def text_layer(page: pypdfium2.PdfPage) -> Layer:
    text_page = page.get_textpage()
    try:
        return _PageText(page, text_page).layer()
    finally:
        text_page.close()


class _PageText:
    def __init__(self, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage) -> None:
        self._page, self._text_page, self._raw = page, text_page, text_page.raw
        self._bounds = page.get_bbox()
        self._matrix = pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._channels = [ctypes.c_uint() for _ in range(4)]
        self._name = ctypes.create_string_buffer(128)

    def layer(self) -> Layer:
        layer = Layer()
        for run, first in self._runs():
            mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(self._raw, first))
            invisible = mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
            layer.runs.append(run._replace(hiding=Hiding.TAKES_ROOM) if invisible else run)
            layer.unpainted.append(run)
        return layer

    def _runs(self) -> Iterator[tuple[Run, int]]:
        for text, first, last in self._objects():
            run = self._run(text, first, last)
            if run and run.right - run.left < _LOOSE * run.size * (last - first + 1):
                yield run, first
            elif run:  # one command can draw a whole row of a table
                start = last + 1 - len(text)
                for word in _SPACED_WORD.finditer(text):
                    if part := self._run(word[0], start + word.start(1), start + word.end() - 1):
                        yield part, first

    def _objects(self) -> Iterator[tuple[str, int, int]]:
        """The text of each drawing command with the spaces before it, and its first and last visible character."""
        handle, indices = ctypes.cast(self._raw, ctypes.c_void_p).value, range(self._text_page.count_chars())
        text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in map(_code_of, repeat(handle), indices)])
        inked = [at for at in indices if not text[at].isspace()]
        done = 0
        for _, group in groupby(inked, key=partial(_object_of, handle)):
            own = list(group)
            piece = text[done : own[-1] + 1].replace("\r", " ").replace("\n", " ")
            # In fonts with no table of characters, the same code stands for other glyphs too.
            hyphen = piece[-1] == _LINE_END_HYPHEN and pdfium.FPDFText_IsHyphen(self._raw, own[-1])
            yield piece[:-1] + "-" if hyphen else piece, own[0], own[-1]
            done = own[-1] + 1

    def _run(self, text: str, first: int, last: int) -> Run | None:
        pdfium.FPDFText_GetCharOrigin(self._raw, first, self._x, self._y)
        pdfium.FPDFText_GetMatrix(self._raw, first, self._matrix)
        x, y, matrix = self._x.value, self._y.value, self._matrix
        left, bottom, right, top = self._text_page.get_charbox(last)
        box = min(x, left), min(y, bottom), max(x, right), max(y, top)
        if box[2] < self._bounds[0] or box[0] > self._bounds[2] or box[3] < self._bounds[1] or box[1] > self._bounds[3]:
            return None  # cropped figures leave text beyond the edge of the page
        turn = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(turn), math.sin(turn)
        size = abs(pdfium.FPDFText_GetFontSize(self._raw, first)) * math.hypot(matrix.c, matrix.d)
        if size < _SMALLEST_POINTS:  # bitmap fonts state no true size
            size = max(size, 1.4 * (top - bottom), (box[2] - box[0]) / (last - first + 1))
        pdfium.FPDFText_GetFontInfo(self._raw, first, self._name, len(self._name), None)
        tiny = size < _SMALLEST_POINTS and any(map(str.isalnum, text))
        return Run(
            " " + text.lstrip() if text[0].isspace() else text,
            left=x * cos + y * sin,
            right=max(left * cos, right * cos) + max(bottom * sin, top * sin),
            baseline=x * sin - y * cos,
            size=size,
            angle=round(math.degrees(turn) / 10) * 10 % 360,
            font=self._name.value,
            bold=bool(_BOLD.search(self._name.value)),
            monospaced=bool(_MONOSPACED.search(self._name.value)),
            hiding=Hiding.TAKES_NO_ROOM if tiny else Hiding.TAKES_ROOM if self._is_blank(first, box) else None,
        )

    def _is_blank(self, index: int, box: tuple[float, float, float, float]) -> bool:
        """Whether pale text is lost on what lies behind it, which only the rendered page can tell."""
        if not pdfium.FPDFText_GetFillColor(self._raw, index, *self._channels):
            return False
        red, green, blue, opacity = (channel.value for channel in self._channels)
        if opacity < 12:
            return True
        return min(red, green, blue) > _PALE and blends((red, green, blue), self._behind(box))

    def _behind(self, box: tuple[float, float, float, float]) -> Colour:
        from PIL import ImageStat

        picture, converter = self._picture
        (x0, y0), (x1, y1) = converter.to_bitmap(*box[:2]), converter.to_bitmap(*box[2:])
        left, top = max(0, min(x0, x1) - 2), max(0, min(y0, y1) - 2)
        right, bottom = min(picture.width, max(x0, x1) + 3), min(picture.height, max(y0, y1) + 3)
        if left >= right or top >= bottom:
            return WHITE
        red, green, blue = ImageStat.Stat(picture.crop((left, top, right, bottom))).median
        return red, green, blue

    @cached_property
    def _picture(self) -> tuple[Any, Any]:
        bitmap = self._page.render(scale=min(_RENDER_SCALE, 2000 / max(self._page.get_size())))
        return bitmap.to_pil().convert("RGB"), bitmap.get_posconv(self._page)
