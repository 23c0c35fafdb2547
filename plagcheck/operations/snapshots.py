"""Copies the database to a file and back, by each engine's own means, so that the copy is of one moment."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from django.db import connection

from plagcheck.errors import Rejected


def dump(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    else:
        _postgresql("pg_dump", "--format=custom", "--compress=0", f"--file={path}")


def load(path: Path) -> None:
    """All of it or nothing."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            copy.backup(connection.connection)
    else:
        _postgresql("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(path))
    connection.close()


def _postgresql(program: str, *options: str) -> None:
    # Django knows how its settings become a client's options. The password goes by the environment.
    (_psql, *address, name), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    try:
        done = subprocess.run(
            [program, *address, f"--dbname={name}", *options],
            env={**os.environ, **(secrets or {})},
            capture_output=True,
            text=True,
            check=False,
        )
    except FileNotFoundError:
        raise Rejected("no_program", f"{program} is not installed. It comes with postgresql-client.") from None
    if done.returncode:
        raise Rejected("database", f"{program} failed: {done.stderr.strip()}")
