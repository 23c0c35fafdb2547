"""Settings under which the real site stops at a chosen point, so that a test can kill it exactly there."""

from plagcheck.settings import *  # noqa: F403
from plagcheck.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.operations.pauses.Pauses"]
