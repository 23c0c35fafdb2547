"""PDF. Each page is read from its text layer or, where that is missing or false, from its picture."""

import re
from collections import Counter
from dataclasses import replace
from enum import Enum, auto
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium

from detectors.documents import limits
from detectors.documents.model import Extraction, Flag, FlagCode
from detectors.documents.readers import ocr
from detectors.documents.readers.paragraphs import assemble
from detectors.documents.readers.pdf_glyphs import Run, text_layer
from detectors.documents.readers.pdf_lines import Page, drop_running_lines, page_of, set_notes_apart
from detectors.documents.readers.pdf_paragraphs import paragraphs_of
from detectors.documents.readers.refusals import damaged, locked
from detectors.errors import Refused
from detectors.language.data import STOP_WORDS
from detectors.language.folding import folded_text

_WORD = re.compile(r"[^\W\d_]+")
_NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
# Old Cyrillic and Armenian fonts put their letters in these places.
_ACCENTED = re.compile("[¡-ÿ]")
_FUNCTION_WORDS = frozenset(word for words in STOP_WORDS.values() for word in words if len(word) > 1)
_PICTURE_SHARE = 0.4
_FULL_PAGE_WORDS = 50
# After a doubtful layer has proved right, so many more pages like it are believed: recognition takes seconds a page.
_PAGES_ON_TRUST = 9


class _Layer(Enum):
    SOUND = auto()
    DOUBTFUL = auto()
    USELESS = auto()


def read(content: bytes) -> Extraction:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        needs_key = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise (locked() if needs_key else damaged()) from error
    with document:
        limits.check_pages(len(document))
        reader = _PageReader()
        pages, codes = zip(*(reader.read(document, number) for number in range(len(document))), strict=True)
    drop_running_lines(pages)
    for page in pages:
        set_notes_apart(page)
    extraction = assemble(paragraphs_of(pages), paged=True)
    if not extraction.text and "unread_pages" in codes:
        raise _nothing_legible()
    return replace(extraction, flags=[*extraction.flags, *_page_flags(codes, extraction)])


class _PageReader:
    def __init__(self) -> None:
        self._recogniser = ocr.Recogniser()
        self._trust = self._characters = 0
        self._sound_fonts: set[bytes] = set()

    def read(self, document: pypdfium2.PdfDocument, number: int) -> tuple[Page, FlagCode | None]:
        try:
            page = document[number]
        except pypdfium2.PdfiumError:
            return Page([]), "unread_pages"
        try:
            runs, code = self._runs(page)
        finally:
            page.close()
        self._characters += sum(len(run.text) for run in runs)
        limits.check_characters(self._characters)
        return page_of(runs), code

    def _runs(self, page: pypdfium2.PdfPage) -> tuple[list[Run], FlagCode | None]:
        layer = text_layer(page)
        pictured = _picture_share(page) > _PICTURE_SHARE
        runs = layer.unpainted if pictured else layer.runs
        text = "".join(run.text for run in runs if run.hiding is None)
        words = _WORD.findall(folded_text(text).lower())
        state = _judge(text, words, pictured)
        if state is _Layer.SOUND and len(words) >= _FULL_PAGE_WORDS:
            self._sound_fonts |= _main_fonts(runs)
            self._recogniser.expect(text)
        if state is _Layer.SOUND or (not text and _is_blank(page)):
            return runs, None
        # A false layer comes from a font, so an index or a table in a font that has made sense before is true.
        if state is _Layer.DOUBTFUL and not pictured and _main_fonts(runs) <= self._sound_fonts:
            return runs, None
        if state is _Layer.DOUBTFUL and self._trust and (len(words) >= _FULL_PAGE_WORDS or not pictured):
            self._trust -= 1
            return runs, None
        seen = self._recogniser.read(page)
        seen_words, known = _WORD.findall(folded_text(seen.text).lower()), set(words)
        new = sum(word not in known for word in seen_words)
        if state is _Layer.USELESS:
            if not text and not seen.legible and not pictured and seen.runs == [] and ocr.installed_packs():
                return runs, None  # a rule or a drawing on an empty page
            return (seen.runs, "ocr") if seen.legible else ([], "unread_pages")
        if seen.legible and (new > 0.6 * len(seen_words) or new > 30 + 0.25 * len(seen_words)):
            return seen.runs, "ocr"
        if pictured and len(words) < _FULL_PAGE_WORDS and not seen.legible:
            return runs, "unread_pages"
        self._trust = _PAGES_ON_TRUST
        return runs, None


def _judge(text: str, words: list[str], pictured: bool) -> _Layer:
    inked = len("".join(text.split()))
    if not inked or len(_NO_CHARACTER.findall(text)) > 0.3 * inked or len(_ACCENTED.findall(text)) > 0.4 * inked:
        return _Layer.USELESS
    if pictured:
        return _Layer.DOUBTFUL
    if len(words) < 12:
        return _Layer.DOUBTFUL if inked > 200 else _Layer.SOUND
    long_words = [word for word in words if len(word) > 1]
    common = sum(word in _FUNCTION_WORDS for word in long_words)
    return _Layer.SOUND if common > 0.06 * len(long_words) else _Layer.DOUBTFUL


def _main_fonts(runs: list[Run]) -> set[bytes]:
    letters: Counter[bytes] = Counter()
    for run in runs:
        letters[run.font] += len(run.text)
    return {font for font, count in letters.items() if count > letters.total() / 5}


def _picture_share(page: pypdfium2.PdfPage) -> float:
    area = 0.0
    for picture in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=4):
        box, holder = picture.get_bounds(), picture.container
        while holder is not None:  # within a form, coordinates are the form's own
            box, holder = holder.get_matrix().on_rect(*box), holder.container
        area += (box[2] - box[0]) * (box[3] - box[1])
    width, height = page.get_size()
    return area / max(1.0, float(width * height))


def _is_blank(page: pypdfium2.PdfPage) -> bool:
    shades = page.render(scale=800 / max(page.get_size()), grayscale=True).to_pil().histogram()
    paper = max(range(256), key=shades.__getitem__)
    return bool(sum(count for shade, count in enumerate(shades) if abs(shade - paper) > 50) < 0.0002 * sum(shades))


def _page_flags(codes: tuple[FlagCode | None, ...], extraction: Extraction) -> list[Flag]:
    edges = [*extraction.page_starts, len(extraction.text)]
    flags = []
    for code, group in groupby(range(len(codes)), key=codes.__getitem__):
        numbers = list(group)
        if code:
            flags.append(Flag(code, edges[numbers[0]], edges[numbers[-1] + 1], tuple(n + 1 for n in numbers)))
    return flags


def _nothing_legible() -> Refused:
    advice = (
        "Upload the original document, or a sharper scan of printed text."
        if ocr.installed_packs()
        else "This server cannot read scans: upload the original, or ask the administrator to install Tesseract."
    )
    return Refused("no_text", f"The pages are pictures with no legible text. {advice}")
