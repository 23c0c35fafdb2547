"""What every bulk format yields."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NoReturn
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from detectors.documents import limits
from detectors.errors import Refused

YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d{2})(?!\d)")
LETTER = re.compile(r"[^\W_]")
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\s]+")


@dataclass(frozen=True, slots=True)
class Details:
    name: str
    title: str = ""
    author: str = ""
    year: int | None = None
    url: str = ""

    @classmethod
    def of(cls, name: object, fields: Mapping[str, object] | None = None) -> "Details":
        """Details as people write them: authors in a list, a whole date for the year, stray line breaks."""
        fields = fields or {}
        year = YEAR.search(_line(fields.get("year") or fields.get("date"), 100))
        return cls(
            name=_line(name, 300),
            title=_line(fields.get("title"), 500),
            author=_line(fields.get("author") or fields.get("authors"), 500),
            year=int(year[0]) if year else None,
            url=_web_address(_line(fields.get("url"), 2001)),
        )


@dataclass(frozen=True, slots=True)
class Entry:
    """`load` does the costly part, so that a resumed import passes quickly over what it has done.

    It may raise `Refused`, and works only until the next entry is taken.
    """

    details: Details
    load: Callable[[], str]

    @classmethod
    def refused(cls, name: str, refusal: Refused) -> "Entry":
        def load() -> NoReturn:
            raise refusal

        return cls(Details.of(name), load)

    def loaded(self) -> "Loaded":
        try:
            return self.details, self.load()
        except Refused as refusal:
            return self.details, refusal


Loaded = tuple[Details, str | Refused]


def checked(text: str) -> str:
    """Text that came from no document, held to what the document readers give."""
    limits.check_characters(len(text))
    if not LETTER.search(text):
        raise Refused("no_text", _("It holds no text."))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()


def _line(value: object, longest: int) -> str:
    if isinstance(value, list):
        value = ", ".join(str(item.get("name", "") if isinstance(item, dict) else item) for item in value)
    return "" if value is None else UNPRINTABLE.sub(" ", str(value)).strip()[:longest]


def _web_address(url: str) -> str:
    """Reports link to it, so any other scheme is dropped."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return url if parts.scheme in ("http", "https") and parts.netloc and len(url) <= 2000 else ""
