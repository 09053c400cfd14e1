import json
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.inputs.samples import xlsx
from tidings.inputs.formats import json_records
from tidings.model.errors import InputError
from tidings.model.story import Column, Reject

TABLE = """id,date,title,text
1,2024-03-14,Café opens,"It opened: “at last”."
2,2024-03-15,Dam holds,Ja
"""


def essence(items):
    return [(s.external_id, s.published, s.title, s.text) for s in items]


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", "),
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.encode("utf-16"),
        TABLE.replace("id,date,title,text", "ID,Date ,TITLE,Text"),
        TABLE.replace("\n", "\r\n\r\n,,,\r\n"),
        TABLE.replace("\n", ",\r"),
        "Title,Press review of March\nMade by,Ann\n\n" + TABLE,
        TABLE.replace("é", "e\u0301").replace("\n1,", "\n1.0,"),
    ],
)
def test_the_same_table_saved_another_way(read_file, content):
    assert essence(read_file("saved.csv", content)) == essence(read_file("clean.csv", TABLE))


def test_a_table_saved_as_text_is_not_taken_for_prose(read_file):
    (reject,) = read_file("saved.txt", "Kop\tWanneer\nDijk houdt\tgisteren\n".encode("utf-16"))
    assert [column.name for column in reject.question.columns] == ["Kop", "Wanneer"]
    (story,) = read_file("note.txt", "Rules\nEvery entry to the contest needs, title, text, date\n")
    assert story.title == "Rules"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Café opens", "cp1252"), ("Портовое кафе вновь открылось после наводнения", "cp1251")],
)
def test_encoding_shows_only_far_into_the_file(read_file, title, encoding):
    table = "title,text\n" + "Plain,Nothing to see\n" * 5_000 + f"{title},It opened today\n"
    assert read_file("late.csv", table.encode(encoding))[-1].title == title


@pytest.mark.parametrize("title", ["Café opens", "“Back” she said", "Кафе открылось", "港口咖啡馆"])
def test_a_stray_byte_in_utf8_costs_only_that_character(read_file, title):
    content = b"title,text\nIt\x92s open,Today\n" + f"{title},Today\n".encode()
    assert [story.title for story in read_file("stray.csv", content)] == ["It\ufffds open", title]


def test_bad_rows_are_listed_with_their_line_and_swallow_nothing(read_file):
    items = read_file(
        "rows.csv",
        'title,date,text\nA,,"two\nlines"\nB,,"never closed\nC,,fine\n'
        "D,soon,x\nE,,a,b\n,2024-03-14,\n"
        '"Enough" says mayor,,"quoted"\n',
    )
    assert [i.title for i in items if not isinstance(i, Reject)] == [
        "A",
        "C",
        '"Enough" says mayor',
    ]
    assert [i.place for i in items if isinstance(i, Reject)] == [f"line {n}" for n in (4, 6, 7, 8)]


def test_bad_json_lines_are_listed(read_file):
    items = read_file("rows.jsonl", '{"title": "A"}\n{"title": \n7\n{"x": 1}\n{"title": "B"}\n')
    assert [getattr(i, "title", None) or i.place for i in items] == [
        "A",
        "line 2",
        "line 3",
        "line 4",
        "B",
    ]


def test_other_columns_are_kept_as_they_are(read_file):
    row = {"title": "A", "group": 7, "Topic": " x ", "category": "Sport", "more": {"a": [1]}}
    (story,) = read_file("rows.jsonl", json.dumps(row))
    assert story.metadata == {"group": 7, "Topic": " x ", "category": "Sport", "more": {"a": [1]}}
    assert story.section == "Sport"


def test_nuls_and_lone_surrogates_are_cleaned(read_file):
    (story,) = read_file("rows.jsonl", r'{"title": "A\u0000b\ud800", "k\u0000": ["\udc00", NaN]}')
    assert (story.title, story.metadata) == ("Ab\ufffd", {"k": ["\ufffd", None]})


def test_source_and_date_fall_back(read_file):
    table = "title,source,link,date\nA,Post,,2024-03-14\nB,,https://www.herald.example/b,\nC,,,\n"
    assert [s.source for s in read_file("t.csv", table)] == [
        "Post",
        "herald.example",
        "Unknown source",
    ]
    stories = read_file("t.csv", table, source="Wire", date="2020-01-02")
    assert [(s.source, s.published.year) for s in stories] == [
        ("Post", 2024),
        ("Wire", 2020),
        ("Wire", 2020),
    ]


def test_unknown_columns_ask_and_a_mapping_answers(read_file):
    table = "Kop;Wanneer\nDijk houdt, zegt men;14-03-2024\n"
    (reject,) = read_file("t.csv", table)
    assert "--column title=Kop" in reject.reason
    assert reject.question.columns[0] == Column("Kop", ("Dijk houdt, zegt men",))
    (story,) = read_file("t.csv", table, columns={"title": "kop", "published": "Wanneer"})
    assert (story.title, story.published.day) == ("Dijk houdt, zegt men", 14)


def test_mistyped_mappings_are_refused(read_file):
    (reject,) = read_file("t.csv", "title,Wanneer\nA,2024-03-14\n", columns={"published": "Waneer"})
    assert "no column “Waneer”" in reject.reason
    with pytest.raises(InputError, match="no field “kop”"):
        read_file("t.csv", TABLE, columns={"kop": "title"})


@pytest.mark.parametrize(
    "content",
    [
        '{"response": {"docs": [{"headline": {"main": "A"}}, {"headline": {"main": "B"}}]}}',
        '{"title": {"0": "A", "1": "B"}, "text": {"0": null, "1": "b"}}',
        '{"columns": ["title"], "data": [["A"], ["B"]]}',
        '{"k1": {"title": "A"}, "k2": {"title": "B"}}',
        '{\n "title": "A"\n}\n{\n "title": "B"\n}',
        '{"articles": [{"title": "A"}]}\n{"articles": [{"title": "B"}]}',
    ],
)
def test_shapes_of_json(read_file, content):
    assert [story.title for story in read_file("rows.json", content)] == ["A", "B"]


def test_large_json_is_streamed_up_to_its_damage(read_file, monkeypatch):
    monkeypatch.setattr(json_records, "_STREAMED_FROM", 0)
    story, reject = read_file("big.json", '{"status": "ok", "articles": [{"title": "A"}, {"tit')
    assert (story.title, reject.place) == ("A", "item 2")


def test_workbook_with_notes_and_typed_cells(read_file):
    cells = {"B3": "ID", "C3": "Title", "D3": "Date", "B4": 12, "C4": "Dam holds", "C5": "Bad"}
    cells |= {"D4": datetime.fromisoformat("2024-03-02T10:00"), "D5": "soon"}
    story, reject = read_file("book.xlsx", xlsx(Notes={"A1": "Made by Ann"}, News=cells))
    assert (story.external_id, story.published.isoformat()) == ("12", "2024-03-02T10:00:00+00:00")
    assert reject.place == "sheet “News”, row 5"


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "0"]), inner)
    ),
    max_leaves=4,
)
keys = st.sampled_from(
    ["title", "text", "date", "url", "tags", "id", "uri", "bodies", "columns", "data"]
)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(keys, values))
def test_no_row_stops_the_next(read_file, row):
    lines = ['{"title": "First"}', json.dumps(row), '{"title": "Last"}']
    assert read_file("rows.jsonl", "\n".join(lines))[-1].title == "Last"
