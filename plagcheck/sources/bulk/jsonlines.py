"""One JSON object a line: `text`, and optionally `name`, `title`, `author`, `year` and `url`."""

import io
import json
from collections.abc import Iterator
from functools import partial
from typing import IO

from django.utils.translation import gettext as _

from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Details, Entry, checked

LONGEST_LINE = 100_000_000


def entries(stream: IO[bytes], name: str, encoding: str) -> Iterator[Entry]:
    # Bad bytes become surrogates, so that they cost their own line and not the rest of the file.
    lines = io.TextIOWrapper(stream, encoding=encoding, errors="surrogateescape")
    for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), ""), start=1):
        if len(line) == LONGEST_LINE:
            raise Refused("too_large", _("Line %(number)d is too long for one source.") % {"number": number})
        if not line.isspace():
            try:
                yield _entry(line, f"{name}:{number}")
            except Refused as refusal:
                yield Entry.refused(f"{name}:{number}", refusal)


def _entry(line: str, place: str) -> Entry:
    try:
        record = json.loads(line.encode(), strict=False)
    except UnicodeError:
        raise Refused("corrupt_file", _("This line is not in UTF-8. Save the file as UTF-8.")) from None
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise Refused("corrupt_file", _("This line is not a JSON object. Write one whole object on each line."))
    fields = {key.strip().lower(): value for key, value in record.items()}
    text = fields.get("text")
    if not isinstance(text, str):
        raise Refused("no_text", _("This line has no “text”. Put the source’s text there, as one string."))
    return Entry(Details.of(fields.get("name") or fields.get("title") or place, fields), partial(checked, text))
