import pytest
from django.core.management import CommandError, call_command

from detectors import pipeline
from detectors.documents import from_text
from detectors.generated import recalibration
from plagcheck.sources.models import Collection, Source
from tests.generated.samples import MACHINE_EN, MACHINE_RU, human_paragraphs

pytestmark = pytest.mark.models


@pytest.fixture
def stored(settings, tmp_path):
    settings.PLAGCHECK_CALIBRATION = tmp_path / "shared" / "calibration.json"
    return settings.PLAGCHECK_CALIBRATION


@pytest.fixture
def archive(db):
    collection, paragraphs = Collection.objects.create(name="Archive"), human_paragraphs(2600)
    works = [(f"old-{at}.txt", "\n\n".join(paragraphs[at * 3 : at * 3 + 4]), 2015) for at in range(10)]
    works += [("new.txt", MACHINE_EN, 2024), ("note.txt", "Too short to be measured.", None)]
    for name, text, year in works:
        Source.objects.create(collection=collection, name=name, text=text, year=year, language="en", digest=name)
    return collection


def basis(text, stored):
    return pipeline.check(from_text(text), ["generated"], calibration=stored)["generated"]["false_alarms"]


def test_checks_use_the_new_calibration_for_its_language_until_it_is_reset(archive, stored, capsys, monkeypatch):
    monkeypatch.setattr(recalibration, "FEWEST_WORKS", 10)
    monkeypatch.setattr(recalibration, "PROMISED_RATE", 0.2)
    call_command("recalibrate", "Archive", "--dry-run")
    printed = capsys.readouterr().out
    assert "Left out 1 works dated 2022 or later" in printed and "en: 10 works measured" in printed
    assert "with 95% confidence" in printed
    assert not stored.exists()

    call_command("recalibrate", "Archive")
    english = basis(MACHINE_EN, stored)
    assert (english["basis"], english["collection"], english["works"]) == ("institution", "Archive", 10)
    assert basis(MACHINE_RU, stored)["basis"] == "shipped"

    call_command("recalibrate", "--reset")
    assert basis(MACHINE_EN, stored)["basis"] == "shipped"


def test_too_few_works_are_measured_but_change_nothing(archive, stored, capsys):
    archive.sources.filter(name="new.txt").update(year=None)
    with pytest.raises(CommandError, match="Nothing was changed"):
        call_command("recalibrate", "Archive", "--limit", "4")
    printed = capsys.readouterr().out
    assert "Make sure that people wrote these: new.txt" in printed and "Recalibrating needs at least" in printed
    assert not stored.exists()


def test_an_unknown_or_empty_collection_is_refused(db, stored):
    with pytest.raises(CommandError, match="No single collection"):
        call_command("recalibrate", "Archive")
    Collection.objects.create(name="Archive")
    with pytest.raises(CommandError, match="no Russian or English work"):
        call_command("recalibrate", "Archive")
