"""Iterative correction of sentences in one language."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from detectors.grammar.drafts import Draft, Proposal, clash
from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.patterns import CERTAIN, certain_errors
from detectors.grammar.proposals import tagged_edits
from detectors.grammar.readings import Reader
from detectors.grammar.respelling import respellings
from detectors.grammar.tagger import Tagger
from detectors.grammar.tokens import Edit, edited
from detectors.inference.backbone import Encoded

WEIGHTS = Path(__file__).parents[1] / "weights" / "grammar"
ROUNDS = 3
WORTH_TRYING = 0.35
NEAR = 3
"""Tokens on each side of an edit whose doubt counts against it."""
USUAL_DOUBT_LEFT = 0.2
USUAL_DENSITY = {"ru": 0.03, "en": 0.02}
"""The tagger's mean doubt for a token of a student's work."""

Permission = Callable[[int, Proposal], bool]
"""Whether the sentence with this number may have this edit of its original text."""


class Corrector:
    def __init__(self, language: str, folder: Path = WEIGHTS) -> None:
        self.lexicon = lexicon_of(language)
        self.tagger = Tagger(folder / f"{language}.safetensors", self.lexicon)
        path = folder / f"{language}.thresholds.json"
        self.thresholds: Mapping[str, float] = json.loads(path.read_text()) if path.exists() else {}

    def correct(self, texts: Sequence[str], encoded: Sequence[Encoded], permitted: Permission) -> list[Draft]:
        reader = Reader(self.tagger, texts, encoded)
        drafts = [Draft(text) for text in texts]
        active = dict(enumerate(drafts))
        for _ in range(ROUNDS):
            changed = {}
            for at, proposals in self.propose(reader, active, permitted).items():
                sure = [p for p in proposals if p.probability >= self.thresholds.get(p.rule, CERTAIN)]
                for proposal in sorted(_compatible(sure), reverse=True):
                    drafts[at].make(proposal)
                    changed[at] = drafts[at]
            # An edit changes what its neighbours mean, so the sentence goes round again.
            reader.read([draft.text for draft in changed.values()])
            active = {at: draft for at, draft in changed.items() if draft.text in reader}
        return drafts

    def propose(self, reader: Reader, drafts: Mapping[int, Draft], permitted: Permission) -> dict[int, list[Proposal]]:
        """Every edit worth weighing, for sentences that `reader` has read."""
        # The same doubt means less in a text that is otherwise faultless.
        prior = min(1.5, max(0.3, reader.density(USUAL_DENSITY[self.lexicon.language])))
        spelt = respellings(reader, [draft.text for draft in drafts.values()], self.lexicon)
        proposals = {}
        for (at, draft), respelt in zip(drafts.items(), spelt, strict=True):
            tagged = tagged_edits(*reader[draft.text], self.tagger.tags, self.lexicon)
            found = [*certain_errors(draft.text, self.lexicon), *(_scaled(p, prior) for p in (*respelt, *tagged))]
            proposals[at] = [p for p in found if permitted(at, p._replace(edit=draft.traced(p.edit)))]
        return _tried(reader, {at: draft.text for at, draft in drafts.items()}, proposals)


@cache
def corrector_for(language: str) -> Corrector:
    return Corrector(language)


def _tried(reader: Reader, texts: Mapping[int, str], proposals: dict[int, list[Proposal]]) -> dict[int, list[Proposal]]:
    """Make the plausible edits and read the result. The tagger often senses a fault but picks the wrong cure, and
    then the place still looks wrong."""
    plausible = {at: _compatible([p for p in own if p.probability >= WORTH_TRYING]) for at, own in proposals.items()}
    likeliest_first = sorted((at for at in plausible if plausible[at]), key=lambda at: -plausible[at][0].probability)
    trials = {at: edited(texts[at], (p.edit for p in plausible[at])) for at in likeliest_first}
    reader.read(list(trials.values()))
    for at, trial in trials.items():
        shift = 0
        for proposal in sorted(plausible[at]) if trial in reader else ():
            start, end, replacement = proposal.edit
            left = reader[trial].doubt(start + shift, start + shift + len(replacement), NEAR)
            shift += len(replacement) - (end - start)
            proposals[at][proposals[at].index(proposal)] = _scaled(proposal, (USUAL_DOUBT_LEFT / (left + 0.03)) ** 0.5)
    return proposals


def _scaled(proposal: Proposal, factor: float) -> Proposal:
    """The proposal with its odds multiplied."""
    if proposal.probability == CERTAIN:
        return proposal
    odds = factor * proposal.probability
    return proposal._replace(probability=odds / (odds + 1 - proposal.probability) * CERTAIN)


def _compatible(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The likeliest first, without those that would edit the same place."""
    chosen: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda proposal: -proposal.probability):
        if not any(_rivals(proposal.edit, other.edit) for other in chosen):
            chosen.append(proposal)
    return chosen


def _rivals(one: Edit, other: Edit) -> bool:
    """An article and the number of the noun after it are two cures for one fault, so edits of words that touch
    wait for the next round."""
    both_words = all(edit.replacement.strip(" ,;:-") or edit.end - edit.start > 2 for edit in (one, other))
    return clash(one, other) or (both_words and (one.end == other.start or other.end == one.start))
