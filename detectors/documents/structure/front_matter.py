"""Finds the title page and the table of contents. Both consist of short lines, never of paragraphs."""

import re
from collections.abc import Sequence

from detectors.documents.model import BlockKind
from detectors.documents.structure import looks
from detectors.documents.structure.titles import NUMBERED_HEADING, Title, standard_title

_LEADER = re.compile(r"(?:[._·…] ?[._·…] ?[._·…]|…|\t) ?(?:\d{1,4}|[ivx]{1,5})\Z")
_PAGE_NUMBER = re.compile(r"[\s._·…](?:\d{1,4}|[ivx]{1,5})\Z")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LONGEST_CONTENTS_LINE = 250
_CUES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"universi|college|institut|school|academy|hochschule|école|escuela|университет|институт|академи|колледж|школа"
        r"|учреждение|համալսարան|ակադեմիա|ինստիտուտ",
        r"minist|facult|fakultät|depart[ae]?ment|département|lehrstuhl|министерств|факультет|кафедра|նախարար|ֆակուլտետ"
        r"|ամբիոն",
        r"thesis|dissertation|coursework|term paper|\bessay\b|assignment|degree of|(курсов|диплом|выпускн|контрольн"
        r"|лабораторн)\w+ (\w+ )?(работ|проект)|реферат|диссертация|по дисциплине|աշխատանք|ռեֆերատ|թեզ|tesis"
        r"|trabajo (de )?fin|mémoire|thèse|(haus|seminar|bachelor|master|diplom)arbeit",
        r"supervis|advis[eo]r|instructor|professor|руководител|преподавател|проверил|ղեկավար|դասախոս|tutor|profesor"
        r"|direct(or|eur|rice|ion)|encadr|betreu|gutachter|prüfer|dozent",
        r"student|submitted|author|выполнил|студент|автор|обучающ|ուսանող|կատարող|alumn[oa]|estudiante|autor|presentad"
        r"|étudiant|présenté|vorgelegt|verfasser|matrikel",
        r"^[\w\s.,-]{0,30}\b(19|20)\d\d( ?(г|год|թ)\.?)?$",
    )
]
_MOST_TITLE_PAGE_WORDS = 220
_LONGEST_TITLE_LINE_WORDS = 35


def is_contents_line(text: str) -> bool:
    return text[-1] in "0123456789ivx" and bool(_LEADER.search(text[-12:]))


def mark_contents(texts: Sequence[str], raw: Sequence[str], kinds: list[BlockKind]) -> None:
    """`raw` still has the tabs that folding took from `texts`."""
    at = 0
    while at < len(texts):
        if standard_title(texts[at]) is Title.CONTENTS:
            end = _end_of_titled_contents(texts, at + 1)
            least = 3
        else:
            end, least = at, 3
            while end < len(texts) and is_contents_line(raw[end]) and _fits_contents(texts[end]):
                end += 1
            if all("\t" in line[-6:] for line in raw[at:end]) and not any(map(_names_section, texts[at:end])):
                least = len(texts) + 1  # a table whose last column is numbers
        if end - at >= least:
            kinds[at:end] = [BlockKind.CONTENTS] * (end - at)
        at = max(end, at + 1)


def _end_of_titled_contents(texts: Sequence[str], start: int) -> int:
    seen: set[str] = set()
    end, numbered = start, False
    for at in range(start, len(texts)):
        text = texts[at]
        paged = bool(_PAGE_NUMBER.search(text[-8:]))
        name = _NOT_LETTERS.sub("", text).lower()
        if not _fits_contents(text) or (not paged and name in seen) or (numbered and at - end > 2):
            # Without page numbers, the list ends where its first heading comes again.
            return at if not numbered and name in seen else end
        seen.add(name)
        if paged and not NUMBERED_HEADING.fullmatch(text):
            end, numbered = at + 1, True
    return end


def _fits_contents(text: str) -> bool:
    title = text.rstrip("0123456789. _·")
    return len(title) <= _LONGEST_CONTENTS_LINE and not (looks.ends_sentence(text) and looks.has_clause(text))


def _names_section(line: str) -> bool:
    return bool(NUMBERED_HEADING.match(line) or standard_title(line.rstrip("0123456789. ")))


def mark_title_page(texts: Sequence[str], kinds: list[BlockKind]) -> None:
    cues: set[int] = set()
    end = words = 0
    for at, text in enumerate(texts):
        length = len(text.split())
        words += length
        sentence = looks.ends_sentence(text) and not text.endswith(":") and looks.has_clause(text)
        over = words > _MOST_TITLE_PAGE_WORDS or length > _LONGEST_TITLE_LINE_WORDS or kinds[at] is BlockKind.CONTENTS
        if sentence or over or standard_title(text):
            break
        if found := {number for number, cue in enumerate(_CUES) if cue.search(text)}:
            cues |= found
            end = at + 1
            if len(cues) > 3 and found == {len(_CUES) - 1}:  # the place and year close the page
                break
    else:
        return  # nothing follows, so this is the work itself
    if len(cues) >= 3 and end >= 3:
        kinds[:end] = [BlockKind.TITLE_PAGE] * end
