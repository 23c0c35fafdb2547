"""`sources.csv`, which gives the files beside it a title, author, year and URL."""

import csv
import unicodedata
from pathlib import PurePath

from django.utils.translation import gettext as _

from detectors.documents.readers.plain import decode
from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Details
from plagcheck.tables import read_table

NAME = "sources.csv"
HEADINGS = {
    "file": "file filename файл",
    "title": "title название",
    "author": "author authors автор авторы",
    "year": "year date год",
    "url": "url link ссылка",
}
COLUMNS = {heading: column for column, headings in HEADINGS.items() for heading in headings.split()}


class Catalogue:
    def __init__(self) -> None:
        self._fields: dict[str, dict[str, str]] = {}

    def add(self, folder: PurePath, content: bytes) -> None:
        """Raises `Refused`, since files imported without their details would later be skipped as duplicates."""
        try:
            rows = read_table(decode(content), COLUMNS, keys=["file"])
        except (csv.Error, Refused):
            rows = None
        if rows is None:
            message = _("sources.csv cannot be read. Save it as CSV, with a header row that has a column “file”.")
            raise Refused("corrupt_file", message)
        for _line, fields in rows:
            self._fields[_key(folder / fields["file"].replace("\\", "/"))] = fields

    def details(self, path: PurePath) -> Details:
        return Details.of(path.name, self._fields.get(_key(path)) if self._fields else None)


def _key(path: PurePath) -> str:
    return unicodedata.normalize("NFC", path.as_posix()).casefold()
