import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from detectors.coherence.lexicon import RUWORDNET_VARIABLE
from detectors.coherence.links import ties
from detectors.coherence.words import words_of
from detectors.errors import Unavailable


def found(first, second, language):
    pair = words_of(first, language), words_of(second, language)
    return {(tie.kind, tie.first.text, tie.second.text) for tie in ties(*pair)}


@pytest.mark.parametrize(
    ("language", "first", "second", "link"),
    [
        ("en", "The children slept.", "No child stirred.", ("stem", "children", "child")),
        ("en", "We must decide.", "A decision is overdue.", ("derivation", "decide", "decision")),
        ("en", "A vehicle stopped.", "The truck was red.", ("hyponym", "vehicle", "truck")),
        ("en", "A sparrow landed.", "The bird was hungry.", ("hypernym", "sparrow", "bird")),
        ("en", "The samples were frozen.", "They kept well.", ("anaphora", "samples", "They")),
        ("en", "Yesterday Mrs Olufsen resigned.", "She gave no reason.", ("anaphora", "Mrs", "She")),
        ("ru", "Люди ждали поезда.", "Поезд опоздал.", ("stem", "поезда", "Поезд")),
        ("ru", "Открылся банк.", "Растут банковские ставки.", ("derivation", "банк", "банковские")),
        ("ru", "Купили фрукты.", "Яблоко оказалось кислым.", ("hyponym", "фрукты", "Яблоко")),
        ("ru", "Пришёл посол.", "Дипломат молчал.", ("hypernym", "посол", "Дипломат")),
        ("ru", "Вышла новая книга.", "Она понравилась всем.", ("anaphora", "книга", "Она")),
        ("de", "Die Häuser stehen leer.", "Ein Haus brennt.", ("stem", "Häuser", "Haus")),
        ("es", "Los gatos duermen.", "Un gato come.", ("stem", "gatos", "gato")),
        ("fr", "Les chevaux courent.", "Un cheval dort.", ("stem", "chevaux", "cheval")),
        ("hy", "Քաղաքը մեծ է։", "Քաղաքում ապրում ենք։", ("stem", "Քաղաքը", "Քաղաքում")),
    ],
)
def test_finds_each_link_and_no_other(language, first, second, link):
    assert found(first, second, language) == {link}


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("en", "This is one of the things that we have.", "That is one thing we have made of this."),
        ("en", "An object or entity exists.", "The spoon and the volcano differ."),
        ("en", "The engine failed.", "They laughed."),
        ("en", "The engine failed.", "It is clear that nobody cared."),
        ("en", "The engines failed.", "The pilots kept their calm."),
        ("en", "The engine failed.", "IT staff arrived."),
        ("ru", "Это был один из тех, кто может.", "Это будет один из тех, кто мог."),
        ("ru", "Человек совершил действие.", "Студент начал чтение."),
        ("ru", "Вышла новая книга.", "Он опоздал."),
    ],
)
def test_stop_words_general_senses_and_pronouns_that_point_elsewhere_link_nothing(language, first, second):
    assert found(first, second, language) == set()


def test_a_copy_of_ruwordnet_adds_its_relations(tmp_path, monkeypatch):
    path = tmp_path / "ru wordnet?.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            CREATE TABLE sense (id, name, lemma, synset_id);
            CREATE TABLE hypernym_relation (hyponym_id, hypernym_id);
            CREATE TABLE derivation_relation (source_id, derivative_id);
            INSERT INTO sense VALUES ('1', '', 'ПЕРЦЕПТРОН', 'a'), ('2', '', 'КЛАССИФИКАТОР', 'b'),
                ('3', '', 'ЖЕЧЬ', 'c'), ('4', '', 'ОЖОГ', 'd');
            INSERT INTO hypernym_relation VALUES ('a', 'b');
            INSERT INTO derivation_relation VALUES ('3', '4'), ('4', '3');
        """)
    pair = "Перцептрон жжёт.", "Классификатор распознал ожог.", "ru"
    assert found(*pair) == set()
    monkeypatch.setenv(RUWORDNET_VARIABLE, str(path))
    assert found(*pair) == {("hypernym", "Перцептрон", "Классификатор"), ("derivation", "жжёт", "ожог")}


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_a_wrong_ruwordnet_path_is_named(tmp_path, monkeypatch, content):
    path = tmp_path / "ruwordnet.db"
    if content is not None:
        path.write_bytes(content)
    monkeypatch.setenv(RUWORDNET_VARIABLE, str(path))
    with pytest.raises(Unavailable, match=RUWORDNET_VARIABLE):
        found("Вышла книга.", "Пришёл поезд.", "ru")


def test_stemming_does_not_load_the_optional_packages_of_nltk():
    script = (
        "import sys; from detectors.coherence.words import words_of; "
        "print(*words_of('running', 'en').content, 'scipy' in sys.modules, 'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["run", "False", "False"]
