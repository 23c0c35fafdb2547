"""Tells a file's format from its content and calls its reader. Readers load on first use, to start quickly."""

import re
from importlib import import_module

from detectors.documents import limits
from detectors.documents.model import Extraction
from detectors.documents.readers import plain
from detectors.documents.readers.refusals import damaged, unsupported
from detectors.errors import Refused, Unavailable

_SIGNATURES = [
    (re.compile(signature, re.DOTALL | re.IGNORECASE), reader)
    for signature, reader in [
        (rb"(\xef\xbb\xbf)?\s*%PDF-\d", "pdf"),
        (rb"PK\x03\x04|PK\x05\x06", "package"),
        (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "doc"),
        (rb"(\xef\xbb\xbf)?\s*\{\\rtf", "rtf"),
        (rb"(\xef\xbb\xbf)?<\?xml[^>]*>\s*<office:document\s", "odt"),
        (rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*){1,6}Content-Type: multipart/related", "web_archive"),
    ]
]
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyphei", re.DOTALL)
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def extract(content: bytes) -> Extraction:
    """Reads a file in this process, with no cap on time or memory. Use `read` for files from users."""
    limits.check_bytes(len(content))
    try:
        extraction = _by_format(content)
    except (Refused, Unavailable, MemoryError, ImportError):
        raise
    except RecursionError as error:
        raise limits.too_deep() from error
    except Exception as error:  # parsers report broken input with any exception they like
        raise damaged() from error
    limits.check_text(extraction.text)
    if not _LETTER_OR_DIGIT.search(extraction.text):
        raise Refused(
            "no_text",
            "The file holds no visible text. Check that it is the right file; if the work consists of pictures "
            "of pages, save it as PDF.",
        )
    return extraction


def _by_format(content: bytes) -> Extraction:
    start = content[:1024]
    reader = next((reader for signature, reader in _SIGNATURES if signature.match(start)), None)
    if reader is None and b"%PDF-" in start and b"startxref" in content[-1024:]:
        reader = "pdf"  # mail gateways and printers put their own lines first
    if reader:
        extraction: Extraction = import_module(f"detectors.documents.readers.{reader}").read(content)
        return extraction
    if start.startswith((b"<?xml", b"\xef\xbb\xbf<?xml")) and b"<?mso-application" in start:
        raise unsupported("This is one of Microsoft Office's single-file XML formats.")
    if _PICTURE.match(start):
        raise unsupported("This is a picture. Put pictures of pages into one PDF.")
    text = plain.decode(content)
    if plain.is_html(text):
        from detectors.documents.readers import html

        return html.read(text)
    return plain.read(text)
