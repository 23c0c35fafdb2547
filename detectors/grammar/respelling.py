"""Spelling: the tagger says which words are misspelt, and the speller's candidates are ranked in context."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from detectors.grammar import speller
from detectors.grammar.drafts import Proposal
from detectors.grammar.lexicon import Lexicon
from detectors.grammar.naming import rule_of
from detectors.grammar.proposals import suspects
from detectors.grammar.readings import Reader
from detectors.grammar.speller import Candidate
from detectors.grammar.tags import RESPELL, TOKEN
from detectors.grammar.tokens import Edit, Token, in_case_of

WINDOW = 4
"""Tokens on each side of a misspelt word among which its candidates are read."""
CLOSE_CALL = 1.5
SHARE_OF_BUDGET = 0.3


class _Misspelling(NamedTuple):
    sentence: int
    token: Token
    probability: float
    candidates: list[Candidate]
    before: str
    after: str

    def window(self, candidate: Candidate) -> str:
        return self.before + in_case_of(self.token.text, candidate.word) + self.after

    def contenders(self) -> list[Candidate]:
        close = [other for other in self.candidates if other.score > self.candidates[0].score - CLOSE_CALL]
        return close if len(close) > 1 and self.probability > 0.3 else []


def respellings(reader: Reader, texts: Sequence[str], lexicon: Lexicon) -> list[list[Proposal]]:
    found = []
    for number, text in enumerate(texts):
        tokens, verdicts = reader[text]
        for at, probability in suspects(tokens, verdicts[TOKEN], reader.tagger.tags[TOKEN], lexicon):
            token, first, last = tokens[at], tokens[max(0, at - WINDOW)], tokens[min(len(tokens) - 1, at + WINDOW)]
            if candidates := speller.candidates(token.text.lower(), lexicon):
                around = text[first.start : token.start], text[token.end : last.end]
                found.append(_Misspelling(number, token, probability, candidates, *around))
    reader.read([word.window(candidate) for word in found for candidate in word.contenders()], SHARE_OF_BUDGET)
    proposals: list[list[Proposal]] = [[] for _ in texts]
    for word in found:
        proposals[word.sentence].append(_proposal(word, _scores_in_context(word, reader), lexicon))
    return proposals


def _scores_in_context(word: _Misspelling, reader: Reader) -> dict[str, float]:
    """In a close call, a candidate loses as much as it looks more wrong than the best among its neighbours."""
    scores, contenders = dict(word.candidates), word.contenders()
    if not contenders or not all(word.window(candidate) in reader for candidate in contenders):
        return scores
    start = len(word.before)
    doubts = {
        candidate.word: math.log10(0.02 + reader[word.window(candidate)].doubt(start, start + len(candidate.word), 0))
        for candidate in contenders
    }
    least, most = min(doubts.values()), max(doubts.values())
    return {other: score - doubts.get(other, most) + least for other, score in scores.items()}


def _proposal(word: _Misspelling, scores: dict[str, float], lexicon: Lexicon) -> Proposal:
    written = word.token.text.lower()
    best = max(scores, key=scores.__getitem__)
    rivals = sum(
        10 ** (score - scores[best]) for score in (*scores.values(), speller.score_as_written(written, lexicon))
    )
    edit = Edit(word.token.start, word.token.end, in_case_of(word.token.text, best))
    return Proposal(edit, rule_of(RESPELL, written, "", lexicon), word.probability / rivals)
