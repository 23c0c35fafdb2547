"""Coherence findings as spreadsheet rows."""

from detectors.coherence.findings import LINK_KINDS, CoherenceFindings

Cell = str | int | float
NOT_MEASURED = "not measured"
COLUMNS = ("row", "title", "score", "link_score", *LINK_KINDS, "first_sentence", "second_sentence")


def csv_rows(findings: CoherenceFindings, text: str) -> list[list[Cell]]:
    """A header, the paper's row of means for the work, then a row for each section and each pair.

    Cells hold the author's text, so whatever writes them must keep a spreadsheet from running it as a formula.
    """
    shares = findings["features"]
    means = [findings["score"], findings["link_score"], *(shares[kind] for kind in LINK_KINDS)]
    rows: list[list[Cell]] = [[*COLUMNS], ["work", "", *map(_cell, means), "", ""]]
    for section in findings["sections"]:
        rows.append(["section", section["title"], _cell(section["score"]), *[""] * (len(COLUMNS) - 3)])
    for pair in findings["pairs"]:
        present = {link[0] for link in pair["links"]}
        marks = [_cell(None if shares[kind] is None else int(kind in present)) for kind in LINK_KINDS]
        sentences = text[pair["start"] : pair["first_end"]], text[pair["second_start"] : pair["end"]]
        rows.append(["pair", "", _cell(pair["score"]), "", *marks, *(" ".join(one.split()) for one in sentences)])
    return rows


def _cell(value: float | None) -> Cell:
    return NOT_MEASURED if value is None else value
