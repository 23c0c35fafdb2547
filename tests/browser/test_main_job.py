"""Upload a work, get a report: with the real server, worker, models and browser."""

from contextlib import closing

import pypdfium2
import pytest
from playwright.sync_api import expect

from plagcheck.courses.demo import TEXTS
from tests.browser.steps import attach, await_report, choose_password, download, fill, follow, press, printed_link
from tests.site import Site

pytestmark = [pytest.mark.browser, pytest.mark.worker, pytest.mark.models]

TRANSLATED = "Асфальт, кирпич и бетон поглощают солнечный свет"
ITS_SOURCE = "Asphalt, brick and concrete absorb sunlight"
OWN_WORDS = "даже голуби прячутся под навесом"


def test_passages_translated_from_english_are_found_in_the_page_and_the_pdf(tmp_path, visit):
    with Site(tmp_path) as site:
        site.start()
        page = visit(printed_link(site.manage("add_user", "instructor", "--role", "instructor"), "password"))
        choose_password(page)
        follow(page, "Collections", "New collection")
        page.get_by_label("Name").fill("Reader")
        page.locator("main .button.primary").click()
        attach(page, "heat.txt", (TEXTS / "sources" / "urban-heat-islands.txt").read_bytes())
        press(page, "Add to the collection")
        expect(page.locator("a[href^='/sources/']").first).to_be_visible(timeout=300_000)

        follow(page, "Check a work")
        attach(page, "эссе.txt", (TEXTS / "works" / "1-жара-в-городе.txt").read_bytes())
        fill(page, {"Title": "Почему в городе жарко"})
        press(page, "Check")
        await_report(page)
        follow(page, "Open the report")

        marked = page.locator("#work-text span.match")
        expect(marked.first).to_be_visible()
        coloured = "".join(marked.all_text_contents())
        assert TRANSLATED in coloured
        marked.first.click()
        expect(page.locator("#finding")).to_contain_text(ITS_SOURCE)
        expect(page.locator("#finding")).to_contain_text("Translat")

        with closing(pypdfium2.PdfDocument(download(page, "link", "Download PDF"))) as pdf:
            text = " ".join(" ".join(sheet.get_textpage().get_text_bounded() for sheet in pdf).split())
        assert all(words in text for words in (TRANSLATED, ITS_SOURCE, "heat.txt", "Reader"))
        assert OWN_WORDS not in coloured
