"""The Russian catalogue is whole and current. scripts/translate updates and compiles it."""

import gettext
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import polib
import pytest
from django.utils import translation

from plagcheck.dates import written
from plagcheck.submissions import problems
from tests.cast import client_for
from tests.site import ROOT

CATALOGUE = "locale/ru/LC_MESSAGES/django.po"
PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%[sd%]|\{\w*\}|</?\w+>")


@pytest.fixture(scope="module")
def entries():
    return [entry for entry in polib.pofile(ROOT / CATALOGUE) if not entry.obsolete]


def forms(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def keys(entries):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in entries}


def test_the_catalogue_holds_exactly_the_marked_strings(entries, tmp_path):
    for folder in ("plagcheck", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "locale").mkdir()
    # With no settings, so that it writes to this folder and not to the project's.
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run([sys.executable, "-m", "django", "makemessages", "-lru"], cwd=tmp_path, env=environment, check=True)
    assert keys(entries) == keys(polib.pofile(tmp_path / CATALOGUE))


def test_every_string_is_translated_and_none_is_fuzzy(entries):
    assert [entry.msgid for entry in entries if not entry.translated()] == []
    assert [entry.msgid for entry in entries if entry.msgid_plural and len(forms(entry)) != 4] == []


def test_translations_keep_their_placeholders(entries):
    for entry in entries:
        expected = sorted(PLACEHOLDER.findall(entry.msgid_plural or entry.msgid))
        for form in forms(entry):
            assert sorted(PLACEHOLDER.findall(form)) == expected, form


def test_the_compiled_catalogue_is_current(entries):
    compiled = polib.mofile((ROOT / CATALOGUE).with_suffix(".mo"))
    assert {(*keys([one]), *forms(one)) for one in compiled} == {(*keys([one]), *forms(one)) for one in entries}


@pytest.mark.parametrize(
    ("count", "word"), [(1, "источник"), (3, "источника"), (0, "источников"), (12, "источников"), (21, "источник")]
)
def test_plural_forms(count, word):
    russian = gettext.translation("django", ROOT / "locale", ["ru"])
    assert russian.ngettext("%(count)d source", "%(count)d sources", count) == f"%(count)d {word}"


def test_dates_and_a_readers_refusal_follow_the_language():
    when, cause = datetime(2027, 5, 3, 9, 5, tzinfo=UTC), "The PDF has no pages."
    assert (written(when), problems.refusal("corrupt_file", cause)) == ("3 May 2027, 09:05", cause)
    with translation.override("ru"):
        assert written(when) == "03.05.2027, 09:05"
        assert problems.refusal("corrupt_file", cause) == f"Файл повреждён. ({cause})"


def test_a_page_follows_the_browsers_language(cast):
    with translation.override("en"):  # The middleware leaves its language active.
        page = client_for(cast.student).get("/works/0/", headers={"Accept-Language": "ru-RU,ru;q=0.9"}).text
    assert '<html lang="ru">' in page
    assert "Страница не найдена" in page
