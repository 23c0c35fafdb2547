"""Each feature as an instructor uses it, from the click to the loaded page."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.site import seconds_until

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        yield browser
        browser.close()


class InBrowser:
    name = "Browser"

    def __init__(self, page: Page, password_link: str, collection: int) -> None:
        self._page, self._collection = page, collection
        page.set_default_timeout(60_000)
        page.goto(password_link)
        password = secrets.token_hex()
        for field in page.locator("input[type=password]").all():
            field.fill(password)
        self._press("Save and sign in")

    def check(self, work: bytes) -> None:
        self._page.goto("/")
        self._follow("Check a work")
        self._page.get_by_role("checkbox", name="Library").check()
        self._attach("work.docx", work)
        self._press("Check")
        self._await("document.querySelector('#progress .primary')")

    def open_report(self) -> None:
        self._follow("Open the report")

    def exclude_source(self) -> None:
        self._page.locator("button[data-source]").first.click()
        self._page.locator("#exclude-dialog textarea").fill("Set reading")
        with self._page.expect_navigation():
            self._page.locator("#exclude-dialog .primary").click()

    def download_pdf(self) -> bytes:
        with self._page.expect_download() as download:
            self._page.locator("a:text-is('Download PDF')").first.click()
        return Path(download.value.path()).read_bytes()

    def import_sources(self, archive: bytes) -> None:
        self._page.goto(f"/collections/{self._collection}/")
        self._attach("papers.zip", archive)
        self._press("Add to the collection")
        self._await("!document.querySelector('.imports .badge.info')")

    def search(self, query: str) -> None:
        self._page.locator("input[type=search]").fill(query)
        self._press("Search")

    def upload_class(self, assignment: int, archive: bytes) -> None:
        self._page.goto(f"/assignments/{assignment}/upload/")
        self._attach("class.zip", archive)
        self._press("Upload the archive")

    def view_class(self, assignment: int) -> None:
        self._page.goto(f"/assignments/{assignment}/works/")

    def _await(self, condition: str) -> None:
        """Playwright's own waiting looks only twice a second after a while."""
        seconds_until(lambda: self._page.evaluate(f"Boolean({condition})"))

    def _attach(self, name: str, content: bytes) -> None:
        field = self._page.locator("input[type=file]").first
        field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    def _press(self, name: str) -> None:
        with self._page.expect_navigation():
            self._page.locator(f"button:text-is('{name}')").click()

    def _follow(self, name: str) -> None:
        with self._page.expect_navigation():
            self._page.locator(f"a:text-is('{name}')").first.click()
