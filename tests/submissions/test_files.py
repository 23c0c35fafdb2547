from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from plagcheck.errors import Rejected
from plagcheck.sources import services as sources
from plagcheck.sources.models import Collection
from plagcheck.submissions import files, services
from plagcheck.submissions.models import LooseFile, Submission
from tests.cast import TEXT, hand_in


class Killed(BaseException):
    """Passes the handlers by, as SIGKILL does."""


def die(*arguments):
    raise Killed


def on_disk(home):
    return {str(path.relative_to(home / "files")) for path in (home / "files").rglob("*") if path.is_file()}


def sweep_later(monkeypatch):
    later = timezone.now() + files.TIME_TO_CLAIM
    monkeypatch.setattr(timezone, "now", lambda: later)
    files.sweep()


def test_files_whose_rows_were_never_committed_are_swept_but_no_others(cast, home, monkeypatch):
    collection = Collection.objects.create(name="Readings", owner=cast.instructor)
    (job,) = sources.upload(cast.instructor, collection, [ContentFile(b"Words", name="a.txt")])
    owned = {hand_in(cast.classmate, cast.assignment).file.name, job.file.name}
    unknown = default_storage.save("works/of/another-database", ContentFile(TEXT.encode()))
    monkeypatch.setattr(files, "claim", die)
    with pytest.raises(Killed):
        hand_in(cast.student, cast.assignment)
    with pytest.raises(Killed):
        sources.upload(cast.instructor, collection, [ContentFile(b"More words", name="b.txt")])
    files.sweep()
    assert len(on_disk(home)) == 5  # They may still be on their way in.
    sweep_later(monkeypatch)
    assert on_disk(home) == {*owned, unknown}
    assert not LooseFile.objects.exists()


def test_a_deletion_that_dies_after_its_commit_is_finished(cast, home):
    services.delete(cast.instructor, hand_in(cast.student, cast.assignment))  # A test runs no on_commit callback.
    assert on_disk(home)
    files.sweep()
    assert not on_disk(home)


def test_an_upload_that_the_sweeper_may_have_taken_gets_no_receipt(cast, monkeypatch):
    monkeypatch.setattr(files, "TIME_TO_CLAIM", timedelta(0))
    with pytest.raises(Rejected, match="not handed in"):
        hand_in(cast.student, cast.assignment)
    assert not Submission.objects.exists()
