"""From the tagger's verdicts on a sentence to edits with probabilities, before any threshold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from detectors.grammar.drafts import Proposal
from detectors.grammar.lexicon import ENGLISH, Lexicon
from detectors.grammar.naming import rule_of
from detectors.grammar.tagger import Verdicts
from detectors.grammar.tags import DELETE, GAP, OTHER, RESPELL, TOKEN, edit_for
from detectors.grammar.tokens import Edit, Token, is_word

FAINTEST = 0.1
"""No threshold is lower, so fainter suspicions are not worked out."""
_TAGS_TRIED = 5
_MAY_FOLLOW_A_COMMA = frozenset("and or but nor yet so as even because while since if when which who".split())
_SYMBOLS = frozenset("=+*/\\<>^_|~@#&{}[]`±×÷≤≥≈→")


class Suspect(NamedTuple):
    """A word that the tagger takes for a misspelling."""

    at: int
    probability: float


def tagged_edits(
    tokens: Sequence[Token], verdicts: Sequence[Verdicts], tags: Sequence[Sequence[str]], lexicon: Lexicon
) -> Iterator[Proposal]:
    """The likeliest edit of each doubtful slot. Tags that give the same edit pool their probabilities."""
    for slot in (GAP, TOKEN):
        wrong, shares = verdicts[slot]
        for at in np.flatnonzero(wrong > FAINTEST).tolist():
            pooled: dict[Edit, float] = defaultdict(float)
            first_tag: dict[Edit, str] = {}
            for number in np.argsort(-shares[at])[:_TAGS_TRIED].tolist():
                tag = tags[slot][number]
                if _may_touch(tokens, at, slot, tag, lexicon) and (edit := edit_for(tokens, at, slot, tag, lexicon)):
                    pooled[edit] += float(wrong[at] * shares[at, number])
                    first_tag.setdefault(edit, tag)
            if pooled and (best := max(pooled.items(), key=lambda pair: pair[1]))[1] > FAINTEST:
                before = tokens[at - 1].text.lower() if at else ""
                yield Proposal(best[0], rule_of(first_tag[best[0]], tokens[at].text.lower(), before, lexicon), best[1])


def suspects(tokens: Sequence[Token], verdicts: Verdicts, tags: Sequence[str], lexicon: Lexicon) -> Iterator[Suspect]:
    respell, other = tags.index(RESPELL), tags.index(OTHER)
    for at in np.flatnonzero(verdicts.wrong > FAINTEST).tolist():
        word = tokens[at].text.lower()
        if len(word) > 3 and word.isalpha() and _is_ordinary(tokens, at, lexicon):
            share = verdicts.tags[at, respell] + (0 if lexicon.knows(word) else verdicts.tags[at, other])
            if (probability := float(verdicts.wrong[at] * share)) > 2 * FAINTEST:
                yield Suspect(at, probability)


def _may_touch(tokens: Sequence[Token], at: int, slot: int, tag: str, lexicon: Lexicon) -> bool:
    text = tokens[at].text
    if tag == RESPELL or any(token.text in _SYMBOLS for token in tokens[max(0, at - 1) : at + 2]):
        return False
    if lexicon is ENGLISH and _is_optional_comma(tokens, at, tag):
        return False
    if slot == GAP:
        if tag.startswith("insert"):
            # Paired marks and full stops cannot be put right one slot at a time.
            return tag[-1] not in '"().?!' and (at == 0 or tokens[at - 1].text not in ("(", "."))
        return at > 0 and text.islower() and lexicon.is_native(text) and lexicon.is_native(tokens[at - 1].text.lower())
    if not is_word(text):
        is_dash = text == "-" and at > 0 and tokens[at - 1].end < tokens[at].start
        return (text in ",:;" or is_dash) and tag[-1] not in '"().?!'
    if tag == "lower":
        beside_a_name = any(
            token.text[0].isupper() for token in (*tokens[max(1, at - 1) : at], *tokens[at + 1 : at + 2])
        )
        return at > 0 and tokens[at - 1].text[-1].isalpha() and lexicon.is_common(text.lower()) and not beside_a_name
    return _is_ordinary(tokens, at, lexicon)


def _is_optional_comma(tokens: Sequence[Token], at: int, tag: str) -> bool:
    """The serial comma, and one before a conjunction or a relative clause, are the English writer's choice. So is
    the cure for a comma between sentences."""
    if tag == "replace:;":
        return True
    if tag == DELETE and tokens[at].text == ",":
        return any(token.text in _MAY_FOLLOW_A_COMMA for token in tokens[at + 1 : at + 2])
    return tag == "insert:," and tokens[at].text in _MAY_FOLLOW_A_COMMA


def _is_ordinary(tokens: Sequence[Token], at: int, lexicon: Lexicon) -> bool:
    """Not a name, an abbreviation, a foreign word, a number or a part of a formula or an address."""
    token, neighbours = tokens[at], tokens[max(0, at - 1) : at + 2]
    if not lexicon.is_native(token.text.lower()) or any(other.text in _SYMBOLS for other in neighbours):
        return False
    if at + 2 < len(tokens) and tokens[at + 1].text == "." and is_word(tokens[at + 2].text):
        return False
    if at and tokens[at - 1].text in (".", "-") and tokens[at - 1].end == token.start:
        return False
    return token.text.islower() or (at == 0 and token.text[1:] == token.text[1:].lower())
