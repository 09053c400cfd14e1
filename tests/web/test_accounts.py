import re

import httpx2
import pytest
from fastapi.testclient import TestClient

from tests.web.clients import PASSWORD, client_for, credential_for, token_client_for
from tidings.store.sign_in import TRIES
from tidings.web.addresses import local_path

NEW = {"password": "a new long password", "again": "a new long password"}


def submit(client, path, **fields):
    """As a browser does: load a page for its token, then post."""
    token = re.search(r'name="csrf_token" value="(\w+)"', client.get("/sign-in").text)[1]
    return client.post(path, data={"csrf_token": token, **fields}, follow_redirects=False)


def is_signed_in(client):
    return client.get("/account", follow_redirects=False).status_code == 200


def shown_secret(response):
    return re.search(r'class="secret" readonly value="([^"]+)"', response.text)[1]


@pytest.fixture
def stranger(app):
    return TestClient(app, "http://localhost")


def test_the_setup_link_works_once(app, stranger):
    token = app.state.setup_secret
    assert "no admin account yet" in stranger.get("/admin").text
    assert submit(stranger, "/setup", token="wrong", name="Ada", **NEW).status_code == 403
    short = submit(stranger, "/setup", token=token, name="Ada", password="short", again="short")
    assert "at least 10" in short.text and 'value="Ada"' in short.text

    done = submit(stranger, "/setup", token=token, name="Ada", **NEW)
    assert done.headers["location"] == "/admin/welcome"
    assert stranger.get("/admin").url.path == "/admin"
    assert submit(client_for(app), "/setup", token=token, name="Eve", **NEW).status_code == 403


def test_signing_in_returns_to_the_page_and_signing_out_revokes(admin, stranger):
    form = stranger.get("/admin/log?page=2")
    assert 'name="next" value="/admin/log?page=2"' in form.text
    before = stranger.cookies["tidings_secret"]
    response = submit(stranger, "/sign-in", name=" ADMIN ", password=PASSWORD, next="/admin/log")
    assert response.headers["location"] == "/admin/log"
    assert re.search("HttpOnly.*SameSite=lax", response.headers["set-cookie"])
    secret = stranger.cookies["tidings_secret"]
    assert secret != before and is_signed_in(stranger)

    token = re.search(r'name="csrf_token" value="(\w+)"', stranger.get("/account").text)[1]
    assert "signed out" in stranger.post("/sign-out", data={"csrf_token": token}).text
    replayed = stranger.get("/account", headers={"Cookie": f"tidings_secret={secret}"})
    assert replayed.url.path == "/sign-in"


@pytest.mark.parametrize(
    "wanted", ["//a.example", "/\\a.example", "https://a.example", "/\t/a", ""]
)
def test_signing_in_never_leads_elsewhere(wanted):
    assert local_path(wanted) == "/"


def test_guessing_is_throttled(reader, stranger):
    for _ in range(TRIES):
        wrong = submit(stranger, "/sign-in", name="reader", password="guess")
        assert "name or the password is wrong" in wrong.text
    response = submit(stranger, "/sign-in", name="reader", password=PASSWORD)
    assert response.status_code == 429 and int(response.headers["retry-after"]) > 0


def test_changing_a_password_signs_other_browsers_out(app, reader):
    elsewhere = client_for(app, "reader")
    assert "is wrong" in reader.post("/account/password", data={"current": "no", **NEW}).text
    assert is_signed_in(elsewhere)
    assert "is changed" in reader.post("/account/password", data={"current": PASSWORD, **NEW}).text
    assert is_signed_in(reader) and not is_signed_in(elsewhere)


def test_a_token_is_shown_once_and_can_be_revoked_only_by_its_owner(analyst, reader, stranger):
    token = shown_secret(analyst.post("/account/tokens", data={"label": "<b>export</b>"}))
    page = analyst.get("/account").text
    assert token not in page and "&lt;b&gt;export" in page
    stranger.headers["Authorization"] = f"Bearer {token}"
    assert is_signed_in(stranger)

    revoke = re.search(r'action="(/account/credentials/\d+/revoke)"', page)[1]
    assert reader.post(revoke).status_code == 404 and is_signed_in(stranger)
    analyst.post(revoke)
    assert not is_signed_in(stranger)


def test_a_token_cannot_make_tokens_or_accounts(app):
    script = token_client_for(app, "admin")
    assert script.post("/account/tokens", data={"label": "more"}).status_code == 403
    assert script.post("/admin/accounts", data={"name": "x", "role": "admin"}).status_code == 403


def test_an_invitation_works_once_and_is_logged(app, admin, stranger):
    link = shown_secret(admin.post("/admin/accounts", data={"name": "Noor", "role": "analyst"}))
    token = link.partition("token=")[2]
    assert 'value="Noor"' in stranger.get(link).text
    assert "differ" in submit(stranger, "/password", token=token, password="a", again="b").text
    assert submit(stranger, "/password", token=token, **NEW).status_code == 303
    assert is_signed_in(stranger)
    assert client_for(app).get(link).status_code == 403

    log = admin.get("/admin/log").text
    assert "Added analyst" in log and "Set password" in log and token not in log
    assert "Added analyst" not in admin.get("/admin/log?account=2").text
    again = admin.post("/admin/accounts", data={"name": "noor", "role": "reader"})
    assert again.status_code == 400 and "already an account named Noor" in again.text


def test_roles_and_disabling_take_effect_at_once(app, admin, reader):
    path = f"/admin/accounts/{reader.account.id}"
    script = token_client_for(app, "reader")
    admin.post(f"{path}/role", data={"role": "admin"})
    assert reader.get("/admin").status_code == 200
    admin.post(f"{path}/disabled", data={"disabled": "true"})
    assert not is_signed_in(reader) and not is_signed_in(script)
    assert submit(reader, "/sign-in", name="reader", password=PASSWORD).status_code == 400
    admin.post(f"{path}/disabled", data={"disabled": "false"})
    assert not is_signed_in(script)
    assert submit(reader, "/sign-in", name="reader", password=PASSWORD).status_code == 303
    admin.post(f"{path}/revoke")
    assert not is_signed_in(reader)


def test_the_last_admin_stays(admin):
    path = f"/admin/accounts/{admin.account.id}"
    assert "only admin" in admin.post(f"{path}/role", data={"role": "reader"}).text
    assert "only admin" in admin.post(f"{path}/disabled", data={"disabled": "true"}).text
    assert admin.get("/admin").status_code == 200


def test_reading_goes_on_behind_a_long_write(app, live):
    _, token = credential_for(app, "reader", kind="token")
    headers = {"Authorization": f"Bearer {token}"}
    with (
        httpx2.Client(base_url=live.url, headers=headers, timeout=20, trust_env=False) as client,
        app.state.database.write(),
    ):
        more_than_the_threads = range(50)
        assert all(client.get("/api/notes").is_success for _ in more_than_the_threads)
