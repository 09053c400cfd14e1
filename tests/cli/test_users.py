import pytest
from typer.testing import CliRunner

from tidings.cli.users import app
from tidings.model.errors import InputError, NotFoundError
from tidings.store.accounts import account_with
from tidings.store.sign_in import authenticate


@pytest.fixture
def users(settings, monkeypatch):
    monkeypatch.setenv("TIDINGS_HOME", str(settings.home))
    return lambda *words, typed="": CliRunner().invoke(app, words, typed, catch_exceptions=False)


def test_accounts_are_added_reset_and_listed(users, db):
    users("add", "Ada", "--role", "admin", typed="first password\n")
    users("reset", "ada", typed="second password\r\n")
    assert authenticate(db, "Ada", "first password", "") is None
    assert authenticate(db, "Ada", "second password", "").role == "admin"

    link = users("add", "Noor", "--link").stdout.strip()
    with db.read() as c:
        assert account_with(c, "reset", link.removeprefix("/password?token=")).name == "Noor"
    users("role", "Noor", "reader")
    users("disable", "Noor")
    assert users("list").stdout == "Ada   admin    active\nNoor  reader   disabled\n"
    users("enable", "Noor")
    assert "invited" in users("list").stdout


def test_tokens_are_made_and_revoked(users, db):
    users("add", "Script", "--link")
    token = users("token", "script").stdout.strip()
    with db.read() as c:
        assert account_with(c, "token", token).name == "Script"
    users("revoke", "script")
    with db.read() as c:
        assert account_with(c, "token", token) is None


def test_mistakes_are_named(users):
    with pytest.raises(InputError, match="at least 10"):
        users("add", "Ada", typed="short\n")
    with pytest.raises(NotFoundError, match="no account named Ada"):
        users("reset", "Ada")
