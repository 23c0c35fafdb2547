"""Iterative correction of sentences in one language."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from detectors.grammar import speller
from detectors.grammar.drafts import Draft, Proposal, clash
from detectors.grammar.lexicon import lexicon_of
from detectors.grammar.naming import rule_of
from detectors.grammar.patterns import CERTAIN, certain_errors
from detectors.grammar.proposals import Suspect, suspects, tagged_edits
from detectors.grammar.speller import Candidate
from detectors.grammar.tagger import Tagger
from detectors.grammar.tags import RESPELL, TOKEN
from detectors.grammar.tokens import Edit, Token, in_case_of, tokenize
from detectors.inference.backbone import Encoded, encode

WEIGHTS = Path(__file__).parents[1] / "weights" / "grammar"
ROUNDS = 3
REREAD_SHARE, REREAD_ALWAYS = 0.25, 1500
"""Later rounds may encode this share of the characters again, and this many besides. So may the speller."""
WINDOW = 4
"""Tokens on each side of a misspelt word with which its candidates are compared."""
CLOSE_CALL = 1.5

Permission = Callable[[int, Proposal], bool]
"""Whether the sentence with this number may have this edit of its original text."""


class Corrector:
    def __init__(self, language: str, folder: Path = WEIGHTS) -> None:
        self.lexicon = lexicon_of(language)
        self.tagger = Tagger(folder / f"{language}.safetensors", self.lexicon)
        path = folder / f"{language}.thresholds.json"
        self.thresholds: Mapping[str, float] = json.loads(path.read_text()) if path.exists() else {}

    def correct(self, texts: Sequence[str], encoded: Sequence[Encoded], permitted: Permission) -> list[Draft]:
        drafts = [Draft(text) for text in texts]
        active = list(range(len(drafts)))
        allowance = _allowance(texts)
        for remaining in reversed(range(ROUNDS)):
            doubts = {}
            for at, proposals in zip(active, self.propose([drafts[at].text for at in active], encoded), strict=True):
                draft = drafts[at]
                allowed = [p for p in proposals if permitted(at, p._replace(edit=draft.traced(p.edit)))]
                chosen = self._choose(allowed)
                for proposal in sorted(chosen, reverse=True):
                    draft.make(proposal)
                if chosen:
                    doubts[at] = max((p.probability for p in allowed if p not in chosen), default=0.0)
            # An edit changes what its neighbours mean. Sentences with most doubt left are read again first.
            active = []
            for at in sorted(doubts, key=lambda at: -doubts[at]) if remaining else ():
                if (allowance := allowance - len(drafts[at].text)) >= 0:
                    active.append(at)
            if not active:
                break
            encoded = encode([drafts[at].text for at in active])
        return drafts

    def propose(self, texts: Sequence[str], encoded: Sequence[Encoded]) -> list[list[Proposal]]:
        """Every edit worth weighing, for each sentence."""
        sentences = [tokenize(text) for text in texts]
        proposals, misspelt = [], []
        for at, (tokens, verdicts) in enumerate(zip(sentences, self.tagger(sentences, encoded), strict=True)):
            tagged = tagged_edits(tokens, verdicts, self.tagger.tags, self.lexicon)
            proposals.append([*certain_errors(texts[at], self.lexicon), *tagged])
            misspelt += [(at, s) for s in suspects(tokens, verdicts[TOKEN], self.tagger.tags[TOKEN], self.lexicon)]
        for (at, suspect), ranked in zip(misspelt, self._rank(texts, sentences, misspelt), strict=True):
            if ranked:
                proposals[at].append(self._respelling(sentences[at][suspect.at], suspect, ranked))
        return proposals

    def _choose(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Of two edits that touch, only the likelier is made: they are often two cures for one fault."""
        chosen: list[Proposal] = []
        for proposal in sorted(proposals, key=lambda proposal: -proposal.probability):
            sure = proposal.probability >= min(CERTAIN, self.thresholds.get(proposal.rule, CERTAIN))
            if sure and not any(_rivals(proposal, other) for other in chosen):
                chosen.append(proposal)
        return chosen

    def _rank(
        self, texts: Sequence[str], sentences: Sequence[Sequence[Token]], misspelt: Sequence[tuple[int, Suspect]]
    ) -> list[list[Candidate]]:
        """Each suspect's candidates. In a close call the tagger reads each among its neighbours, and the one that
        looks least wrong there gains."""
        ranked = [list(speller.candidates(sentences[at][s.at].text.lower(), self.lexicon)) for at, s in misspelt]
        allowance = _allowance(texts)
        trials: list[tuple[int, int, int, str]] = []
        for number, ((at, suspect), found) in enumerate(zip(misspelt, ranked, strict=True)):
            close = [candidate for candidate in found if candidate.score > found[0].score - CLOSE_CALL]
            if len(close) < 2 or allowance < 0 or suspect.probability < 0.3:
                continue
            tokens, first = sentences[at], max(0, suspect.at - WINDOW)
            word, last = tokens[suspect.at], tokens[min(len(tokens) - 1, suspect.at + WINDOW)]
            for place, candidate in enumerate(close):
                before, after = texts[at][tokens[first].start : word.start], texts[at][word.end : last.end]
                trials.append(
                    (number, place, suspect.at - first, before + in_case_of(word.text, candidate.word) + after)
                )
                allowance -= len(trials[-1][-1])
        windows = [window for *_, window in trials]
        fits: dict[int, dict[int, float]] = defaultdict(dict)
        verdicts = self.tagger([tokenize(window) for window in windows], encode(windows)) if windows else []
        for (number, place, middle, _), verdict in zip(trials, verdicts, strict=True):
            doubt = float(verdict[TOKEN].wrong[max(0, middle - 1) : middle + 2].sum())
            fits[number][place] = -math.log10(0.02 + doubt)
        for number, fit in fits.items():
            worst = min(fit.values())
            ranked[number] = [
                Candidate(word, score + fit.get(place, worst) - max(fit.values()))
                for place, (word, score) in enumerate(ranked[number])
            ]
        return ranked

    def _respelling(self, token: Token, suspect: Suspect, ranked: Sequence[Candidate]) -> Proposal:
        word = token.text.lower()
        best = max(ranked, key=lambda candidate: candidate.score)
        scores = np.array([*(candidate.score for candidate in ranked), speller.score_as_written(word, self.lexicon)])
        share = 1 / float((10 ** (scores - best.score)).sum())
        edit = Edit(token.start, token.end, in_case_of(token.text, best.word))
        return Proposal(edit, rule_of(RESPELL, word, "", self.lexicon), suspect.probability * share)


@cache
def corrector_for(language: str) -> Corrector:
    return Corrector(language)


def _allowance(texts: Sequence[str]) -> float:
    return REREAD_ALWAYS + REREAD_SHARE * sum(map(len, texts))


def _rivals(one: Proposal, other: Proposal) -> bool:
    return clash(one.edit, other.edit)
