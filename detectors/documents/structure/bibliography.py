"""Finds the list of sources. Prose taken for an entry would hide plagiarism, so every entry must look like one."""

import re
from collections.abc import Sequence
from enum import IntEnum

from detectors.documents.model import BlockKind
from detectors.documents.structure.looks import LIST_MARKER
from detectors.documents.structure.titles import Title, standard_title

_CAPITAL = "[A-ZÀ-ÞĀ-ŽА-ЯЁԱ-Ֆ]"
SURNAME = rf"(?:(?:van|von|de|der|del|da|di|le|la) ){{0,2}}{_CAPITAL}[^\W\d_]{{0,30}}(?:['’-]?[^\W\d_]{{1,30}})"
YEAR = r"(?:1[5-9]|20)\d\d"
_NUMBER = re.compile(r"\[[^\[\]]{1,12}\]\s*|\d{1,3}[.)]\s*|[-*•]\s+")
_AUTHOR = re.compile(
    rf"{SURNAME}(?: {SURNAME})?(?:,? {_CAPITAL}[.․]| {_CAPITAL}{{1,3}}[,.] "
    rf"|, {SURNAME}(?: {_CAPITAL}\w*)?(?:[.:;/]| \(|, (?:and|et|y|und) ))"
    rf"|(?:{_CAPITAL}[.․][ -]?){{1,3}}{SURNAME}(?:[,.:]| and )"
)
_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)|\([ns]\. ?[df]\.\)")
_IMPRINT = [
    re.compile(pattern)
    for pattern in (
        rf"\({YEAR}[a-z]?(?:, [^()]{{1,20}})?\)[.:,]|[.,;] {YEAR}[a-z]?(?:[.;,:։]|$)",
        r"\b(?:[Pp]p?|[Сс]|S|стр|pages|págs?|էջ)[.․]? ?\d+|\d+ ?(?:[сpS]|էջ)\b|[:,] ?\d+ ?-+ ?\d+",
        r"(?i:\b(?:vol|no|nr|bd|вып|том|núm|հատոր)\b\.? ?\d)|№ ?\d|\d ?\(\d[\d-]*\)|\bТ\. ?\d",
        r"https?://|www\.|(?i:\b(?:doi|isbn|issn|arxiv)\b)|\bURL\b",
        r" // ?|\. - |\[(?:Электронный ресурс|Текст|Online|en ligne)\]|(?i:дата обращения|retrieved|accessed)",
        rf"[.,] (?:- )?{_CAPITAL}[\w.-]{{0,20}}(?: {_CAPITAL}\w{{1,20}})?,?(?: [A-Z]{{2}})? ?: {_CAPITAL}"
        r"|\b(?:М|СПб|Л|Ер|Եր?)[.․] ?[:,]|Երեւան,",
        r"\b(?:Press|Verlag|Publish(?:ers|ing)|Journal|Proceedings|Editorial|Éditions|Revista|Revue|Zeitschrift"
        r"|Изд-во|Вестник|հրատ)\b|\b(?:[Ee]ds?|Hrsg|Aufl|изд|ред|дис|пособие|et al)\.|\. In:? [A-Z]",
        r"\bот \d\d?[. ]\w{2,8}[. ]\d{4}|-ФЗ\b|\bГОСТ\b",
    )
]
_PIECE_END = re.compile(r"[.!?։:] | // ")
_LONGEST_ENTRY = 900
_LONGEST_TITLE_WORDS = 32
_CLAUSE_WORDS = 9
_LEAST_WITHOUT_HEADING = 3


class _Look(IntEnum):
    PROSE = 0
    SCRAP = 1
    """Too short to tell: an entry without details, or the rest of one."""
    LIKELY = 2
    CERTAIN = 3


def starts_entry(line: str) -> bool:
    return bool(_AUTHOR.match(line))


def mark_bibliography(texts: Sequence[str], kinds: list[BlockKind]) -> None:
    at = 0
    while at < len(texts):
        if kinds[at] is BlockKind.HEADING and standard_title(texts[at]) is Title.BIBLIOGRAPHY:
            at = _mark_under_heading(texts, kinds, at + 1)
        else:
            at = _mark_by_look(texts, kinds, at)


def _mark_under_heading(texts: Sequence[str], kinds: list[BlockKind], start: int) -> int:
    found: list[_Look] = []
    for at in range(start, len(texts)):
        ends = kinds[at] is BlockKind.HEADING and standard_title(texts[at]) is not None
        if ends or kinds[at] is BlockKind.FOOTNOTE or found[-3:] == [_Look.PROSE] * 3:
            break
        found.append(_look(texts[at]))
    for n, look in enumerate(found):
        before, after = found[max(0, n - 2) : n], found[n + 1 : n + 3]
        listed = bool(LIST_MARKER.match(texts[start + n])) or kinds[start + n] is BlockKind.LIST_ITEM
        sides = sum(max(side, default=_Look.PROSE) >= _Look.LIKELY for side in (before, after))
        if look >= _Look.LIKELY or (look is _Look.SCRAP and sides + listed >= 2):
            kinds[start + n] = BlockKind.BIBLIOGRAPHY
    return start + len(found)


def _mark_by_look(texts: Sequence[str], kinds: list[BlockKind], start: int) -> int:
    end = start
    while end < len(texts) and kinds[end] is not BlockKind.FOOTNOTE and _is_certain(texts[end]):
        end += 1
    if end - start >= _LEAST_WITHOUT_HEADING:
        kinds[start:end] = [BlockKind.BIBLIOGRAPHY] * (end - start)
    return max(end, start + 1)


def _is_certain(text: str) -> bool:
    return bool(_NUMBER.match(text) or _AUTHOR.match(text)) and _look(text) is _Look.CERTAIN


def _look(text: str) -> _Look:
    if len(text) > _LONGEST_ENTRY:
        return _Look.PROSE
    number = _NUMBER.match(text)
    entry = text[number.end() :] if number else text
    # An entry has one stretch of running words, its title, and at most a second for a subtitle or a book.
    running = [sum(word.islower() for word in piece.split()) for piece in _PIECE_END.split(entry)]
    clauses = sum(words >= _CLAUSE_WORDS for words in running)
    author, year = bool(_AUTHOR.match(entry)), bool(_YEAR.search(entry))
    imprint = sum(bool(pattern.search(entry)) for pattern in _IMPRINT)
    if max(running) > _LONGEST_TITLE_WORDS or clauses > 2 or (clauses == 2 and author + imprint < 3):
        return _Look.PROSE
    opens_with_clause = running[0] >= _CLAUSE_WORDS
    if year and imprint >= (1 if author else 3) and not opens_with_clause:
        return _Look.CERTAIN
    if clauses:
        return _Look.LIKELY if author + imprint >= 2 + opens_with_clause else _Look.PROSE
    if imprint or (author and (year or bool(number))):
        return _Look.LIKELY
    return _Look.SCRAP if len(entry.split()) <= 14 else _Look.PROSE
