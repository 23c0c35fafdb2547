"""What the thesauri say about a lemma."""

import gzip
import os
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple, cast

from detectors.coherence import roots
from detectors.errors import Unavailable

FOLDER = roots.WEIGHTS.parent
LANGUAGES = ("ru", "en")
RUWORDNET_VARIABLE = "PLAGCHECK_RUWORDNET"

TOO_GENERAL_RU = frozenset(
    "человек люди лицо субъект имя название кличка фамилия отчество топоним предмет объект вещь сущность дело "
    "действие деятельность процесс состояние свойство качество характеристика признак явление событие ситуация "
    "положение место часть элемент компонент время период количество число величина единица вид род тип форма группа "
    "совокупность множество отношение понятие слово способ средство результат изменение движение ас мастер хозяин "
    "делать сделать действовать говорить сказать сообщать сообщить иметь находиться изменить изменять хорошо "
    "хороший плохой большой".split()
)
"""Above so much of the language that they would tie any sentence to any other."""

NounClass = Literal["", "person", "group", "thing", "other"]


class Entry(NamedTuple):
    noun_class: NounClass = ""
    """For English pronouns to agree with: "other" for a word that is mostly not a noun."""
    families: tuple[str, ...] = ()
    """Two lemmas that share one of these are derived from each other or from one base."""
    broader: tuple[str, ...] = ()


Lexicon = Callable[[str], Entry]


def lexicon(language: str) -> Lexicon:
    """Looks up lower-case lemmas, with е for ё."""
    if language == "ru" and (copy := os.environ.get(RUWORDNET_VARIABLE)):
        return _with_ruwordnet(Path(copy))
    return _shipped(language)


def write(language: str, entries: Mapping[str, Entry]) -> None:
    lines = [
        f"{lemma}\t{entry.noun_class}\t{' '.join(entry.families)}\t{' '.join(entry.broader)}"
        for lemma, entry in sorted(entries.items())
    ]
    _table(language).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def _table(language: str) -> Path:
    return FOLDER / f"lexicon-{language}.tsv.gz"


@cache
def _shipped(language: str) -> Lexicon:
    if language not in LANGUAGES:
        return lambda lemma: Entry()
    rows = dict(line.split("\t", 1) for line in gzip.decompress(_table(language).read_bytes()).decode().split("\n"))

    @lru_cache(maxsize=50_000)
    def look_up(lemma: str) -> Entry:
        noun_class, families, broader = rows.get(lemma, "\t\t").split("\t")
        own = roots.families(lemma) if language == "ru" else tuple(families.split())
        return Entry(cast(NounClass, noun_class), own, tuple(broader.split()))

    return look_up


_RUWORDNET_BROADER = """
    SELECT DISTINCT above.lemma FROM sense AS own
    JOIN hypernym_relation ON hyponym_id = own.synset_id JOIN sense AS above ON above.synset_id = hypernym_id
    WHERE own.lemma = ?"""
_RUWORDNET_DERIVED = """
    SELECT DISTINCT other.lemma FROM sense AS own
    JOIN derivation_relation ON source_id = own.id JOIN sense AS other ON other.id = derivative_id
    WHERE own.lemma = ?"""


@cache
def _with_ruwordnet(path: Path) -> Lexicon:
    """Adds the relations of the SQLite file that the `ruwordnet` package downloads. Its lemmas are in capitals."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as original:
            original.backup(database)
        database.execute("CREATE INDEX senses_of_synset ON sense (synset_id)")  # The file lacks it.
        _ruwordnet_entry(database, "слово")
    except sqlite3.Error as error:
        raise Unavailable(f"{RUWORDNET_VARIABLE} must name a RuWordNet database, but {path} gave: {error}") from error
    return lru_cache(maxsize=50_000)(partial(_ruwordnet_entry, database))


def _ruwordnet_entry(database: sqlite3.Connection, lemma: str) -> Entry:
    def related(query: str) -> set[str]:
        return {found.lower().replace("ё", "е") for (found,) in database.execute(query, (lemma.upper(),))} - {lemma}

    shipped = _shipped("ru")(lemma)
    derived = sorted("+".join(sorted((lemma, other))) for other in related(_RUWORDNET_DERIVED))
    broader = sorted(related(_RUWORDNET_BROADER) - TOO_GENERAL_RU)
    return Entry(families=(*shipped.families, *derived), broader=(*shipped.broader, *broader))
