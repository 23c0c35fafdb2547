import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from plagcheck import environment
from plagcheck.courses import demo
from plagcheck.submissions import worker
from plagcheck.supervisor import Child, supervise
from plagcheck.users import links


def needs_migration() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class Command(BaseCommand):
    help = "Brings the database up to date, then runs the web server and the worker until Ctrl-C."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; default: 127.0.0.1")
        parser.add_argument("--demo", action="store_true", help="add a small course with sources and works")
        parser.add_argument("--no-worker", action="store_true", help="leave the checks to `worker` commands")

    def handle(self, *args: Any, **options: Any) -> None:
        with self._listen(options["host"], options["port"]) as listener:
            if not environment.text("URL"):
                settings.SITE_URL = os.environ["PLAGCHECK_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
            if needs_migration():
                self.stdout.write("Preparing the database…")
                call_command("migrate", interactive=False, verbosity=0)
            self._greet(options["demo"])
            connection.close()
            arguments = ["gunicorn", "--config=python:plagcheck.webserver", f"--bind=fd://{listener.fileno()}"]
            web = Child("web server", [*arguments, f"--workers={settings.WEB_PROCESSES}"], [listener.fileno()], 10)
            supervise([web, *([] if options["no_worker"] else worker.children())])

    def _listen(self, host: str, port: int) -> socket.socket:
        """The socket outlives a restart of the web server, so requests wait instead of failing."""
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            return socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from error

    def _greet(self, with_demo: bool) -> None:
        lines = [f"plagcheck is running at {settings.SITE_URL}/ (Ctrl-C stops it)", f"Data: {settings.PLAGCHECK_HOME}"]
        if link := links.setup_link():
            lines += ["", "Make the first administrator at this one-time link:", f"  {link}"]
        if with_demo:
            lines += ["", "Enter the demo course by a one-time link (each start with --demo prints new ones):"]
            lines += [f"  as the {user.role}: {links.demo_link(user)}" for user in demo.install()]
        self.stdout.write("\n".join(["", *lines, "", ""]))
        self.stdout.flush()
