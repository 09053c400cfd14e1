import json
import zipfile
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inputs.broadcasts.shows import (
    CUP,
    FERRY,
    MARKED,
    RATES,
    clock,
    read_all,
    record,
    srt,
    timed,
)
from tidings.inputs.broadcasts import stories
from tidings.inputs.broadcasts.captions import read_subrip, read_ttml
from tidings.inputs.markup import parse_xml
from tidings.model.errors import InputError
from tidings.model.recording import Cue, Untranscribed
from tidings.model.story import Reject, Story

CUES = list(timed(MARKED))
TTML = "http://www.w3.org/ns/ttml"
TT = f'<tt xmlns="{TTML}" xmlns:p="{TTML}#parameter" {{}}><body>{{}}</body></tt>'


def amazon_items():
    for start, _, line in CUES:
        for at, word in enumerate(line[:-1].split()):
            times = {"start_time": str(start + at / 4), "end_time": str(start + at / 4 + 0.25)}
            yield {**times, "alternatives": [{"content": word}]}
        yield {"alternatives": [{"content": "."}]}


FILES = {
    "srt": srt(MARKED),
    "srt without blank lines": srt(MARKED).replace("\n\n", "\n"),
    "srt from Windows": srt(MARKED).replace("\n", "\r\n").encode("utf-16"),
    "vtt": "\ufeffWEBVTT\n\nNOTE a remark\n\n"
    + "".join(
        f"id\n{clock(a)[3:]} --> {clock(b)[3:]} line:0\n<i>{escape(t)}</i>\n\n" for a, b, t in CUES
    ),
    "ttml": TT.format(
        "",
        "".join(
            f'<p begin="{a}s" end="{clock(b)}"><span>{escape(t)}</span></p>' for a, b, t in CUES
        ),
    ),
    "whisper": {"text": "", "segments": [{"start": a, "end": b, "text": t} for a, b, t in CUES]},
    "long whisper": {
        "text": "word " * 20_000,
        "segments": [{"start": a, "end": b, "text": t} for a, b, t in CUES],
    },
    "whisper.cpp": {
        "transcription": [
            {"timestamps": {}, "offsets": {"from": a * 1000, "to": b * 1000}, "text": t}
            for a, b, t in CUES
        ]
    },
    "transformers": {"chunks": [{"timestamp": [a, b], "text": t} for a, b, t in CUES]},
    "amazon": {"results": {"transcripts": [], "items": list(amazon_items())}},
}


def write(path, content):
    content = json.dumps(content) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_stories_whatever_its_suffix(kind, tmp_path):
    found = read_all(write(tmp_path / "Harbour_TV_2024-03-05.dat", FILES[kind]))
    assert [story.text for story in found] == [" ".join(each) for each in (FERRY, RATES, CUP)]
    assert [int(story.start) for story in found] == [0, 20, 40]
    assert {(story.source, story.published, story.day_only) for story in found} == {
        ("Harbour TV", datetime(2024, 3, 5, tzinfo=UTC), True)
    }
    assert found[1].title == RATES[0].removesuffix(".")
    assert found[1].cues[1] == (len(RATES[0]) + 1, 25)


@pytest.mark.parametrize(
    ("name", "options", "day", "source"),
    [
        ("20240305_1800_Journaal", {}, "2024-03-05", "Journaal"),
        ("news 25-03-2024", {}, "2024-03-25", "news"),
        ("news 05.03.2024", {"day_first": True}, "2024-03-05", "news"),
        ("Journaal (5 maart 2024)", {"source": "NOS"}, "2024-03-05", "NOS"),
        ("news_2024-03-05.en", {"date": "2020-01-01"}, "2024-03-05", "news"),
        ("tape 15099292", {"date": "2020-01-01"}, "2020-01-01", "tape 15099292"),
        ("tape 15099292", {}, None, "tape 15099292"),
    ],
)
def test_air_date_and_source(name, options, day, source, tmp_path):
    story = read_all(write(tmp_path / f"{name}.srt", FILES["srt"]), **options)[0]
    assert (story.published and str(story.published.date()), story.source) == (day, source)


def test_an_ambiguous_date_in_the_name_asks(tmp_path):
    [reject] = read_all(write(tmp_path / "news 05-03-2024.srt", FILES["srt"]))
    assert "--day-first" in reject.reason


def test_a_recording_alone_needs_transcribing_and_is_dated_by_its_tags(tmp_path):
    tags = {"date": "2024-03-05", "album": "Harbour Radio", "creation_time": "2025-01-01T10:00:00Z"}
    [item] = read_all(record(tmp_path / "episode.m4a", tags=tags), date="2020-01-01")
    assert isinstance(item, Untranscribed)
    show = item.show
    assert (show.medium, show.source, show.published.day) == ("audio", "Harbour Radio", 5)


@pytest.mark.parametrize("captions", ["show.srt", "show.en-GB.srt", "show.mp4.srt"])
def test_either_file_of_a_pair_gives_the_show_and_their_folder_gives_it_once(captions, tmp_path):
    video = record(tmp_path / "show.mp4", picture="h264")
    found = read_all(write(tmp_path / captions, FILES["srt"]))
    assert [(story.medium, story.recording) for story in found] == [("video", str(video))] * 3
    for other in (video, tmp_path):
        assert [s.external_id for s in read_all(other)] == [s.external_id for s in found]


def test_one_transcript_in_two_formats_is_read_once(tmp_path):
    write(tmp_path / "show.srt", FILES["srt"])
    write(tmp_path / "show.json", FILES["whisper"])
    assert len(read_all(tmp_path)) == 3


def test_a_recording_outlasts_its_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "shows.zip", "w") as archive:
        archive.write(record(tmp_path / "a.m4a"), "show.m4a")
        archive.writestr("show.srt", FILES["srt"])
    [recording] = {
        story.recording for story in read_all(tmp_path / "shows.zip", tmp_path / "media")
    }
    assert (tmp_path / recording).read_bytes() == (tmp_path / "a.m4a").read_bytes()


def test_captions_survive_a_broken_recording(tmp_path):
    write(tmp_path / "show.mp3", "not sound")
    write(tmp_path / "show.srt", FILES["srt"])
    reject, *found = read_all(tmp_path)
    assert reject.origin.endswith("show.mp3")
    assert [story.recording for story in found] == [None] * 3


def test_editions_under_one_undated_name_are_different_stories(tmp_path):
    [monday] = read_all(write(tmp_path / "news.srt", srt(FERRY)))
    [tuesday] = read_all(write(tmp_path / "news.srt", srt([*FERRY[:3], "Tugs freed it."])))
    assert monday.external_id != tuesday.external_id


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtt", "WEBVTT\n", "no timed captions"),
        ("a.srt", srt(["[music]", "♪"]), "no speech"),
        ("a.xml", TT.format("", '<p begin="soon">Hello</p>'), "'soon' is not a TTML time"),
        ("a.json", '{"segments": [{"start": 1}]}', "missing or unreadable field"),
        ("a.json", '{"segments": [{"start": 1, "end": NaN, "text": "a"}]}', "not a number"),
        ("a.mp4", b"\0\0\0\x18ftypisom" + bytes(50), "not an audio or video file"),
    ],
)
def test_a_bad_file_gets_its_cause(name, content, cause, tmp_path):
    [reject] = read_all(write(tmp_path / name, content))
    assert isinstance(reject, Reject)
    assert cause in reject.reason


def test_a_silent_video_alone_is_refused(tmp_path):
    [reject] = read_all(record(tmp_path / "a.mp4", sound=None, picture="h264"))
    assert "no sound" in reject.reason


def test_endless_speech_is_refused():
    with pytest.raises(InputError, match="hours of speech"):
        stories.stories_of(Story(), [Cue(0, 1, "a" * stories.MOST_CHARACTERS)])


def test_ttml_counts_frames_ticks_and_tape_time():
    body = '<div begin="10:00:00:00"><p begin="00:00:01:05" dur="30t">One<br/>two</p></div>'
    root = parse_xml(TT.format('p:frameRate="25" p:tickRate="10"', body).encode())
    assert read_ttml(root) == [Cue(pytest.approx(1.2), pytest.approx(4.2), "One\ntwo")]


def test_voices_and_colours_tell_speakers_apart():
    found = read_subrip(srt(["<v Anna>Hello.</v>", "<c.yellow>1 < 2 &amp; 3 > 2</c>"]))
    assert [(cue.speaker, cue.text) for cue in found] == [
        ("Anna", "Hello."),
        ("yellow", "1 < 2 & 3 > 2"),
    ]


PIECES = st.sampled_from(
    [*MARKED, ">>", ">>>", "♪", "(", ".", "-", "Coming up", "Good night.", "ß"]
)
TIMES = st.floats(0, 500)


@settings(max_examples=60)
@given(st.lists(st.builds(Cue, TIMES, TIMES, PIECES | st.text()), max_size=30))
def test_any_cues_give_ordered_stories_with_cues_inside_them(cues):
    found = stories.stories_of(Story(), [*cues, Cue(600, 605, FERRY[0])])
    assert [story.start for story in found] == sorted(story.start for story in found)
    assert len({story.external_id for story in found}) == len(found)
    for story in found:
        assert story.title
        assert story.cues[0] == (0, story.start)
        assert all(at < len(story.text) and story.start <= t <= story.end for at, t in story.cues)
