"""Finds pointers to a source within the text: [3], (Smith, 2020), a footnote mark, a URL."""

import re
from collections.abc import Iterator

from detectors.documents.structure.bibliography import SURNAME, YEAR
from detectors.spans import Span

_PAGES = r"(?:[Pp]p?|[СсCc]|S|стр|págs?|էջ)[.․]?\s?\d{1,4}(?:\s?[-–—]\s?\d{1,4})?(?:\s?ff?\.)?"
_NUMBERS = rf"[1-9]\d{{0,2}}(?:\s?[-–—,;:]\s?(?:{_PAGES}|\d{{1,4}})){{0,20}}"
_BRACKETS = re.compile(r"\[([^\[\]]{1,250})\](?!\()|\(([^()]{2,250})\)")
_NUMBERED = re.compile(rf"(?:(?i:см|see|cf|vgl)\.?:?\s)?{_NUMBERS}|\^[^\s]{{1,30}}|[A-Z][A-Za-z+]{{1,5}}\d\d[a-z]?")
_AND_OTHERS = r"(?:\s(?:et\sal\.?|и\sдр\.|u\.\s?a\.|եւ\sայլք|և\sայլք))?"
_AUTHOR_YEAR = re.compile(
    rf"(?:^|;\s?|\b(?i:see|also|cf|e\.g|vgl|siehe|см|по|voir|véase|ver|տե՛?ս)\.?[,:]?\s)"
    rf"(?P<name>{SURNAME})(?:(?:,?\s(?:&|and|и|y|et|und|և)\s|,\s|\s|/){SURNAME}){{0,4}}(?:,?\s(?:\w\.\s?){{1,2}})?"
    rf"{_AND_OTHERS},?\s?(?:{YEAR}[a-z]?(?=$|[,;:]|\s[^-–—])|[ns]\.\s?[df]\.|{_PAGES})"
)
_AUTHOR_PAGE = re.compile(rf"(?P<name>{SURNAME})(?:\sand\s{SURNAME})?{_AND_OTHERS}\s\d{{1,3}}(?:[-–]\d{{1,3}})?")
_YEAR_ONLY = re.compile(rf"{YEAR}[a-z]?(?:[,:]\s?(?:{_PAGES}|\d{{1,4}}(?:[-–]\d{{1,4}})?))?")
_NAME_BEFORE = re.compile(rf"\b{SURNAME}{_AND_OTHERS}(?:['’]s)?\s\Z")
_SAME_SOURCE = re.compile(rf"(?i:ib[ií]d|op\.\s?cit|там\sже|ebd|vgl\.\sebd|նույն\sտեղում).{{0,20}}|{_PAGES}")
_NOT_AN_AUTHOR = re.compile(
    r"(?i)fig\w*|tab\w*|chap\w*|section|part|appendix|equation|article|step|level|grade|type|phase|group|version|pep"
    r"|рис\w*|табл\w*|глава|abb\w*|kapitel|windows|apollo|january|february|march|april|may|june|july|august|september"
    r"|october|november|december|januar|februar|märz|mai|juni|juli|oktober|dezember|stand|since|from|in|born|spring"
    r"|summer|autumn|fall|winter"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|doi:\s?10\.)[^\s<>\"»]{3,500}(?<![.,;:)\]])")
_RAISED = re.compile(r"[¹²³⁴-⁹](?:(?<=[.,;!?»”\"։].)|(?<=[^\W\d]{4}.))[⁰¹²³⁴-⁹]*")


def find_references(text: str) -> Iterator[Span]:
    """`text` should be folded, so that disguises and line ends do not matter."""
    for found in _BRACKETS.finditer(text):
        start, end = found.span()
        inner = (found[1] or found[2]).strip()
        if found[1] and _NUMBERED.fullmatch(inner):
            # a[1] indexes an array
            if not re.search(r"(?<![^\W\d_])[A-Za-z]{1,3}\Z", text[max(0, start - 4) : start]) or inner[0] == "^":
                yield Span(start, end)
        elif named := _AUTHOR_YEAR.search(inner) or _AUTHOR_PAGE.fullmatch(inner):
            if not _NOT_AN_AUTHOR.fullmatch(named["name"]):
                yield Span(start, end)
        elif _SAME_SOURCE.fullmatch(inner):
            yield Span(start, end)
        elif _YEAR_ONLY.fullmatch(inner) and (name := _NAME_BEFORE.search(text, max(0, start - 50), start)):
            yield Span(name.start(), end)
    if "://" in text or "www." in text or "doi:" in text:
        yield from (Span(*found.span()) for found in _ADDRESS.finditer(text))
    if not text.isascii():
        yield from (Span(*found.span()) for found in _RAISED.finditer(text))
