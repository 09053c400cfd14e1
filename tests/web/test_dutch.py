"""A language without a spaCy model, from file to page."""

import json
import random

from tests.news import story
from tests.support import tidings, write_jsonl

FERRY = [
    (
        "Veerboot loopt vast bij Vlissingen",
        "Een veerboot is maandag bij Vlissingen op een zandbank gelopen. Kapitein Marijke de Boer "
        "liet de passagiers van boord halen. Volgens de kustwacht raakte niemand gewond.",
    ),
    (
        "Passagiers van veerboot bij Vlissingen gered",
        "De kustwacht heeft alle passagiers van de gestrande veerboot bij Vlissingen gehaald. "
        "Het schip lag uren op een zandbank, zei kapitein Marijke de Boer tegen de omroep.",
    ),
    (
        "Veerboot bij Vlissingen zit vast op zandbank",
        "Sleepboten proberen de veerboot los te trekken die bij Vlissingen op een zandbank ligt. "
        "De passagiers zijn door de kustwacht aan land gebracht. Marijke de Boer bleef aan boord.",
    ),
    (
        "Kustwacht onderzoekt stranding van veerboot",
        "De kustwacht wil weten waarom de veerboot bij Vlissingen van de vaargeul afweek. Kapitein "
        "Marijke de Boer zegt dat de zandbank niet op de kaart stond. De passagiers zijn thuis.",
    ),
    (
        "Geen gewonden op vastgelopen veerboot in Vlissingen",
        "Op de veerboot die voor Vlissingen een zandbank raakte, is het rustig gebleven. Dat "
        "vertellen passagiers, die de kustwacht en kapitein Marijke de Boer bedanken.",
    ),
]
_SUBJECTS = """begroting bibliotheek boerderij fabriek gemeente gevangenis kaas kasteel koor leraar
markt museum oogst pensioen rechter rivier school snelweg spoorlijn stadion theater tunnel weide
ziekenhuis"""


def routine():
    for key in range(240):
        subjects = " en de ".join(random.Random(key).sample(_SUBJECTS.split(), 7))
        yield story(f"kort-{key}", 1 + key // 8, "Courant", "", f"Het ging over de {subjects}.")


def test_dutch_stories_get_every_label(settings, tmp_path, request):
    ferry = [story(f"veer-{n}", 30, "Courant", *each) for n, each in enumerate(FERRY)]
    done = tidings(settings, "ingest", write_jsonl(tmp_path / "nieuws.jsonl", [*routine(), *ferry]))
    assert done.returncode == 0, done.stderr
    request.getfixturevalue("public")
    visitor = request.getfixturevalue("visitor")

    def export(rows):
        answer = visitor.get(f"/api/export/{rows}", params={"q": "veerboten OR veerboot"})
        return [json.loads(line) for line in answer.text.splitlines()]

    assert {row["language"] for row in export("stories")} == {"nl"}
    (dossier,) = export("dossiers")
    assert "veerboot" in dossier["headline"].lower()
    assert dossier["keywords"] and dossier["summary"]
    page = visitor.get(f"/dossiers/{dossier['id']}").text
    assert "Marijke de Boer" in page and dossier["summary"][0]["text"] in page
    (burst,) = export("bursts")
    assert {"Vlissingen", "Marijke de Boer"} <= set(burst["features"])
    assert "Vlissingen" in visitor.get("/bursts").text
