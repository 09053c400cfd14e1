import os
import zipfile

import pytest

from tidings.inputs.live.watching import permitted_folder
from tidings.model.errors import InputError
from tidings.store import feeds
from tidings.store.jobs import job_history, job_rejects
from tidings.worker import folders
from tidings.worker.context import Context
from tidings.worker.jobs import run_next_job
from tidings.worker.reading import read_input

TABLE = "title,date\nQuay reopens,2024-03-05\n"


@pytest.fixture
def inbox(settings, tmp_path):
    settings.import_folders = [tmp_path / "inbox"]
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def look(settings, each_db, inbox, monkeypatch):
    """Looks into the inbox once, and returns the jobs so far, newest first."""
    monkeypatch.setattr(folders, "LOOK_SECONDS", 0)
    monkeypatch.setattr(folders, "_REST_TIMES", 0)
    context = Context(settings, each_db)
    with each_db.write() as connection:
        feeds.add_folder(connection, "inbox", str(inbox))

    def look():
        assert folders.watch_folders(context)
        run_next_job(context, "read", read_input)
        with each_db.read() as connection:
            return job_history(connection, 10)

    return look


def test_files_are_read_when_complete_and_again_only_when_changed(inbox, look):
    (inbox / "news.csv").write_text(TABLE[:-5])
    (inbox / "more.csv.part").write_text(TABLE)
    assert not look()
    (inbox / "news.csv").write_text(TABLE)
    assert not look()
    assert [job.added for job in look()] == [1]
    assert len(look()) == len(look()) == 1

    (inbox / "later").mkdir()
    with zipfile.ZipFile(inbox / "later" / os.fsdecode(b"caf\xe9.zip"), "w") as archive:
        archive.writestr("a.json", '{"title": "Tugs on their way"}')
    look()
    job = look()[0]
    assert (job.added, job.known) == (1, 0)

    (inbox / "news.csv").write_text(TABLE + "Fog lifts,2024-03-06\n")
    look()
    job = look()[0]
    assert (job.added, job.known) == (1, 1)


def test_captions_wait_for_their_recording(inbox, look):
    (inbox / "show.en.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nGood evening.\n")
    for size in range(1, 4):
        (inbox / "show.mp4").write_bytes(bytes(size))
        assert not look()


def test_a_link_out_of_the_folder_is_listed_and_not_read(inbox, look, each_db):
    (inbox.parent / "outside.csv").write_text(TABLE)
    (inbox / "link.csv").symlink_to(inbox.parent / "outside.csv")
    look()
    [job] = look()
    with each_db.read() as connection:
        [reject] = job_rejects(connection, job.id)
    assert (job.added, reject.reason) == (0, "it is a link that leads out of the folder")


def test_a_folder_that_is_no_longer_allowed_is_not_read(settings, inbox, look, each_db):
    (inbox / "news.csv").write_text(TABLE)
    settings.import_folders = [inbox.parent / "elsewhere"]
    assert look() == look() == []
    with each_db.read() as connection:
        assert "TIDINGS_IMPORT_FOLDERS" in feeds.get_live_input(connection, 1).error


def test_only_import_folders_may_be_watched(inbox):
    (inbox / "wires").mkdir()
    (inbox / "up").symlink_to(inbox.parent)
    assert permitted_folder(" wires/ ", [inbox]) == inbox / "wires"
    for typed in ("..", "up", f"{inbox}-not", str(inbox.parent)):
        with pytest.raises(InputError, match="not within"):
            permitted_folder(typed, [inbox])
