"""The tag set: what each tag does to a sentence.

Every token has two tags, one for the gap before it and one for itself, so a comma and a wrong ending beside
it are mended in the same round.

Gap:   keep, insert:WORD, join, hyphenate
Token: keep, delete, replace:WORD, form:GRAMMEME, ending:OLD>NEW, prefix:OLD>NEW, detach:FIRST_WORD, split,
       unhyphenate, upper, lower, respell:WORD

The model predicts a bare `respell` and leaves the word to the speller, and `other` for an error it cannot mend.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from detectors.grammar.lexicon import ENGLISH, Lexicon
from detectors.grammar.tokens import Edit, Token, capitalized, edited, in_case_of, is_word, tokenize

KEEP, DELETE, RESPELL, OTHER = "keep", "delete", "respell", "other"
GAP, TOKEN = 0, 1


class Tags(NamedTuple):
    gap: str = KEEP
    token: str = KEEP


def rewritten(word: str, tag: str, lexicon: Lexicon) -> str | None:
    """What a token's tag makes of it, or None where the tag does not apply."""
    action, _, argument = tag.partition(":")
    old, _, new = argument.partition(">")
    lower = word.lower()
    result: str | None = None
    match action:
        case "upper":
            return capitalized(word) if word[0].islower() else None
        case "lower":
            return lower if word.istitle() else None
        case "replace" | "respell" if is_word(word) == is_word(argument):
            result = argument
        case "form":
            result = lexicon.inflect(lower, argument)
        case "ending" if lower.endswith(old) and len(lower) > len(old):
            result = _if_known(lower.removesuffix(old) + new, lexicon)
        case "prefix" if lower.startswith(old):
            result = _if_known(new + lower.removeprefix(old), lexicon)
        case "detach" if lower.startswith(argument) and _if_known(lower.removeprefix(argument), lexicon):
            result = f"{argument} {lower.removeprefix(argument)}"
        case "split" if "-" in word[1:]:
            return word.replace("-", " ")
        case "unhyphenate" if "-" in word[1:]:
            result = _if_known(lower.replace("-", ""), lexicon)
    return in_case_of(word, result) if result and result != lower else None


def edit_for(tokens: Sequence[Token], at: int, slot: int, tag: str, lexicon: Lexicon) -> Edit | None:
    """The edit that a tag of `tokens[at]` stands for, or None where the tag does not apply."""
    if tag in (KEEP, OTHER):
        return None
    if slot == GAP:
        return _gap_edit(tokens, at, tag, lexicon)
    if tag == DELETE:
        return _deletion(tokens, at)
    token = tokens[at]
    result = rewritten(token.text, tag, lexicon)
    if result is None:
        return None
    if is_word(result):
        if tag == "replace:a" and lexicon is ENGLISH and at + 1 < len(tokens):
            result = in_case_of(token.text, ENGLISH.indefinite_article(tokens[at + 1].text.lower()))
        return Edit(token.start, token.end, result) if result != token.text else None
    # A dash stands between spaces, and other marks lean on the word before.
    return Edit(tokens[at - 1].end, token.end, _spaced(result)) if at else None


def mended(text: str, tags: Iterable[Tags], lexicon: Lexicon) -> str:
    """`text` after all its tags, which must not overlap."""
    tokens = tokenize(text)
    edits = (edit_for(tokens, at, slot, pair[slot], lexicon) for at, pair in enumerate(tags) for slot in (GAP, TOKEN))
    return edited(text, filter(None, edits))


def _gap_edit(tokens: Sequence[Token], at: int, tag: str, lexicon: Lexicon) -> Edit | None:
    action, _, word = tag.partition(":")
    token = tokens[at]
    if action == "insert" and word == "a" and lexicon is ENGLISH:
        word = ENGLISH.indefinite_article(token.text.lower())
    if at == 0:
        if action != "insert" or not is_word(word) or not is_word(token.text):
            return None
        in_name = len(tokens) > 1 and tokens[1].text[0].isupper()
        common = token.text.istitle() and lexicon.is_common(token.text.lower()) and not in_name
        rest = token.text.lower() if common else token.text
        return Edit(token.start, token.end, f"{capitalized(word)} {rest}")
    before = tokens[at - 1]
    if before.end == token.start:
        return None
    if action == "insert":
        if is_word(word):
            return Edit(token.start, token.start, f"{word} ")
        return Edit(before.end, before.end, _spaced(word)) if word not in (before.text, token.text) else None
    if not (before.text[-1].isalpha() and token.text[0].isalpha()):
        return None
    joined = before.text + ("-" if action == "hyphenate" else "") + token.text
    return Edit(before.start, token.end, joined) if action == "hyphenate" or lexicon.knows(joined.lower()) else None


def _deletion(tokens: Sequence[Token], at: int) -> Edit | None:
    token = tokens[at]
    if at + 1 == len(tokens):
        return None
    after = tokens[at + 1]
    if at == 0:
        return Edit(token.start, after.end, capitalized(after.text)) if is_word(token.text) else None
    if is_word(token.text) and after.start > token.end:
        return Edit(token.start, after.start, "")
    runs_together = after.start == token.end and is_word(after.text)
    return Edit(tokens[at - 1].end, token.end, " " if runs_together else "")


def _spaced(mark: str) -> str:
    return " -" if mark == "-" else mark


def _if_known(word: str, lexicon: Lexicon) -> str | None:
    return word if word and lexicon.knows(word) else None
