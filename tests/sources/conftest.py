import pytest

from plagcheck.sources import tasks


@pytest.fixture(autouse=True)
def _new_worker_process():
    """Ids repeat from one test's database to the next, so no file may stay open under one."""
    yield
    while tasks._readers:
        tasks._readers.popitem()[1].stream.close()
