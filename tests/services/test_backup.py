import pytest

from tests.operations.school import NOTE, School
from tests.site import Site

pytestmark = pytest.mark.services

SHOW = """
from plagcheck.submissions.models import Submission
work = Submission.objects.get()
print(work.file.read().decode(), work.report is not None)
"""


def test_backup_and_restore_on_postgresql(tmp_path, postgres_url):
    import psycopg

    Site(tmp_path / "old", DATABASE_URL=postgres_url).manage("migrate")
    with School(tmp_path / "old", DATABASE_URL=postgres_url) as old:
        old.start().until_checked(old.hand_in(NOTE.format(1)))
        old.manage("backup", tmp_path / "site.zip")
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {postgres_url.rpartition('/')[2]}_new")
    new = Site(tmp_path / "new", DATABASE_URL=f"{postgres_url}_new")
    new.manage("restore", tmp_path / "site.zip")
    assert new.python(SHOW) == f"{NOTE.format(1)} True"
    assert "missing" not in new.manage("doctor", "--skip=models", "--skip=pdf")
