from datetime import timedelta

import pytest

from tidings.model.errors import InputError
from tidings.store import account_actions, accounts, credentials, sign_in
from tidings.store.action_log import log_entries
from tidings.store.input_details import input_summaries, set_tags
from tidings.store.inputs import add_input
from tidings.store.passwords import hash_password, password_matches
from tidings.store.sign_in import ThrottledError, authenticate


def test_passwords_are_argon2_and_match_however_accents_are_composed():
    hashed = hash_password("caf\u00e9 au lait")
    assert hashed.startswith("$argon2id$")
    assert password_matches("cafe\u0301 au lait", hashed)
    assert not password_matches("cafe au lait", hashed)
    assert not password_matches("", None)


@pytest.mark.parametrize("name", ["", "  ", "x" * 101, "a\u200bb", "ADA", "ａｄａ"])
def test_names_are_visible_and_distinct(db, name):
    with db.write() as c:
        accounts.add_account(c, "Ada", "reader")
        with pytest.raises(InputError):
            accounts.add_account(c, name, "reader")


def test_credentials_expire_are_replaced_and_serve_one_purpose(each_db, monkeypatch):
    with each_db.write() as c:
        ada = account_actions.create(c, None, "Ada", "analyst")
        old, new = (account_actions.issue_password_link(c, ada.id, ada) for _ in range(2))
        assert accounts.account_with(c, "reset", old) is None
        assert accounts.account_with(c, "reset", new) == ada
        assert accounts.account_with(c, "sign_in", new) is None

        secret = credentials.issue(c, ada.id, "sign_in")
        monkeypatch.setitem(credentials._LIFETIMES, "sign_in", timedelta(seconds=-1))
        credentials.mark_used(c, credentials.find_credential(c, "sign_in", secret))
        assert accounts.account_with(c, "sign_in", secret) is None
        assert accounts.get_account(c, ada.id).last_seen is not None
        assert [entry.actor for entry in log_entries(c, 9)] == ["Ada", "Ada", None]


def test_attempts_are_limited_by_name_by_address_and_by_both(each_db, monkeypatch):
    monkeypatch.setattr(sign_in, "password_matches", lambda password, hashed: password == hashed)
    with each_db.write() as c:
        ada = accounts.add_account(c, "Ada", "admin", "right")

    def exhaust(attempts):
        for name, address in attempts:
            assert authenticate(each_db, name, "wrong", address) is None
        with pytest.raises(ThrottledError):
            authenticate(each_db, name, "right", address)

    exhaust([("ada", "a")] * sign_in.TRIES)
    assert authenticate(each_db, "Ada", "right", "home") == ada
    exhaust([(f"name {n}", "b") for n in range(sign_in.TRIES_PER_ADDRESS)])
    exhaust([("ada", f"c{n}") for n in range(sign_in.TRIES_PER_NAME - sign_in.TRIES)])
    monkeypatch.setattr(sign_in, "WINDOW", timedelta())
    assert authenticate(each_db, "Ada", "right", "a") == ada


def test_inputs_are_summarised_with_folded_tags(each_db):
    with each_db.write() as c:
        set_tags(c, add_input(c, "path", "a.csv", "/a.csv"), ["Ports", " ports", "", "Far  East"])
        [summary] = input_summaries(c, ["path"], 5, 0)
    assert (summary.stories, summary.tags, summary.last_job) == (0, ["far east", "ports"], None)
