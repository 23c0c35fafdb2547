"""A site from its first administrator to an erased student, in one story, because each part needs the last."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    PHONE,
    attach,
    await_report,
    choose_password,
    download,
    fill,
    fits_the_screen,
    follow,
    press,
    printed_link,
    sign_up,
)
from tests.cast import PASSWORD, TEXT
from tests.site import Site

pytestmark = [pytest.mark.browser, pytest.mark.worker]


def invite_instructor(admin, visit, name):
    follow(admin, "Administration", "Invite a user")
    fill(admin, {"Username": name})
    admin.get_by_label("Role").select_option("instructor")
    press(admin, "Invite")
    page = visit(admin.get_by_label("Link", exact=True).input_value())
    choose_password(page)
    return page


def open_course(instructor):
    """Returns the course link. With nothing to search and only that check on, the worker needs no model."""
    follow(instructor, "New course")
    fill(instructor, {"Title": "Rivers and people"})
    press(instructor, "Create the course")
    follow(instructor, "New assignment")
    fill(instructor, {"Title": "First essay", "Deadline": "2099-05-20T23:59"})
    instructor.get_by_label("Time zone").select_option("Asia/Yerevan")
    for box in ("AI-generated text", "Grammar", "Coherence", "Keep works as sources"):
        instructor.get_by_role("checkbox", name=box).uncheck()
    press(instructor, "Create the assignment")
    follow(instructor, "Rivers and people", "People")
    return instructor.get_by_label("Course link").input_value()


def hand_in_on_a_phone(student):
    sign_up(student, "First Student", "student", "Create an account and join")
    follow(student, "First essay")
    expect(student.get_by_text("20 May 2099, 23:59")).to_be_visible()
    assert fits_the_screen(student)
    attach(student, "scan.pdf", b"%PDF-1.4 cut short")
    press(student, "Hand in")
    expect(student.get_by_text("The file is damaged. Open it")).to_be_visible(timeout=120_000)
    follow(student, "Back to the assignment")
    student.get_by_text("Or paste the text").click()
    fill(student, {"Text": TEXT, "Title": "Silt"})
    press(student, "Hand in")
    expect(student.get_by_text("when your instructor releases the results")).to_be_visible(timeout=120_000)
    assert fits_the_screen(student)


def add_the_rest_of_the_class(instructor):
    follow(instructor, "Import a class list")
    attach(instructor, "class.csv", "ФИО;Логин\r\nВторой Студент;second\r\n".encode("cp1251"))
    press(instructor, "Import")
    invitation = printed_link(download(instructor, "button", "Download the links (CSV)").decode(), "password")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("Второй Студент_12_assignsubmission_file_/эссе.txt", "Реки несут ил с гор на равнины.")
    follow(instructor, "Rivers and people", "First essay", "Upload")
    attach(instructor, "moodle.zip", archive.getvalue())
    press(instructor, "Upload the archive")
    follow(instructor, "See the works")
    for name in ("First Student", "Второй Студент"):
        expect(instructor.get_by_role("row").filter(has_text=name)).to_have_count(1)
    return invitation


def test_administrator_instructor_student_and_outsiders(tmp_path, visit):
    with Site(tmp_path) as site:
        site.start()
        admin = visit(printed_link(site.log, "setup"))
        sign_up(admin, "Site Admin", "admin", "Create the account")
        instructor = invite_instructor(admin, visit, "instructor")
        student = visit(open_course(instructor), **PHONE)
        hand_in_on_a_phone(student)
        work_url = student.url
        classmate = visit(add_the_rest_of_the_class(instructor))
        choose_password(classmate)

        press(instructor, "Release results")
        expect(instructor.get_by_text("Results released")).to_be_visible()
        student.reload()
        await_report(student)
        assert download(student, "link", "pasted-text.txt").decode() == TEXT
        follow(student, "Open the report")
        expect(student.locator("#work-text")).to_contain_text("Rivers carry silt")
        private = [work_url, f"{work_url}file/", student.url, instructor.url]

        for outsider in (classmate, invite_instructor(admin, visit, "colleague")):
            assert [outsider.goto(url).status for url in private] == [404] * len(private)

        press(classmate, "Русский")
        expect(classmate.locator("html")).to_have_attribute("lang", "ru")
        by_keyboard = visit(work_url)
        expect(by_keyboard.get_by_label("Username or e-mail")).to_be_focused()
        by_keyboard.keyboard.type("Student")
        by_keyboard.keyboard.press("Tab")
        by_keyboard.keyboard.type(f"{PASSWORD}\n")
        expect(by_keyboard).to_have_url(work_url)

        follow(admin, "Administration", "First Student")
        exported = zipfile.ZipFile(io.BytesIO(download(admin, "link", "Export")))
        assert any(name.endswith("/report.json") for name in exported.namelist())
        follow(admin, "Erase")
        press(admin, "Erase")
        follow(admin, "Audit log")
        expect(admin.get_by_text("user.erased")).to_be_visible()
        assert instructor.goto(work_url).status == 404
        student.reload()
        expect(student.get_by_role("heading", name="Sign in")).to_be_visible()
        assert "Traceback" not in site.log
