import pytest

from tidings.model.story import ReadOptions, Reject
from tidings.store.input_details import tags_of
from tidings.store.inputs import add_input, get_input, list_inputs
from tidings.store.installation import time_zone
from tidings.store.jobs import add_rejects, job_history, update_job
from tidings.web.pages.admin import previewing

TABLE = (
    "title,text,date,source\n"
    "Ferry strike ends,Crews went back to work in Port Alder.,2026-03-02,Harbour Post\n"
    "<i>Dam</i> opens,The Velm dam began to hold water.,2026-03-04,Valley Times\n"
    ",,2026-03-05,Valley Times\n"
)
ODD_TABLE = "kop1,stuk,wanneer\nFerry strike ends,Crews went back to work today.,03/04/2026\n"


def upload(client, files, **fields):
    sent = [("files", (name, text.encode())) for name, text in files]
    return client.post("/admin/uploads", files=sent, data=fields)


@pytest.fixture
def read(app):
    def call(function, *arguments):
        with app.state.database.read() as c:
            return function(c, *arguments)

    return call


def test_an_upload_is_previewed_before_anything_is_stored(admin, read, settings):
    preview = upload(admin, [("march.csv", TABLE)], private="on")
    for shown in ("2–4 Mar 2026", "Harbour Post", "&lt;i&gt;Dam", "line 4", " checked"):
        assert shown in preview.text
    assert str(settings.home) not in preview.text
    assert read(list_inputs) == [] and "not yet added" in admin.get("/admin").text

    for _ in range(2):
        admin.post(preview.url.path, data={"tags": "Harbour, water", "private": "on"})
    [added], [job] = read(list_inputs), read(job_history, 9)
    assert (added.kind, added.name, added.private) == ("upload", "march.csv", True)
    assert (job.kind, job.input_id) == ("read", added.id)
    assert read(tags_of, added.id) == ["harbour", "water"]
    assert (settings.uploads / added.location / "march.csv").read_text() == TABLE
    assert admin.post(f"{preview.url.path}/discard").status_code == 400


def test_the_preview_asks_for_columns_and_date_order(admin, read):
    first = upload(admin, [("odd.csv", ODD_TABLE)])
    assert "Which column is which?" in first.text and '<option value="kop1">' in first.text
    answers = {"column_title": "kop1", "column_text": "stuk", "column_published": "wanneer"}
    second = admin.post(first.url.path, data=answers | {"intent": "preview"})
    assert "day or the month come first" in second.text
    admin.post(first.url.path, data=answers | {"order": "day"})
    columns = {"title": "kop1", "text": "stuk", "published": "wanneer"}
    assert read(list_inputs)[0].options == ReadOptions(day_first=True, columns=columns)


def test_a_slow_preview_is_given_up_and_an_upload_can_be_discarded(admin, settings, monkeypatch):
    monkeypatch.setattr(previewing, "PREVIEW_SECONDS", 0)
    preview = upload(admin, [("march.csv", TABLE)])
    assert "No preview was ready" in preview.text and "Add stories" in preview.text
    admin.post(f"{preview.url.path}/discard")
    assert list(settings.uploads.iterdir()) == []


def test_file_names_stay_inside_the_folder_and_none_is_lost(admin, settings):
    names = ["../../a.csv", "a.csv", "C:\\news\\b.csv", ".hidden.csv", "..", "é" * 300 + ".csv"]
    upload(admin, [(name, TABLE) for name in names], intent="read")
    [folder] = settings.uploads.iterdir()
    expected = {"a.csv", "a (2).csv", "b.csv", "hidden.csv", "upload", "é" * 100 + ".csv"}
    assert {path.name for path in folder.iterdir()} == expected


def test_bad_forms_say_why(admin):
    assert "Choose one or more files" in admin.post("/admin/uploads").text
    upload(admin, [("march.csv", TABLE)], intent="read")
    response = admin.post("/admin/inputs/1/settings", data={"date": "whenever"})
    assert response.status_code == 400 and "whenever" in response.text
    assert "not a time zone" in admin.post("/admin/settings/time-zone", data={"zone": "x"}).text


def test_an_input_is_corrected_tagged_and_made_private(admin, read):
    upload(admin, [("march.csv", TABLE)], intent="read")
    admin.post("/admin/inputs/1/settings", data={"source": "Wire", "order": "month"})
    admin.post("/admin/inputs/1", data={"name": "March", "tags": "Ports"})
    page = admin.post("/admin/inputs/1/privacy", data={"private": "true"}).text
    changed = read(get_input, 1)
    assert changed.options == ReadOptions(source="Wire", day_first=False)
    assert (changed.name, changed.private, read(tags_of, 1)) == ("March", True, ["ports"])
    assert read(job_history, 1)[0].details == {"corrected": True}
    assert "Make public" in page and "month first" in page
    assert "Made input private" in admin.get("/admin/log").text


def test_reading_all_and_rebuilding_queue_each_job_once(app, admin, read):
    with app.state.database.write() as c:
        add_input(c, "path", "old.csv", "/archive/old.csv")
        add_input(c, "api", "Posted", "api")
    for path in ("/admin/inputs/read", "/admin/inputs/1/read", "/admin/rebuild", "/admin/rebuild"):
        admin.post(path)
    assert [(job.kind, job.input_id) for job in read(job_history, 9)] == [
        ("rebuild", None),
        ("read", 1),
    ]


def test_a_job_is_followed_cancelled_and_retried(app, admin, read):
    upload(admin, [("march.csv", TABLE)], intent="read")
    with app.state.database.write() as c:
        update_job(c, 1, state="running", done=1, total=4, added=1234)
        add_rejects(c, 1, [Reject("m.csv", f"line {n}", "<no text>") for n in range(60)])
    running = admin.get("/admin/jobs/1").text
    assert all(part in running for part in ("25%", "1,234", "&lt;no text", "hx-trigger"))
    assert "line 59" not in running and "line 59" in admin.get("/admin/jobs/1?page=2").text
    assert "hx-trigger" not in admin.post("/admin/jobs/1/cancel").text
    assert admin.post("/admin/jobs/1/retry").url.path == "/admin/jobs/2"
    assert [job.state for job in read(job_history, 9)] == ["queued", "cancelled"]


def test_a_feed_can_be_read_again_and_its_password_is_not_shown(app, admin):
    with app.state.database.write() as c:
        add_input(c, "feed", "Wire", "https://desk:hush@wire.example/feed")
    page = admin.get("/admin/inputs/1").text
    assert "https://wire.example/feed" in page and "hush" not in page
    assert admin.post("/admin/inputs/1/read").url.path == "/admin/jobs/1"
    assert admin.get("/admin/inputs/1/settings").status_code == 400


def test_the_time_zone_is_set(admin, read):
    page = admin.post("/admin/settings/time-zone", data={"zone": "Europe/Amsterdam"})
    assert read(time_zone).key == "Europe/Amsterdam"
    assert 'value="Europe/Amsterdam" selected' in page.text
