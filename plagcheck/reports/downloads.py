"""Parts of a report as files. Each takes the report from `report_for`, and gives None for a part that it lacks."""

from typing import cast

from detectors.coherence.export import csv_rows
from detectors.coherence.findings import CoherenceFindings
from detectors.grammar.findings import corrected_text
from plagcheck.reports.spreadsheets import csv_bytes
from plagcheck.reports.stored import Json, measured


def corrected_text_file(report: Json) -> bytes | None:
    grammar = measured(report, "grammar")
    return corrected_text(report["text"], grammar["corrections"]).encode() if grammar else None


def coherence_csv(report: Json) -> bytes | None:
    coherence = measured(report, "coherence")
    return csv_bytes(csv_rows(cast("CoherenceFindings", coherence), report["text"])) if coherence else None
