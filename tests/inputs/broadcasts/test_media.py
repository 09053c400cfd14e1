import socket
import sys

import av
import numpy as np
import pytest

from tests.inputs.broadcasts.shows import record
from tidings.inputs.broadcasts import media, speech
from tidings.inputs.broadcasts.conversion import convert, thumbnail
from tidings.model.errors import InputError, MissingError


@pytest.mark.parametrize(
    ("name", "sound", "picture", "suffix"),
    [
        ("a.mp3", "mp3", None, ".mp3"),
        ("a.opus", "libopus", None, ".ogg"),
        ("a.mov", "aac", "h264", ".mp4"),
        ("a.webm", "libopus", "libvpx", ".webm"),
        ("a.mkv", "aac", "h264", None),
        ("a.aiff", "pcm_s16be", None, None),
        ("a.avi", "mp2", "mpeg4", None),
    ],
)
def test_what_a_browser_cannot_play_is_converted(name, sound, picture, suffix, tmp_path):
    path = record(tmp_path / name, sound=sound, picture=picture)
    assert media.probe(path).playable_as == suffix
    convert(path, tmp_path / "copy")
    copy = media.probe(tmp_path / "copy")
    assert (copy.playable_as, copy.medium) == (".mp4", "video" if picture else "audio")
    samples = sum(map(len, media.sound_frames(tmp_path / "copy", 8000)))
    assert samples / 8000 == pytest.approx(2, abs=0.15)


def test_a_capture_whose_clock_starts_late_is_timed_from_zero(tmp_path):
    capture = record(tmp_path / "a.ts", seconds=4, sound="mp2", picture="mpeg2video", zero=5000)
    convert(capture, tmp_path / "copy")
    with av.open(str(tmp_path / "copy")) as copy:
        assert copy.duration / av.time_base == pytest.approx(4, abs=0.2)
    [picture] = av.CodecContext.create("mjpeg", "r").decode(
        av.Packet(thumbnail(tmp_path / "copy", 3))
    )
    assert picture.to_ndarray(format="rgb24").mean() == pytest.approx(255 * 3 / 4, abs=8)


def test_a_playlist_reaches_neither_a_server_nor_another_file(tmp_path):
    record(tmp_path / "other.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlists = {
            "a.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{url}\n#EXT-X-ENDLIST\n",
            "a.mp4": "ffconcat version 1.0\nfile other.ts\n",
        }
        for name, content in playlists.items():
            (tmp_path / name).write_text(content)
            with pytest.raises(InputError, match="not an audio or video file"):
                media.probe(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(media, "LONGEST_HOURS", 1 / 3600)
    with pytest.raises(InputError, match="longer than"):
        media.probe(record(tmp_path / "a.m4a"))


def test_long_sound_is_cut_where_it_is_quiet(monkeypatch):
    monkeypatch.setattr(speech, "STRETCH_SECONDS", 30)
    seconds = np.ones((50, speech.RATE), np.float32)
    seconds[22] = 0
    (_, first), (offset, second) = speech.stretches(seconds)
    assert 22 < offset < 23
    assert (len(first), len(first) + len(second)) == (offset * speech.RATE, seconds.size)


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(MissingError, match=r'pip install "\.\[speech\]"'):
        speech.recognise(tmp_path / "a.mp3", "openai/whisper-tiny", tmp_path)
