"""`sources.csv`, which gives the files beside it a title, author, year and URL."""

import csv
import io
import unicodedata
from pathlib import PurePath

from django.utils.translation import gettext as _

from detectors.documents.readers.plain import decode
from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Details

NAME = "sources.csv"


class Catalogue:
    def __init__(self) -> None:
        self._fields: dict[str, dict[str, str]] = {}

    def add(self, folder: PurePath, content: bytes) -> None:
        rows = list(csv.reader(io.StringIO(decode(content), newline="")))
        header = [cell.strip().lower() for cell in rows[0]]
        if "file" not in header:
            raise Refused("corrupt_file", _("sources.csv needs a header row with a column named “file”."))
        for row in rows[1:]:
            fields = dict(zip(header, row, strict=False))
            self._fields[_key(folder / fields.get("file", "").strip().replace("\\", "/"))] = fields

    def details(self, path: PurePath) -> Details:
        return Details.of(path.name, self._fields.get(_key(path)) if self._fields else None)


def _key(path: PurePath) -> str:
    return unicodedata.normalize("NFC", path.as_posix()).casefold()
