"""`sources.csv`, which gives the files beside it a title, author, year and URL."""

import csv
import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

from django.utils.translation import gettext as _

from detectors.documents.readers.plain import decode
from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Details, Entry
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
        self._asked: set[str] = set()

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
        if not self._fields:
            return Details.of(path.name)
        self._asked.add(key := _key(path))
        return Details.of(path.name, self._fields.get(key))

    def unmatched(self) -> Iterator[Entry]:
        """A refusal for each row that described none of the files, which is most often a mistyped path."""
        refusal = Refused("corrupt_file", _("sources.csv names this file, but it is not there."))
        rows = (fields for key, fields in self._fields.items() if key not in self._asked)
        return (Entry.refused(fields["file"], refusal) for fields in rows if fields["file"])


def _key(path: PurePath) -> str:
    return unicodedata.normalize("NFC", path.as_posix()).casefold()
