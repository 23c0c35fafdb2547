"""The stated limits on a file, and the refusals that name them."""

from detectors.errors import Refused

MAX_BYTES = 100 * 1024 * 1024
MAX_PAGES = 1000
MAX_CHARACTERS = 6_000_000
MAX_LINES = 400_000
MAX_UNPACKED_BYTES = 300 * 1024 * 1024
MAX_NESTING = 250
MEMORY_BYTES = 2 * 1024**3
CPU_SECONDS = 300
OCR_PAGE_SECONDS = 120
OCR_SECONDS = 1200
"""Pages that text recognition has not reached by then are reported as unread."""
WALL_SECONDS = OCR_SECONDS + 600


def too_large(what: str) -> Refused:
    return Refused("too_large", f"{what} Split the work into smaller files, or save it without large pictures.")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise too_large(f"The file is larger than {MAX_BYTES // 2**20} MB.")


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise too_large(f"The text is longer than {MAX_CHARACTERS:,} characters.")


def check_text(text: str) -> None:
    check_characters(len(text))
    if len(text) > MAX_LINES and len(text.splitlines()) > MAX_LINES:
        raise too_large(f"The text has more than {MAX_LINES:,} lines.")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise too_large(f"The file has {count:,} pages, and the limit is {MAX_PAGES:,}.")


def too_deep() -> Refused:
    return Refused(
        "too_large",
        f"The file nests its parts more than {MAX_NESTING} levels deep. Copy the text into a new document.",
    )
