"""Finds disguises that someone meant. Folding undoes the stray ones too, but those accuse no one."""

import re
from collections.abc import Iterable, Iterator

from detectors.language.folding import INVISIBLE, fold_characters, spaced_out
from detectors.language.lookalikes import respellings
from detectors.spans import Span

_NEAR = 300
# A disguise has to break most runs of words to hide anything, so it is dense; slips are few and far apart.
_LEAST_WORDS = 5
_WITHIN_CHARACTERS = 200
# Letter-spacing for emphasis or in a title ("Р Е Ф Е Р А Т") covers a word or two.
_LEAST_SPACED_LETTERS = 40
_ALPHABETIC = "A-Za-zÀ-ɏЀ-ԯԱ-և"
_ANY_INVISIBLE = re.compile(f"[{INVISIBLE}]+")
_LETTER = re.compile(f"[{_ALPHABETIC}]")
_OUR_WORD = re.compile(f"[{_ALPHABETIC}{INVISIBLE}]+")
# LaTeX spreads the letters of program listings, and they come out of a PDF spaced.
_PROGRAM_SIGNS = re.compile(r"[={}#_]|//|\( ?\)|\) ?;")
_VOWEL = re.compile("(?i)[aeiouyà-æè-ïò-öù-ýœаеёиоуыэюяաեէըիոօև]")


def look_alike_passages(text: str) -> list[Span]:
    folded = fold_characters(text)
    found = list(respellings(folded.text))
    # The same mistyped word, copied about, is one slip; whole words count only beside mixed ones or if long.
    words = {each.span: each.word.lower() for each in found if each.mixed or len(each.word) > 2}
    passages = _dense((each.span for each in found), words)
    return [folded.original(*passage) for passage in passages]


def invisible_passages(text: str) -> list[Span]:
    if not _ANY_INVISIBLE.search(text):
        return []
    words = {
        Span(*word.span()): word[0].lower()
        for word in _OUR_WORD.finditer(text)
        if _ANY_INVISIBLE.search(word[0]) and _is_split(word[0])
    }
    return list(_dense(words, words))


def spaced_passages(text: str) -> list[Span]:
    folded = fold_characters(text)
    return [
        folded.original(run[0].start, run[-1].end)
        for run in _clusters(spaced_out(folded.text), 30)
        if _is_spaced_prose("".join(folded.text[start:end] for start, end in run))
        and not _PROGRAM_SIGNS.search(folded.text, max(0, run[0].start - 30), run[-1].end + 30)
    ]


def _is_spaced_prose(text: str) -> bool:
    letters = "".join(_LETTER.findall(text))
    # Alphabets, answer keys and rows of variables have few vowels or few different letters.
    vowels = len(_VOWEL.findall(letters))
    return len(letters) >= _LEAST_SPACED_LETTERS and vowels > 0.3 * len(letters) and len(set(letters.lower())) > 10


def _is_split(word: str) -> bool:
    """Whether invisible characters lie inside the word, other than soft hyphens between syllables."""
    pieces = [piece for piece in _ANY_INVISIBLE.split(word) if piece]
    if set("".join(_ANY_INVISIBLE.findall(word))) == {"\u00ad"}:
        return len(pieces) > 1 and (min(len(pieces[0]), len(pieces[-1])) < 2 or not all(map(_VOWEL.search, pieces)))
    return len(pieces) > 1


def _dense(spans: Iterable[Span], telling: dict[Span, str]) -> Iterator[Span]:
    for cluster in _clusters(spans, _NEAR):
        # Some stretch of it must be dense: a long text with a slip in every other sentence is one thin cluster.
        words = [span for span in cluster if span in telling]
        for at in range(len(words) - _LEAST_WORDS + 1):
            some = words[at : at + _LEAST_WORDS]
            close = some[-1].end - some[0].start <= _WITHIN_CHARACTERS
            if close and len({telling[span] for span in some}) >= _LEAST_WORDS - 1:
                yield Span(cluster[0].start, cluster[-1].end)
                break


def _clusters(spans: Iterable[Span], gap: int) -> list[list[Span]]:
    clusters: list[list[Span]] = []
    for span in spans:
        if clusters and span.start - clusters[-1][-1].end <= gap:
            clusters[-1].append(span)
        else:
            clusters.append([span])
    return clusters
