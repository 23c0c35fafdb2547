import pytest

from tests.cast import make_cast


@pytest.fixture
def home(settings, tmp_path):
    """A home folder for this test alone: its files and its search index start empty."""
    settings.PLAGCHECK_HOME = tmp_path / "home"
    settings.PLAGCHECK_HOME.mkdir()
    settings.MEDIA_ROOT = settings.PLAGCHECK_HOME / "files"
    settings.PLAGCHECK_INDEX = str(settings.PLAGCHECK_HOME / "index")
    return settings.PLAGCHECK_HOME


@pytest.fixture
def cast(db, home):
    return make_cast()
