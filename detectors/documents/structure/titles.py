"""The standard headings of academic writing in the six languages."""

import re
from enum import Enum, auto

from detectors.language.folding import folded_text


class Title(Enum):
    CONTENTS = auto()
    BIBLIOGRAPHY = auto()
    OTHER = auto()


_PATTERNS = {
    Title.CONTENTS: """
        (table of )?contents | list of (figures|tables) | содержание | оглавление
        | բովանդակություն(ը)? | índice( general| de contenidos?)? | (tabla de )?contenidos? | sumario
        | table des matières | sommaire | inhalt(sverzeichnis|sübersicht)? | gliederung
        | (abbildungs|tabellen)verzeichnis
    """,
    Title.BIBLIOGRAPHY: r"""
        (list of )?(references?|sources)( cited| list| and notes| used)? | (selected )?bibliography
        | works (cited|consulted) | literature( cited)? | further reading
        | список( (использ|цитир|рекоменд)\w+)? (литературы|источников)( и( \w+){1,3})?
        | ((использ|цитир|основн|дополнит)\w+ )?(литература|источники)( и (литература|источники))?
        | библиографи(я|ческий список|ческие ссылки)
        | (օգտագործված )?(գրականությ\w+|աղբյուրներ\w*)( եւ \w+)?( ցանկ\w*)? | հղումներ | մատենագիտություն
        | bibliografía( \w+)? | (lista de )?referencias( bibliográficas)? | obras citadas | fuentes( consultadas)?
        | bibliographie | (liste des )?références( bibliographiques)? | ouvrages (cités|consultés) | webographie
        | (verwendete )?literatur(verzeichnis|liste|angaben)? | quellen(verzeichnis|angaben)? | bibliografie
        | (literatur- und quellen|quellen- und literatur)verzeichnis | referenzen
    """,
    Title.OTHER: r"""
        abstract | summary | introduction | conclusions? | discussion | results( and discussion)? | preface
        | (materials and )?method(s|ology) | background | related work | acknowledge?ments? | appendix( \w{1,2})?
        | аннотация | введение | заключение | выводы | результаты | обсуждение | приложени[ея]( \w{1,2})? | предисловие
        | ներածություն | եզրակացություն(ներ)? | ամփոփում | հավելված(ներ| \w{1,2})? | նախաբան
        | resumen | introducción | conclusi(ón|ones) | resultados | metodología | agradecimientos | anexos?( \w{1,2})?
        | résumé | résultats | remerciements | annexes?( \w{1,2})?
        | zusammenfassung | einleitung | einführung | fazit | schluss | ergebnisse | vorwort | anhang( \w{1,2})?
    """,
}
_TITLES = {
    title: re.compile("|".join(choice.strip() for choice in re.split(r"\s\|\s", pattern)))
    for title, pattern in _PATTERNS.items()
}
_DECORATION = re.compile(r"^[\W_]*(?:(?:[\d.]{1,8}|[ivx]{1,5}\.)[\s)]+)?|[\W_]+$")
NUMBERED_HEADING = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2}){1,3}\.?|§ ?\d+\.?|[IVX]{1,5}\."
    r"|(?i:chapter|part|section|глава|раздел|часть|գլուխ|բաժին|capítulo|parte|chapitre|partie|kapitel|teil)"
    r" [\dIVX]{1,5}\b[.:]?)(?:\s+\w|$)"
)


def standard_title(text: str) -> Title | None:
    if len(text) > 90:
        return None
    name = _DECORATION.sub("", folded_text(text).lower())
    return next((title for title, pattern in _TITLES.items() if pattern.fullmatch(name)), None)
