"""What people do on many pages, found by the names that they see."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.cast import PASSWORD

PHONE = {"viewport": {"width": 375, "height": 720}, "is_mobile": True, "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()


def fill(page, fields):
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)


def attach(page, name, content):
    content = content.encode() if isinstance(content, str) else content
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def sign_up(page, name, username, button):
    fill(page, {"Full name": name, "Username": username, "Password": PASSWORD, "Password confirmation": PASSWORD})
    press(page, button)


def choose_password(page):
    fill(page, {"New password": PASSWORD, "New password confirmation": PASSWORD})
    press(page, "Save and sign in")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def printed_link(text, path):
    return re.search(rf"http://\S+/{path}/\S+", text)[0]


def await_report(page):
    """The page must get there by itself: a reload would lose the mark."""
    page.wait_for_url(re.compile(r"/works/\d+/$"))
    page.evaluate("window.neverReloaded = true")
    expect(page.get_by_role("link", name="Open the report")).to_be_visible(timeout=600_000)
    assert page.evaluate("window.neverReloaded")


def download(page, role, name):
    with page.expect_download() as started:
        page.get_by_role(role, name=name, exact=True).first.click()
    return Path(started.value.path()).read_bytes()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
