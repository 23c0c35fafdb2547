import os
import uuid

import pytest


def address(name):
    return os.environ.get(name) or pytest.fail(f"{name} is not set. Run these tests with scripts/test-services.")


@pytest.fixture
def opensearch_url():
    return f"{address('TEST_OPENSEARCH_URL')}/test-{uuid.uuid4().hex}"


@pytest.fixture
def postgres_url():
    import psycopg

    server, name = address("TEST_POSTGRES_URL"), f"site_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"
