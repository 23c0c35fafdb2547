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


@pytest.fixture
def browser():
    """Not kept for the session: Playwright runs an event loop in this thread, and Django's ORM refuses that."""
    from playwright.sync_api import expect

    from benchmarks.interfaces.browser import chromium

    expect.set_options(timeout=30_000)
    with chromium() as started:
        yield started
