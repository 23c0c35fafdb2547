import re
from datetime import timedelta

import pytest
from django.test import Client, RequestFactory
from django.utils import timezone

from plagcheck.users import links, throttle
from plagcheck.users.models import ThrottledEvent, User
from tests.cast import PASSWORD, change, client_for

NEW_PASSWORD = "green kettle on a hill"


def sign_in(name, password=PASSWORD, **extra):
    client = client_for(None)
    response = client.post("/sign-in/", {"username": name, "password": password}, **extra)
    return "_auth_user_id" in client.session, response


def choose_password(link):
    client = client_for(None)
    page = client.get(link, follow=True)
    client.post(page.request["PATH_INFO"], {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    return "_auth_user_id" in client.session


@pytest.mark.parametrize("typed", ["student", " Student ", "STUDENT@example.org"])
def test_signs_in_by_username_or_email_in_any_case(cast, typed):
    assert sign_in(typed)[0]


def test_deactivated_user_is_signed_out_and_stays_out(cast):
    client = client_for(cast.student)
    link = links.password_link(cast.student)
    change(cast.student, is_active=False)
    assert client.get("/").status_code == 302
    assert not sign_in("student")[0]
    assert not choose_password(link)


def test_guessing_is_throttled_even_with_the_right_password_until_the_window_passes(cast):
    for name in ["student", "student@example.org"] * 4:
        assert b"is wrong" in sign_in(name, "guess")[1].content
    signed_in, response = sign_in("student")
    assert not signed_in
    assert b"Too many tries" in response.content
    ThrottledEvent.objects.update(at=timezone.now() - timedelta(minutes=16))
    assert sign_in("student")[0]


def test_guesses_from_elsewhere_do_not_lock_the_owner_out(cast):
    for _guess in range(10):
        sign_in("student", "guess", REMOTE_ADDR="192.0.2.7")
    assert sign_in("student")[0]


def test_good_sign_ins_are_not_counted(cast):
    assert all(sign_in("student")[0] for _time in range(10))


@pytest.mark.parametrize(("proxies", "address"), [(0, "127.0.0.1"), (1, "192.0.2.2"), (2, "192.0.2.1")])
def test_forwarded_address_is_believed_only_as_far_as_proxies_are_declared(settings, proxies, address):
    settings.TRUSTED_PROXIES = proxies
    request = RequestFactory().get("/", headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2"})
    assert throttle.client_address(request) == address


def test_changing_the_password_signs_out_other_browsers(cast):
    here, there = client_for(cast.student), client_for(cast.student)
    form = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert here.post("/account/password/", form).status_code == 302
    assert (here.get("/").status_code, there.get("/").status_code) == (200, 302)
    assert sign_in("student", NEW_PASSWORD)[0]


def test_reset_by_mail_uses_the_configured_address_and_works_once(cast, settings, mailoutbox):
    settings.EMAIL_HOST, settings.SITE_URL = "mail.example.org", "http://testserver"
    client_for(None).post("/password/", {"username": "student@example.org"}, headers={"Host": "localhost"})
    link = re.search(r"http://testserver/\S+", mailoutbox[0].body)[0]
    assert choose_password(link)
    assert not choose_password(link)


def test_reset_tells_nobody_who_has_an_account_and_cannot_flood_a_mailbox(cast, settings, mailoutbox):
    settings.EMAIL_HOST = "mail.example.org"
    for name in ["nobody", *["student"] * 5]:
        assert b"a link is on its way" in client_for(None).post("/password/", {"username": name}).content
    assert len(mailoutbox) == 3


def test_without_mail_the_reset_page_says_whom_to_ask(cast, mailoutbox):
    assert b"Ask its administrator" in client_for(None).post("/password/", {"username": "student"}).content
    assert not mailoutbox


def test_the_setup_link_makes_one_administrator(db, client):
    link = links.setup_link().removeprefix("http://127.0.0.1:8000")
    form = {"name": "Site Admin", "username": "Root", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    assert client.post("/setup/wrong/", form).status_code == 404
    assert client.post(link, form | {"password1": "password12", "password2": "password12"}).status_code == 200
    assert client.post(link, form).status_code == 302
    assert User.objects.get(username="root").is_admin
    assert links.setup_link() is None
    assert client_for(None).post(link, form | {"username": "second"}).status_code == 404


def test_a_demo_link_works_once_and_a_password_link_is_not_one(cast, settings):
    settings.SITE_URL = ""
    borrowed = links.password_link(cast.student).split("/")[-2]
    assert client_for(None).get(f"/demo/{cast.student.pk}/{borrowed}/").status_code == 404
    link = links.demo_link(cast.student)
    assert [client_for(None).get(link).status_code for _time in range(2)] == [302, 404]


def test_language_switch_works_before_signing_in(db, client):
    client.post("/language/", {"language": "ru", "next": "/sign-in/"})
    assert b'<html lang="ru">' in client.get("/sign-in/").content


def test_error_pages_say_what_to_do(cast, monkeypatch):
    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    assert "reload the page" in client.post("/sign-in/").text
    assert "PLAGCHECK_URL" in client.get("/", headers={"Host": "elsewhere.example.org"}).text
    client.force_login(cast.student)
    monkeypatch.delattr("plagcheck.courses.services.upcoming")
    assert "with a receipt" in client.get("/").text
