"""A new installation, used as its first admin would, with the real worker beside the server."""

from playwright.sync_api import expect

from tidings.model.errors import StoreError
from tidings.web import guards
from tidings.worker.process import worker_process

PATIENCE = 120_000  # milliseconds: the worker has to start and load its models

TABLE = """kop1;stuk;wanneer
Ferry strike shuts Port Alder;Ferry crews in Port Alder walked out over pay.;03/04/2026
Port Alder ferry strike goes on;The ferry strike over pay kept Port Alder shut.;04/04/2026
"""


def test_from_the_setup_link_to_a_dossier(app, live, page, settings, monkeypatch, tmp_path):
    monkeypatch.setenv("TIDINGS_HOME", str(settings.home))
    (table := tmp_path / "ferries.csv").write_text(TABLE)
    page.set_default_timeout(PATIENCE)
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))

    with worker_process():
        page.goto(f"{live.url}/setup?token={app.state.setup_secret}")
        page.fill("[name=name]", "Ada")
        page.fill("[name=password]", "a long password")
        page.fill("[name=again]", "a long password")
        page.get_by_role("button", name="Make the account").click()
        page.wait_for_url("**/admin/welcome")

        page.goto(f"{live.url}/admin")
        page.get_by_label("Upload files").set_input_files(table)
        page.get_by_role("button", name="Upload and preview").click()
        page.select_option("[name=column_title]", "kop1")
        page.select_option("[name=column_text]", "stuk")
        page.select_option("[name=column_published]", "wanneer")
        page.select_option("[name=order]", "day")
        page.get_by_role("button", name="Update preview").click()
        expect(page.get_by_text("3–4 Apr 2026")).to_be_visible(timeout=PATIENCE)
        page.get_by_role("button", name="Add stories").click()
        page.get_by_role("link", name="See the dossiers").click()  # appears without a reload
    expect(page.locator("main")).to_contain_text("Port Alder")
    assert faults == []


def test_a_refused_upload_says_why_in_the_form(live, page, monkeypatch, tmp_path):
    monkeypatch.setattr(guards, "UPLOAD_BYTES", 100)
    (table := tmp_path / "ferries.csv").write_text(TABLE)
    live.sign_in(page, "admin")
    page.goto(f"{live.url}/admin")
    page.get_by_label("Upload files").set_input_files(table)
    page.get_by_role("button", name="Add without preview").click()
    expect(page.locator("#upload")).to_contain_text("more than the limit", timeout=PATIENCE)
    expect(page.get_by_role("button", name="Add without preview")).to_be_enabled()


def test_an_error_during_live_progress_leaves_the_page_in_place(app, live, page, monkeypatch):
    live.sign_in(page, "admin")
    page.goto(f"{live.url}/admin")
    page.get_by_role("button", name="Rebuild").click()
    expect(page.locator("h1")).to_have_text("Rebuild", timeout=PATIENCE)

    def fail():
        raise StoreError("restarting")

    monkeypatch.setattr(app.state.database, "read", fail)
    expect(page.locator("body > .toast").first).to_contain_text("database", timeout=PATIENCE)
    expect(page.locator("h1")).to_have_text("Rebuild")
