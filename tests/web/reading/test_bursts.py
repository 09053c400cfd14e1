from tests.support import disclose
from tests.web.reading.support import read, texts, weeks_with_an_eruption


def test_an_eruption_is_a_burst_on_every_page_that_shows_them(each_db, reader):
    disclose(each_db, list(weeks_with_an_eruption()))

    page = read(reader, "/bursts")
    row = page.xpath("//li[@class='burst-row']")[0]
    assert "15–16 May 2024" in row.text_content()
    assert "Reykjavik" in texts(row, ".//ul[@class='chips']/li")
    observed, expected, chi_square = map(float, texts(row, ".//tr[@class='during'][1]/td"))
    assert observed == 9 and expected < 2 and chi_square > 7.879
    lane = page.xpath("//a[@class='lane']")[0]
    assert texts(lane, ".//rect") == ["15 May 2024: 9", "16 May 2024: 9"]

    stories = texts(read(reader, lane.get("href")), "//li[@class='story']/h3")
    assert len(stories) == 18 and all("Volcano" in title for title in stories)
    dossier = read(reader, row.xpath(".//a[starts-with(@href, '/dossiers')]/@href")[0])
    assert "Reykjavik" in texts(dossier, "//a[@class='chip burst']")

    assert "Bursting" in read(reader, "/?to=2024-05-16").xpath("//aside")[0].text_content()
    assert "Bursting" not in read(reader, "/").xpath("//aside")[0].text_content()
    assert reader.get("/api/bursts?q=lava").json()["total"] == 1
    assert reader.get("/api/bursts?q=-lava").json()["total"] == 0
    assert reader.get("/api/bursts?to=2024-05-10").json()["total"] == 0
