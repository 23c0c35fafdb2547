"""`plagcheck COMMAND`, and `manage.py COMMAND` in a checkout."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from plagcheck.environment import use_site_settings


def main() -> None:
    os.umask(0o077)  # The database, the index and backups all hold students' works.
    use_site_settings()
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, whose errors Django would turn into "unknown command"
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
