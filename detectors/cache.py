"""Files that are slow to make and the same for every site of this user: prepared models and word tables."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from detectors.errors import Unavailable

VERSION = 2


def prepared(name: str, write: Callable[[Path], object]) -> Path:
    """The cached file `name`. The first caller makes it with `write(path)`; it appears whole or not at all."""
    from platformdirs import user_cache_path

    path = Path(os.environ.get("PLAGCHECK_CACHE") or user_cache_path("plagcheck")) / f"v{VERSION}" / name
    if path.exists():
        return path
    from filelock import FileLock

    draft = path.with_name(f"draft-{name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                print(f"Preparing {name} (needed once)...", file=sys.stderr, flush=True)
                try:
                    write(draft)
                    with draft.open("rb") as written:
                        os.fsync(written.fileno())
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
    except OSError as error:
        raise Unavailable(f"{path} could not be written ({error}). Free some space or set PLAGCHECK_CACHE.") from error
    return path
