"""An HTML page packed with its pictures (MHTML), which web services often hand out as a Word file."""

import email

from detectors.documents.model import Extraction
from detectors.documents.readers import html, plain


def read(content: bytes) -> Extraction:
    page = next(part for part in email.message_from_bytes(content).walk() if part.get_content_type() == "text/html")
    payload = page.get_payload(decode=True)
    return html.read(plain.decode(payload) if isinstance(payload, bytes) else "")
