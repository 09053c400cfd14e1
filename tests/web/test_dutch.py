import json

from tests.support import tidings

STORIES = [
    (
        "Dijk bij Veldam breekt door na zware regen",
        "De dijk bij Veldam is maandag na zware regen doorgebroken. Burgemeester Ida Moen heeft"
        " honderden bewoners van de polder laten evacueren. Zij sprak van een zwarte dag.",
    ),
    (
        "LIVE: Dijk bij Veldam breekt door",
        "Honderden bewoners van de polder zijn geëvacueerd nadat de dijk bij Veldam doorbrak."
        " Volgens burgemeester Ida Moen staat het water in de polder een meter hoog.",
    ),
    (
        "Polder bij Veldam loopt onder nadat dijk doorbreekt",
        "Na zware regen is de dijk bij Veldam maandag doorgebroken en loopt de polder onder."
        " Het leger helpt de bewoners met zandzakken, zegt burgemeester Ida Moen.",
    ),
]


def test_dutch_stories_go_from_file_to_page(tmp_path, settings, reader):
    rows = (
        {"title": title, "text": text, "published": "2021-07-12", "source": f"Krant {number}"}
        for number, (title, text) in enumerate(STORIES)
    )
    path = tmp_path / "nieuws.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    assert tidings(settings, "ingest", path).returncode == 0

    (dossier,) = map(json.loads, tidings(settings, "export", "dossiers").stdout.splitlines())
    assert dossier["headline"].startswith("Dijk bij Veldam breekt door")
    assert "polder" in " ".join(dossier["keywords"])
    assert not any(sentence["text"].startswith("Zij") for sentence in dossier["summary"])

    page = reader.get(f"/dossiers/{dossier['id']}").text
    assert dossier["headline"] in page
    assert dossier["summary"][0]["text"] in page
    assert any("Ida Moen" in str(name) for name in dossier["names"])
    assert "Ida Moen" in page
