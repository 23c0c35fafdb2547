"""Reading the site's settings from environment variables and its home folder."""

import json
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ImproperlyConfigured

PREFIX = "PLAGCHECK_"


def text(name: str, default: str = "") -> str:
    return os.environ.get(PREFIX + name, "").strip() or default


def number(name: str, default: int, minimum: int = 0) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < minimum:
        raise ImproperlyConfigured(f"{PREFIX}{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def choice(name: str, *allowed: str) -> str:
    """One of `allowed`, of which the first is the default."""
    value = text(name, allowed[0]).lower()
    if value not in allowed:
        raise ImproperlyConfigured(f"{PREFIX}{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name, "UTC")).key
    except (KeyError, ValueError, OSError) as error:
        raise ImproperlyConfigured(f"{PREFIX}{name} must be a zone such as Europe/Moscow.") from error


def mapping(name: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(text(name, "{}")), dict):
            return value
    raise ImproperlyConfigured(f"{PREFIX}{name} must be a JSON object.")


def stored_secret(path: Path) -> str:
    """The key in `path`, made on first use. Processes that start together all get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def use_site_settings() -> None:
    """A DJANGO_SETTINGS_MODULE left in the shell by another project is not meant for this one."""
    os.environ["DJANGO_SETTINGS_MODULE"] = text("SETTINGS", "plagcheck.settings")
