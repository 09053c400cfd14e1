"""Later news, and time passing between visits."""

from datetime import UTC, datetime, timedelta

from tests import news
from tidings.store.tables.desks import markings, visits

INQUIRY = news.story(
    "ferry-6", 9, "Northern Times", "Police question captain of ferry that ran aground off Bergen",
    "Police investigators seized the logbook and questioned Captain Ingrid Halvorsen about "
    "falsified maintenance records on Saturday. The ferry Nordlys ran aground off Bergen in a "
    "storm on Monday, and the Norwegian Coast Guard lifted 212 people to safety. The owner, "
    "Fjordline Shipping, said that the ferry lost power near the harbour entrance in Bergen.",
)  # fmt: skip
VOLCANO = news.story(
    "volcano", 9, "Evening Post", "Volcano erupts on Sumatra",
    "Mount Marapi erupted on Saturday and threw ash three kilometres high. Villagers on its "
    "slopes in West Sumatra were told to wear masks, and Padang airport was closed.",
)  # fmt: skip


def go_away(db):
    """Two hours pass."""
    then = datetime.now(UTC) - timedelta(hours=2)
    with db.write() as connection:
        connection.execute(visits.update().values(seen_at=then))
        connection.execute(markings.update().values(at=then))


def fresh(client, **query):
    """New stories by dossier."""
    listed = client.get("/api/triage", params={"size": 200, **query}).json()["dossiers"]
    return {each["card"]["id"]: each["stories"] for each in listed["items"]}


def do(client, action, subject, kind="dossier", **more):
    response = client.post(f"/api/triage/{kind}/{subject}", json={"action": action, **more})
    assert response.status_code == 200, response.text
    return response.json()


def following(client, subject, kind="dossier"):
    return client.get(f"/api/triage/{kind}/{subject}").json()
