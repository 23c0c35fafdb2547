"""Reads the picture of a page with Tesseract."""

import shutil
import subprocess
import time
from functools import cache
from typing import NamedTuple

import pypdfium2

from detectors.documents import limits
from detectors.documents.readers.pdf_glyphs import Run
from detectors.language.folding import folded_text
from detectors.language.identify import identify

LANGUAGE_PACKS = {"ru": "rus", "en": "eng", "hy": "hye", "es": "spa", "fr": "fra", "de": "deu"}
_DOTS_AN_INCH = 300
_MOST_PIXELS_A_SIDE = 4000
_GOOD, _LEGIBLE = 85, 60
# With all six languages Tesseract is a little surer of itself, yet strays into the wrong alphabet.
_ALPHABETS_MARGIN = 5
_LINE, _WORD = "4", "5"


class Recognised(NamedTuple):
    runs: list[Run]
    confidence: float
    """Tesseract's own, from 0 to 100."""

    @property
    def text(self) -> str:
        return " ".join(run.text for run in self.runs)

    @property
    def legible(self) -> bool:
        return self.confidence >= _LEGIBLE and sum(map(str.isalpha, self.text)) >= 3


_NOTHING = Recognised([], 0)


@cache
def installed_packs() -> list[str]:
    if not shutil.which("tesseract"):
        return []
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False).stdout.split()
    return [pack for pack in LANGUAGE_PACKS.values() if pack in listed]


class Recogniser:
    """Reads the pages of one file. All six languages at once are slow, so it tries the last page's language first."""

    def __init__(self) -> None:
        self._deadline = time.monotonic() + limits.OCR_SECONDS
        self._language = ""

    def expect(self, text: str) -> bool:
        """Notes that the next page is probably in the language of `text`. True if that is news."""
        before, self._language = self._language, LANGUAGE_PACKS.get(identify(folded_text(text)), self._language)
        return self._language != before

    @property
    def _packs(self) -> list[str]:
        usable = self._language in installed_packs()
        return [pack for pack in dict.fromkeys([self._language, "eng"]) if usable and pack in installed_packs()]

    def read(self, page: pypdfium2.PdfPage) -> Recognised:
        if not installed_packs() or time.monotonic() > self._deadline:
            return _NOTHING
        scale = min(_DOTS_AN_INCH / 72, _MOST_PIXELS_A_SIDE / max(page.get_size()))
        image = page.render(scale=scale, grayscale=True).to_pil()
        picture = b"P5 %d %d 255\n" % image.size + image.tobytes()
        focused = _tesseract(picture, scale, self._packs) if self._packs else _NOTHING
        survey = focused if focused.confidence >= _GOOD else _tesseract(picture, scale, installed_packs())
        best = max(focused, survey, key=lambda result: result.confidence)
        if best.legible and self.expect(best.text) and self._packs:
            focused = _tesseract(picture, scale, self._packs)
        return focused if focused.confidence > best.confidence - _ALPHABETS_MARGIN else best


def _tesseract(picture: bytes, scale: float, packs: list[str]) -> Recognised:
    # Mode 1 also turns a page that was scanned sideways or upside down.
    options = ["-l", "+".join(packs), "--dpi", str(max(70, round(scale * 72))), "--psm", "1"]
    command = ["tesseract", "stdin", "stdout", *options, "-c", "tessedit_create_tsv=1"]
    try:
        done = subprocess.run(command, input=picture, capture_output=True, timeout=limits.OCR_PAGE_SECONDS, check=True)
    except subprocess.SubprocessError:
        return _NOTHING
    return _parse(done.stdout.decode(errors="replace"), scale)


def _parse(table: str, scale: float) -> Recognised:
    lines: list[tuple[list[float], list[str]]] = []
    weight = total = 0.0
    for row in table.split("\n")[1:]:
        level, *fields = row.split("\t")
        if level == _LINE:
            lines.append(([int(field) / scale for field in fields[5:9]], []))
        elif level == _WORD and (word := fields[10].strip()):
            lines[-1][1].append(word)
            weight, total = weight + len(word), total + len(word) * float(fields[9])
    lines = [(box, words) for box, words in lines if words]
    if not lines:
        return _NOTHING
    if sum(box[2] - box[3] for box, _ in lines) < 0:  # the page lies on its side
        across = sorted(box[2] for box, _ in lines)[len(lines) // 2]
        lines = [([0, n * 1.3 * across, box[3], across], words) for n, (box, words) in enumerate(lines)]
    # The height of a line depends on its letters, so it says nothing about the size of the type.
    size = max(1.0, sorted(box[3] for box, _ in lines)[len(lines) // 2])
    runs = [Run(" ".join(words), x, x + width, y + height / 2, size) for (x, y, width, height), words in lines]
    return Recognised(runs, total / weight)
