"""The contract that every format keeps."""

import gzip
import re
import socket
import subprocess
import sys
from datetime import date, timedelta

import pytest

from tests.inputs.samples import FILES, NEXIS, PAGE, TEXT, TITLE, mail, pdf, warc, zipped
from tidings.inputs.document import Document
from tidings.inputs.formats.page import extract_article
from tidings.inputs.recognition import WRITTEN_FORMATS, format_of
from tidings.model.story import ReadOptions, Reject, Story

each_file = pytest.mark.parametrize("name", FILES)


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*_):
        pytest.fail("reading a file used the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@each_file
def test_gives_the_story(read_file, tmp_path, name):
    (story,) = read_file(name, FILES[name])
    assert story.title == TITLE
    assert TEXT in story.text
    assert story.published.date() == date(2024, 3, 14)
    assert story.published.utcoffset() == timedelta(0)
    assert story.source
    assert story.origin == str(tmp_path / name)
    assert story.private == name.startswith("private")


@each_file
def test_is_recognised_without_its_suffix(read_file, name):
    (story,) = read_file("download", FILES[name])
    assert story.title == TITLE


@each_file
def test_is_read_inside_archives(read_file, tmp_path, name):
    (story,) = read_file("all.zip", zipped({f"in/{name}.gz": gzip.compress(FILES[name])}))
    assert story.title == TITLE
    assert story.origin == f"{tmp_path}/all.zip/in/{name}.gz"


@each_file
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_cut_short_gives_a_story_or_a_reason(read_file, name, share):
    items = read_file(name, FILES[name][: int(len(FILES[name]) * share)])
    assert items
    assert all(
        item.reason if isinstance(item, Reject) else item.title or item.text for item in items
    )


def test_every_format_has_a_sample(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    met = {format_of(Document(path, "", ReadOptions())).name for path in tmp_path.iterdir()}
    assert {known.name for known in WRITTEN_FORMATS} - met == {"OPML"}


def test_json_lines_needs_no_other_format_s_library(tmp_path):
    (tmp_path / "rows.jsonl").write_bytes(FILES["rows.jsonl"])
    program = """
import pathlib, sys
from tidings.inputs.reading import ReadOptions, read
assert next(read(pathlib.Path(sys.argv[1]), ReadOptions())).title
print({"lxml", "dateparser", "feedparser", "trafilatura", "av"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path]).strip() == b"set()"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("show.xml", "<html><title>502 Bad Gateway</title><h1>502</h1></html>", "error page"),
        ("blank.html", "<html><body></body></html>", "no article"),
        ("empty.csv", "\n", "empty"),
        ("header.csv", "title,text\n", "no stories"),
        ("other.xml", "<invoice/>", "<invoice>"),
        ("torn.xml", "<nitf><body>", "not well-formed"),
        ("photo.jpg", b"\xff\xd8\xff\xe0" + bytes(200), ".jpg"),
        ("noise.txt", bytes(range(256)) * 4, "not text"),
        ("scan.pdf", pdf([]), "OCR"),
        ("api.json", '{"status": "error", "message": "Key missing"}', "Key missing"),
        ("gone.warc", warc(PAGE, "404 Not Found"), "404"),
        ("list.opml", '<opml><outline xmlUrl="https://a.example/rss"/></opml>', "subscribe"),
    ],
)
def test_refusal_names_the_cause(read_file, name, content, cause):
    (reject,) = read_file(name, content)
    assert cause in reject.reason


def test_page_gives_its_address_source_and_exact_time():
    story = extract_article(PAGE.encode(), "https://post.example/cafe?from=feed", ReadOptions())
    assert (story.url, story.source) == ("https://post.example/cafe", "Veldhaven Post")
    assert story.published.isoformat() == "2024-03-14T22:30:00+00:00"
    assert "Sport" not in story.text


def test_page_is_not_dated_by_its_copyright_notice(read_file):
    (story,) = read_file("page.html", re.sub("<meta.*published_time.*", "", PAGE))
    assert story.published is None


def test_nexis_fields_stay_out_of_the_text(read_file):
    second = NEXIS[NEXIS.index("1 of 1") :].replace(
        TEXT, "ANNOUNCER: Good evening.\n\nUPDATE: Rain.\n\nMore."
    )
    first, second = read_file("export.txt", NEXIS + second)
    assert (first.source, first.author, first.text) == ("Veldhaven Post", "Ann Vos", TEXT)
    assert first.day_only
    assert second.text == "ANNOUNCER: Good evening.\n\nUPDATE: Rain.\n\nMore."


def test_a_date_in_a_headline_is_not_the_date_of_publication(read_file):
    (story,) = read_file("note.txt", f"Talks moved to 3 May 2024\n\n{TEXT}")
    assert story.published is None


def test_one_bad_message_leaves_the_rest_of_a_mailbox(read_file):
    start = b"From news@post.example Thu Mar 14 09:30:00 2024\n"
    items = read_file("box.mbox", start + b"From: a@b.example\n\n\n" + start + mail())
    assert [type(item) for item in items] == [Reject, Story]
    assert items[0].place == "message 1"
