"""Working on a briefing through its pages."""

from dataclasses import dataclass

from fastapi.testclient import TestClient

from tests import news
from tests.support import seat_of

SALVAGE = news.story(
    "ferry-9", 6, "Northern Times", "Grounded ferry Nordlys towed into Bergen after storm",
    "Salvage crews refloated the ferry Nordlys at high tide on Wednesday and towed it to a dry "
    "dock in Bergen. The ferry ran aground off Bergen in a storm on Monday, when the Norwegian "
    "Coast Guard rescued 212 people. Fjordline Shipping praised Captain Ingrid Halvorsen.",
)  # fmt: skip


def dossier(db, key):
    return seat_of(db, key).dossier_id


def texts(passages):
    return [passage["text"] for passage in passages]


@dataclass
class Draft:
    client: TestClient
    id: int

    @classmethod
    def start(cls, client, *dossiers, title="Morning briefing", last="2024-03-10"):
        draft = cls._opened(
            client, "/briefings", {"title": title, "from": "2024-03-04", "to": last}
        )
        for each in dossiers:
            assert draft.act("add", each).status_code == 200
        return draft

    @classmethod
    def _opened(cls, client, path, form=None):
        return cls(client, int(client.post(path, data=form).url.path.split("/")[2]))

    @property
    def path(self):
        return f"/briefings/{self.id}"

    @property
    def edition(self):
        return self.client.get(f"/api{self.path}").json()

    @property
    def items(self):
        return self.edition["items"]

    def post(self, what, **form):
        return self.client.post(f"{self.path}/{what}", data=form)

    def act(self, action, subject, kind="dossier", **form):
        return self.post("items", action=action, kind=kind, id=subject, **form)

    def clip(self, story, version=1, **form):
        form |= {"briefing": self.id, "story": story, "version": version}
        return self.client.post("/briefings/add/quote", data=form)

    def file(self, form):
        return self.client.get(f"{self.path}/export?format={form}")

    def send_and_start_next(self):
        assert self.post("send").status_code == 200
        return self._opened(self.client, f"{self.path}/next")
