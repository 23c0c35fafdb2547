"""Plain text and Markdown. Only the encoding and the line ends change."""

import re

from detectors.documents.model import Extraction
from detectors.documents.readers.refusals import unsupported

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CYRILLIC, _WESTERN = ["cp1251", "koi8_r", "cp866"], ["cp1252"]
# Western words hold an accent or two; only Cyrillic ones consist of high bytes. Short files mislead the detector.
_CYRILLIC_WORD = re.compile(rb"(?<![A-Za-z])[\x80-\xff][\xa1-\xaf\xc0-\xff]{2,}+(?![A-Za-z])")
_CONTROL_BYTES = bytes([*range(9), *range(14, 32)])
_HTML_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body|meta)[\s>]",
    re.DOTALL | re.IGNORECASE,
)
_HTML_FRAGMENT_START = re.compile(r"\s*<(?:p|div|h[1-6]|article|section|ul|ol|table|blockquote|style)[\s>]", re.I)
_HTML_FRAGMENT_END = re.compile(r"</(?:p|div|h[1-6]|article|section|ul|ol|table|blockquote)>\s*\Z", re.I)


def decode(content: bytes) -> str:
    sample = content[:4096]
    # UTF-16 without a byte-order mark can be valid UTF-8 too, but half of its bytes are then control codes.
    if len(sample.translate(None, _CONTROL_BYTES)) >= 0.7 * len(sample):
        text = content.decode("utf-8-sig", errors="replace")
        # A file cut off in mid-letter is still UTF-8; in any other encoding, most letters beyond ASCII are invalid.
        invalid = text.count("\ufffd") - content.count("\ufffd".encode())
        if invalid * 20 <= len(content) - len(text):
            return text
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=_WIDE + (_CYRILLIC if _CYRILLIC_WORD.search(content) else _WESTERN)).best()
    if best is None:
        raise unsupported("This is not a document, or it is text in an unknown encoding (UTF-8 always works).")
    return str(best)


def is_html(text: str) -> bool:
    start = text[:4096]
    return bool(
        _HTML_PAGE.match(start) or (_HTML_FRAGMENT_START.match(start) and _HTML_FRAGMENT_END.search(text[-200:]))
    )


def read(text: str) -> Extraction:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    page_starts = [0, *(feed.end() for feed in re.finditer("\f", text))] if "\f" in text else []
    return Extraction(text, page_starts=page_starts)
