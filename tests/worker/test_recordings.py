import shutil

from tests.inputs.broadcasts.shows import MARKED, cues, record
from tidings.inputs.broadcasts import speech
from tidings.model.recording import Untranscribed, thumbnail_name
from tidings.model.story import Story
from tidings.worker.recordings import discard, keep, transcribe


def test_a_recording_is_kept_once_whatever_its_name(tmp_path, settings):
    first = record(tmp_path / "a.m4a")
    second = shutil.copy(first, tmp_path / "b.html")
    [name] = {keep(Story(recording=str(p)), settings.media).recording for p in (first, second)}
    assert list(settings.media.glob("*/*")) == [settings.media / name]
    assert name.endswith(".mp4")
    assert (settings.media / name).read_bytes() == first.read_bytes()


def test_a_converted_video_keeps_its_original_until_it_is_discarded(tmp_path, settings):
    video = record(tmp_path / "a.avi", sound="mp2", picture="mpeg4")
    story = keep(Story(recording=str(video), medium="video", start=0.5, end=2), settings.media)
    assert (settings.media / story.recording).with_name(
        "original.avi"
    ).read_bytes() == video.read_bytes()
    assert (settings.media / thumbnail_name(story.recording, 0.5)).read_bytes()[:2] == b"\xff\xd8"
    discard(story.recording, settings.media)
    assert not list(settings.media.iterdir())


def test_speech_is_recognised_once(tmp_path, settings, monkeypatch):
    heard = [cues(MARKED)]
    monkeypatch.setattr(speech, "recognise", lambda *_: heard.pop())
    show = Story(recording=str(record(tmp_path / "a.m4a")), medium="audio", source="Harbour Radio")
    item = Untranscribed(keep(show, settings.media))
    stories = transcribe(item, settings)
    assert [(s.source, s.recording) for s in stories] == [
        ("Harbour Radio", item.show.recording)
    ] * 3
    assert transcribe(item, settings) == stories
    assert keep(stories[0], settings.media) == stories[0]
