import socket

import pytest

from tests.site import Site


def test_defaults_are_safe_and_the_secret_is_private_and_kept(tmp_path):
    site = Site(tmp_path)
    probe = (
        "from django.conf import settings as s; from django.db import connection as c;"
        "print(s.DEBUG, c.cursor().execute('PRAGMA journal_mode').fetchone()[0], c.transaction_mode, s.SECRET_KEY)"
    )
    *facts, key = site.python(probe).split()
    assert facts == ["False", "wal", "IMMEDIATE"]
    assert key == (tmp_path / "secret_key").read_text() == site.python(probe).split()[-1]
    assert all(path.stat().st_mode & 0o077 == 0 for path in (tmp_path / "secret_key", site.database))


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    site = Site(tmp_path, PLAGCHECK_URL="https://plagcheck.example.edu")
    assert "no issues (0 silenced)" in site.manage("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize(("name", "value"), [("PLAGCHECK_WORKERS", "two"), ("PLAGCHECK_TIME_ZONE", "Moscow")])
def test_a_wrong_setting_is_named_without_a_traceback(tmp_path, name, value):
    with pytest.raises(AssertionError, match=f"^{name} must"):
        Site(tmp_path, **{name: value}).manage("serve")


def test_a_busy_port_gets_advice(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(AssertionError, match="Choose another"):
        Site(tmp_path).manage("serve", "--port", busy.getsockname()[1])
