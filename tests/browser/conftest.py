import pytest


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. A script error or a breach of the content policy fails the test."""
    faults = []

    def open_page(url, **options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(url)
        return page

    yield open_page
    assert not faults
