"""A sentence under correction: each round edits the result of the last, and every edit is traced to the original."""

from typing import NamedTuple

from detectors.grammar.tokens import Edit


class Proposal(NamedTuple):
    edit: Edit
    rule: str
    probability: float


class Draft:
    def __init__(self, original: str) -> None:
        self.original = self.text = original
        self.changes: list[Proposal] = []
        """Edits of `original`, in order and without overlaps, that give `text`."""

    def traced(self, edit: Edit) -> Edit:
        """An edit of `text` as an edit of `original`, grown to take in the earlier changes that it cuts into."""
        return self._trace(edit)[0]

    def make(self, proposal: Proposal) -> None:
        """Make an edit of `text`. One that revises an earlier change keeps that change's rule."""
        edit, revised = self._trace(proposal.edit)
        involved = [*self.changes[revised], proposal]
        merged = Proposal(edit, involved[0].rule, min(change.probability for change in involved))
        self.changes[revised] = [merged] if self.original[edit.start : edit.end] != edit.replacement else []
        start, end, replacement = proposal.edit
        self.text = self.text[:start] + replacement + self.text[end:]

    def _trace(self, edit: Edit) -> tuple[Edit, slice]:
        start, end = edit.start, edit.end
        before = within = shift_before = shift_within = 0
        for change in (change.edit for change in self.changes):
            at = change.start + shift_before + shift_within
            growth = len(change.replacement) - (change.end - change.start)
            now = Edit(at, at + len(change.replacement), "")
            # Two insertions that meet are one, or their order in the original would be in doubt.
            both_insert = change.start == change.end and edit.start == edit.end and now.start <= edit.start <= now.end
            if clash(now, edit) or both_insert:
                start, end = min(start, now.start), max(end, now.end)
                within, shift_within = within + 1, shift_within + growth
            elif now.end <= edit.start:
                before, shift_before = before + 1, shift_before + growth
            else:
                break
        replacement = self.text[start : edit.start] + edit.replacement + self.text[edit.end : end]
        return Edit(start - shift_before, end - shift_before - shift_within, replacement), slice(
            before, before + within
        )


def clash(one: Edit, other: Edit) -> bool:
    """Whether they overlap, or are insertions at one place."""
    return (one.start < other.end and other.start < one.end) or one.start == one.end == other.start == other.end
