"""Reading CSV as spreadsheets and people save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Mapping

HEADER_WITHIN = 30


def tidy(cell: str) -> str:
    visible = (char for char in unicodedata.normalize("NFC", cell) if char.isprintable() or char.isspace())
    return " ".join("".join(visible).split())


def read_table(
    text: str, column_of: Mapping[str, str], keys: Collection[str]
) -> list[tuple[int, dict[str, str]]] | None:
    """Each row's line and its cells by column, or None if there is no header. Raises `csv.Error`.

    `column_of` maps headings, without case, spaces or punctuation, to columns. The header is an early line that
    names one of the columns in `keys`, and the delimiter is whichever makes it so.
    """
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        columns: dict[str, int] = {}
        rows, line = [], 1
        for cells in reader:
            named = [column_of.get(re.sub(r"[\W_]", "", tidy(cell).casefold())) for cell in cells]
            if any(key in named for key in keys):
                columns = {column: named.index(column) for column in named if column}
            elif not columns and line > HEADER_WITHIN:
                break
            elif columns and any(cell.strip() for cell in cells):
                if len(cells) <= max(columns.values()) and "\n" in cells[-1].strip():
                    raise UnclosedQuote(line)
                rows.append((line, {column: tidy("".join(cells[at : at + 1])) for column, at in columns.items()}))
            line = reader.line_num + 1
        if columns:
            return rows
    return None


class UnclosedQuote(csv.Error):
    """It has swallowed the rows after it."""

    def __init__(self, line: int) -> None:
        super().__init__(f"a quotation mark on line {line} is not closed")
        self.line = line
