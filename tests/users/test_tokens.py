import io
import re

import pytest
from django.core.management import CommandError, call_command

from plagcheck.users.models import ApiToken, User
from plagcheck.users.tokens import create_token, user_for_token
from tests.cast import change, client_for


def add_user(*arguments):
    output = io.StringIO()
    call_command("add_user", *arguments, stdout=output)
    return output.getvalue()


def test_a_token_is_shown_once_stored_hashed_and_revocable(cast):
    client = client_for(cast.instructor)
    secret = re.search(r"pc_[0-9a-f]{48}", client.post("/account/", {"name": "Moodle"}).text)[0]
    assert user_for_token(secret) == cast.instructor
    assert secret not in client.get("/account/").text
    assert secret[12:] not in str(list(ApiToken.objects.values()))
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert client_for(cast.student).post(revoke).status_code == 404
    client.post(revoke)
    assert user_for_token(secret) is None


def test_tokens_stop_with_their_account(cast):
    secret = create_token(cast.student, "script")
    change(cast.student, is_active=False)
    assert user_for_token(secret) is None


def test_add_user_prints_only_the_token(db):
    output = add_user("Robot", "--role", "instructor", "--token")
    assert output.count("\n") == 1
    user = user_for_token(output.strip())
    assert (user.username, user.role, user.has_usable_password()) == ("robot", "instructor", False)


def test_add_user_again_gives_a_new_link_but_never_changes_a_role(cast):
    assert "/password/" in add_user("admin", "--role", "admin")
    with pytest.raises(CommandError, match="role student"):
        add_user("student", "--role", "admin")
    with pytest.raises(CommandError, match="valid username"):
        add_user("two words", "--role", "student")
    assert User.objects.filter(role="admin").count() == 1
