import pytest
from playwright.sync_api import expect

from tests.cast import client_for, make_cast
from tests.reports import samples

pytestmark = pytest.mark.browser


@pytest.fixture
def cast(transactional_db, home):
    return make_cast()


@pytest.fixture
def sessions(cast, scene):
    """Made before the browser starts, since the ORM cannot be used beside it."""
    return {name: client_for(getattr(cast, name)).cookies["sessionid"].value for name in ("instructor", "student")}


@pytest.fixture
def visit(live_server, sessions, browser):
    faults = []

    def visit(who, path, width=1300):
        context = browser.new_context(base_url=live_server.url, viewport={"width": width, "height": 800})
        context.add_cookies([{"name": "sessionid", "value": sessions[who], "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path)
        return page

    yield visit
    assert faults == []  # Breaches of the content security policy are among them.


def test_an_instructor_goes_from_the_class_through_a_report_to_a_certificate(visit, cast, scene):
    page = visit("instructor", f"/assignments/{cast.assignment.pk}/works/")
    names = page.locator("tbody th a")
    page.get_by_role("link", name="Matches").click()
    page.get_by_role("link", name="Matches").click()
    expect(names).to_have_text(["Second Student", "First Student"])
    page.get_by_label("Which works to show").select_option("generated")
    page.get_by_role("button", name="Filter").click()
    expect(names).to_have_text(["First Student"])
    page.get_by_role("link", name="Shared text").click()
    page.locator("figure a", has_text="First Student").locator("circle").click()

    finding = page.locator("#finding")
    expect(page.locator("#position")).to_have_text("Findings: 4")
    page.keyboard.press("j")
    expect(finding).to_contain_text(samples.ENGLISH)
    page.keyboard.press("k")
    expect(finding).to_contain_text(samples.ARMENIAN)
    page.keyboard.press("2")
    page.keyboard.press("j")
    expect(finding).to_contain_text("Probability 97%")
    page.keyboard.press("3")
    page.locator("#work-text .error", has_text="медлено").click()
    expect(finding).to_contain_text("Mind the single or double н")
    page.locator(".tile.coherence").click()
    page.locator("#work-text span", has_text="Этот ил кормит поля.").click()
    expect(finding).to_contain_text("равнины → поля")
    page.keyboard.press("Shift+J")
    expect(finding).to_contain_text("поля → поля")

    page.keyboard.press("1")
    page.locator("#work-text span.match", has_text="Плотина").click()
    page.locator("#exclude-passage").click()
    page.get_by_label("Reason").press_sequentially("Task 2: jk")
    page.locator("#exclude-dialog").get_by_role("button", name="Exclude").click()
    expect(page.locator(".tile.reuse")).to_contain_text("27.8%")
    expect(finding).to_contain_text("Task 2: jk")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".tile.reuse")).to_contain_text("41.2%")

    page.locator(".tile.review").click()
    page.get_by_label("To be discussed").check()
    page.get_by_role("button", name="Record the decision").click()
    page.get_by_role("button", name="Issue a certificate").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the certificate").click()
    (sheet,) = samples.pdf_pages(download.value.path().read_bytes())
    assert "To be discussed" in sheet


def test_a_student_answers_a_finding_on_a_phone(visit, cast, scene):
    page = visit("student", f"/reports/{scene.work.pk}/", width=360)
    expect(page.locator(".tile.reuse")).to_contain_text("Not released yet")
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Answer", exact=True).click()
    page.locator("#comment-dialog textarea").fill("The comma is in my draft")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#finding")).to_contain_text("A comma is missing here.")

    paths = [f"/reports/{scene.work.pk}/?layer={name}" for name in ("reuse", "generated", "grammar", "coherence")]
    paths += [f"/assignments/{cast.assignment.pk}/{name}/" for name in ("works", "shared-text")]
    page = visit("instructor", f"/reports/{scene.work.pk}/?layer=review", width=360)
    expect(page.get_by_role("region", name="Review")).to_contain_text("The comma is in my draft")
    for path in paths:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
