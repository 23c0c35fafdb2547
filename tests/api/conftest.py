import pytest

from tests.reports.samples import make_scene


@pytest.fixture
def scene(cast):
    return make_scene(cast)
