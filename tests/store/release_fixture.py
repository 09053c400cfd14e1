"""Writes the backup by which later releases prove that they open this one's data.

python -m tests.store.release_fixture
"""

from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import news
from tests.support import seat_of, work, write_jsonl
from tests.web.clients import client_for
from tidings.settings import Settings
from tidings.store.schema import known_versions
from tidings.web.app import create_app
from tidings.worker.backup import back_up

RELEASED = Path(__file__).parent / "released"


def main():
    with TemporaryDirectory() as folder, chdir(folder):
        settings = Settings(home=Path("home"), database_url=None)
        app = create_app(settings)
        admin = client_for(app, "admin")
        with closing(app.state.database) as db:
            upload = write_jsonl(Path("news.jsonl"), news.STORIES).read_bytes()
            admin.post(
                "/admin/uploads", files={"files": ("news.jsonl", upload)}, data={"intent": "read"}
            )
            work(db)
            ferry, cup, rates = (seat_of(db, k).dossier_id for k in ("ferry-1", "cup-1", "rates-1"))
            for path, form in human_work(ferry, cup, rates):
                admin.post(path, data=form).raise_for_status()
            work(db)
            back_up(settings, db, RELEASED / f"{known_versions()[-1]}.zip")


def human_work(ferry, cup, rates):
    yield f"/dossiers/{ferry}/correct", {"action": "rename", "headline": "The Nordlys"}
    yield f"/dossiers/{cup}/correct", {"action": "merge", "other": rates}
    yield "/notes", {"kind": "dossier", "subject": ferry, "text": "Ask the harbour master"}
    yield f"/triage/dossier/{ferry}", {"do": "watch"}
    yield "/briefings", {"title": "Morning brief", "from": "2024-03-04", "to": "2024-03-08"}


if __name__ == "__main__":
    main()
