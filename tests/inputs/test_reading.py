"""Folders, archives, the guards on both, and the preview."""

import gzip
import io
import lzma
import tarfile
import tempfile
import wave
from pathlib import Path

import pytest

from tests.inputs.samples import NITF, PAGE, TEXT, TITLE, pdf, rss, xlsx, zipped
from tidings.inputs import limits
from tidings.inputs.preview import preview
from tidings.inputs.reading import read
from tidings.model.story import ReadOptions, Reject

ROW = b'{"title": "Dam holds"}\n'


def test_one_bad_file_leaves_the_rest_of_a_folder(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "a.zip").write_bytes(zipped({"x.jsonl": ROW})[:40])
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "deep/b.jsonl.xz").write_bytes(lzma.compress(ROW))
    reject, story = read(tmp_path, ReadOptions())
    assert "damaged" in reject.reason
    assert story.origin == f"{tmp_path}/deep/b.jsonl.xz"


def test_missing_file_and_empty_folder(tmp_path):
    assert "no such file" in next(read(tmp_path / "gone.csv", ReadOptions())).reason
    assert "no files" in next(read(tmp_path, ReadOptions())).reason


def test_links_do_not_lead_out_of_a_folder(tmp_path):
    (tmp_path / "secret.jsonl").write_bytes(ROW)
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox/file.jsonl").symlink_to(tmp_path / "secret.jsonl")
    (tmp_path / "inbox/folder").symlink_to(tmp_path)
    assert ["link" in item.reason for item in read(tmp_path / "inbox", ReadOptions())] == [True] * 2


def test_a_truncated_gzip_gives_what_it_has(read_file):
    rows = b"".join(b'{"title": "Story %d"}\n' % number for number in range(5_000))
    reject, story, *_ = read_file("rows.jsonl.gz", gzip.compress(rows)[:-2_000])
    assert "cut short" in reject.reason
    assert story.title == "Story 0"


def test_archives_write_only_inside_their_folder(read_file, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(scratch)
        archive.addfile(link)
        for name in ("../up.jsonl", "link/through.jsonl", f"{scratch}/absolute.jsonl"):
            member = tarfile.TarInfo(name)
            member.size = len(ROW)
            archive.addfile(member, io.BytesIO(ROW))
    items = read_file("a.tar.gz", content.getvalue()) + read_file("a.zip", zipped({"../z": ROW}))
    assert [isinstance(item, Reject) for item in items] == [True, True, False, False, True]
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("limit", "value", "name", "content"),
    [
        ("UNPACKED_FREELY", 1_000, "a.gz", gzip.compress(ROW * 100_000)),
        ("UNPACKED_FREELY", 1_000, "a.zip", zipped({"b.zip": zipped({"c.jsonl": ROW * 100_000})})),
        ("ARCHIVE_MEMBERS", 1, "a.zip", zipped({"a.jsonl": ROW, "b.jsonl": ROW})),
        ("ARCHIVE_NESTING", 1, "a.zip", zipped({"a.gz": gzip.compress(ROW)})),
        ("ROW_CHARACTERS", 10, "a.jsonl", ROW),
        ("DOCUMENT_BYTES", 10, "a.xml", NITF),
        ("PAGE_BYTES", 10, "a.html", PAGE),
        ("PAGE_ELEMENTS", 5, "a.html", PAGE),
        ("PDF_PAGES", 0, "a.pdf", pdf(["Words"])),
        ("PDF_SECONDS", -1, "a.pdf", pdf(["Words"])),
        ("OFFICE_BYTES", 10, "a.xlsx", xlsx(News={"A1": "title"})),
        ("SHEET_CELLS", 1_000, "a.xlsx", xlsx(News={"A1": "title", "ZZ9": "far"})),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_limits(read_file, monkeypatch, limit, value, name, content):
    monkeypatch.setattr(limits, limit, value)
    (reject,) = read_file(name, content)
    assert "limit" in reject.reason


def test_xml_entities_are_not_expanded(read_file, tmp_path):
    (tmp_path / "secret").write_text("classified")
    doctype = (
        f'<!DOCTYPE x [<!ENTITY a "classified"><!ENTITY b SYSTEM "file://{tmp_path}/secret">]>'
    )
    (reject,) = read_file("item.xml", doctype + NITF.replace(TITLE, "&a; &b;"))
    assert "entities" in reject.reason
    for head in (doctype, f"<!-- <x> -->{doctype}"):
        (story,) = read_file("feed.rss", rss("<item><title>Dam &a; &b;</title></item>", head))
        assert "classified" not in story.title


def test_deep_nesting_costs_only_its_row(read_file):
    items = read_file("rows.jsonl", ROW + b'{"a": ' + b"[" * 100_000 + b"}\n" + ROW)
    assert "nested too deeply" in items[1].reason
    assert items[2].title == "Dam holds"


def test_captions_in_an_archive_find_and_keep_their_recording(tmp_path):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, 8_000, 0, "NONE", ""))
        file.writeframes(bytes(16_000))
    captions = f"1\n00:00:00,000 --> 00:00:12,000\n{TEXT}\n"
    (tmp_path / "a.zip").write_bytes(
        zipped({"tv/show.srt": captions, "tv/show.wav": sound.getvalue()})
    )
    (story,) = read(tmp_path / "a.zip", ReadOptions(), media=tmp_path / "media")
    assert story.origin == f"{tmp_path}/a.zip/tv/show.srt"
    assert Path(story.recording).read_bytes() == sound.getvalue()


def test_preview(tmp_path):
    rows = "".join(f"Story {day},2024-03-0{day},Post,{day}\n" for day in range(1, 6))
    (tmp_path / "a.csv").write_text(f"title,date,source,Pagina\n{rows}Undated,,Herald,\n")
    (tmp_path / "b.csv").write_text("Kop,Wanneer\nDijk houdt,gisteren\n")
    (tmp_path / "c.csv").write_text("title,date\nUnsure,01/02/2024\n")
    seen = preview([tmp_path], ReadOptions())
    assert (seen.count, seen.undated, seen.rejected, len(seen.stories)) == (6, 1, 2, 3)
    assert (seen.first.day, seen.last.day, seen.complete) == (1, 5, True)
    assert seen.sources == {"Post": 5, "Herald": 1}
    assert [(c.name, c.samples) for c in seen.other_columns] == [("Pagina", ("1", "2", "3"))]
    assert [column.name for column in seen.columns_question.columns] == ["Kop", "Wanneer"]
    assert seen.date_order_question.example == "01/02/2024"


def test_rows_that_open_with_a_long_text_are_streamed_too(read_file, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100_000)
    row = '{"text": "' + "The dam holds. " * 5_000 + '"}\n'
    assert [len(story.text) for story in read_file("long.jsonl", row * 2)] == [74_999] * 2
