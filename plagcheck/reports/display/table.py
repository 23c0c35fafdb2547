"""The rows of the class table. They are written here because a template takes too long over 500 of them."""

from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from plagcheck.reports.classes import Row
from plagcheck.reports.display import wording
from plagcheck.reports.display.figures import decimal, moment, percent
from plagcheck.reports.models import Outcome, Report
from plagcheck.submissions.models import Status

DECISION_TONES = {Outcome.ACCEPTED.value: "success", Outcome.REFERRED.value: "error"}


def table_rows(rows: list[Row], detectors: list[str]) -> SafeString:
    return mark_safe("\n".join(map(_RowWriter(detectors).write, rows)))


def _badge(label: object, tone: str = "") -> str:
    return f' <span class="badge {tone}">{escape(str(label))}</span>'


def _note(label: object) -> str:
    return f'<span class="note">{escape(str(label))}</span>'


class _RowWriter:
    """Translates each word once for the whole table."""

    def __init__(self, detectors: list[str]) -> None:
        self.detectors = detectors
        self.titles = {name: escape(str(title)) for name, title in wording.LAYERS.items()}
        self.titles |= {"submitted": escape(_("Submitted")), "decision": escape(_("Decision"))}
        self.states = {status: _note(label) for status, label in wording.STATES.items()}
        self.statuses = {one.value: _badge(one.label, "error" if one == Status.FAILED else "info") for one in Status}
        self.decisions = {one.value: _badge(one.label, DECISION_TONES.get(one.value, "info")) for one in Outcome}
        self.late, self.answered = _badge(_("Late"), "warning"), _badge(_("Answered"), "info")
        self.disguised, self.unread = (
            _badge("⚑ " + _("Disguised text"), "warning"),
            _badge(_("Pages not read"), "warning"),
        )
        self.shares_text, self.flagged = _badge(_("Shared with a classmate")), _badge("⚑ " + _("Flagged"), "flagged")
        self.below, self.attempt = _note("▼ " + _("below typical")), _("Attempt %(number)s")
        self.address = reverse("reports:report", args=[0]).replace("/0/", "/{}/")

    def write(self, row: Row) -> str:
        work, report = row.work, row.report
        link = f'<a href="{self.address.format(work.pk)}">{escape(row.author or row.title)}</a>'
        attempt = _note(self.attempt % {"number": work.attempt}) if work.attempt > 1 else ""
        cells = [
            f'<th scope="row">{link}{_note(row.title)}</th>',
            self._cell(
                "submitted", f'<span class="nowrap">{moment(work.created_at)}</span>{self.late * work.late}{attempt}'
            ),
        ]
        if report is None or work.status != Status.DONE:
            cells.append(f'<td colspan="{len(self.detectors)}">{self.statuses[work.status]}</td>')
        else:
            cells += [self._cell(name, self._result(name, row, report)) for name in self.detectors]
        cells.append(self._cell("decision", self.decisions.get(row.decision, "") + self.answered * bool(row.answers)))
        return f"<tr>{''.join(cells)}</tr>"

    def _cell(self, column: str, html: str) -> str:
        return f'<td data-label="{self.titles[column]}">{html}</td>'

    def _result(self, name: str, row: Row, report: Report) -> str:
        missing = self.states.get(getattr(report, f"{name}_status"), self.states["not_measured"])
        if name == "reuse":
            flags = self.disguised * report.disguised + self.unread * report.partly_unread
            if report.matched is None:
                return missing + flags
            gauge = f'<progress max="1" value="{report.matched:.3f}" aria-hidden="true"></progress>'
            figure = f'<span class="figure">{escape(percent(report.matched))}</span>'
            return f'<span class="gauge">{figure}{gauge}</span>{self.shares_text * row.shares_text}{flags}'
        if name == "generated" and report.generated_probability is not None:
            figure = f'<span class="figure">{escape(percent(report.generated_probability, 0))}</span>'
            return figure + self.flagged * bool(report.generated_flagged)
        if name == "grammar" and report.corrections_per_1000 is not None:
            return f'<span class="figure">{decimal(report.corrections_per_1000, 1)}</span>'
        if name == "coherence" and report.coherence_score is not None:
            figure = f'<span class="figure">{decimal(report.coherence_score)}</span>'
            return figure + self.below * (report.coherence_level == "below")
        return missing
