"""`plagcheck COMMAND`, and `manage.py COMMAND` in a checkout."""

import sys

from django.core.management import execute_from_command_line

from plagcheck.environment import use_site_settings


def main() -> None:
    use_site_settings()
    execute_from_command_line(sys.argv)
