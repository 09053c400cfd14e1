from tests.support import disclose
from tests.web.reading.support import read, texts, weeks_with_an_earthquake


def test_an_earthquake_is_a_burst_on_every_page_that_shows_them(each_db, reader):
    disclose(each_db, weeks_with_an_earthquake())

    page = read(reader, "/bursts")
    row = page.xpath("//li[@class='burst-row']")[0]
    assert "15–16 Mar 2024" in row.text_content()
    assert "Kobe" in texts(row, ".//ul[@class='chips']/li")
    observed, expected, chi_square = map(float, texts(row, ".//tr[@class='during'][1]/td"))
    assert observed >= 4 and expected < 2 and chi_square > 7.879
    lane = page.xpath("//a[@class='lane']")[0]
    assert [day.split(":")[0] for day in texts(lane, ".//rect")] == ["15 Mar 2024", "16 Mar 2024"]

    stories = texts(read(reader, lane.get("href")), "//li[@class='story']/h3")
    assert len(stories) > 5 and all("earthquake" in title for title in stories)
    dossier = read(reader, row.xpath(".//a[starts-with(@href, '/dossiers')]/@href")[0])
    assert "Kobe" in texts(dossier, "//a[@class='chip burst']")

    assert "Bursting" in read(reader, "/?to=2024-03-16").xpath("//aside")[0].text_content()
    assert "Bursting" not in read(reader, "/").xpath("//aside")[0].text_content()
    assert reader.get("/api/bursts?q=rubble").json()["total"] == 1
    assert reader.get("/api/bursts?q=-rubble").json()["total"] == 0
    assert reader.get("/api/bursts?to=2024-03-10").json()["total"] == 0
