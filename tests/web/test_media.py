import shutil
from datetime import UTC, datetime
from functools import partial

import pytest

from tests.inputs.broadcasts.shows import MARKED, RATES, record, srt
from tests.support import POOL, context_of, disclose, seat_of, work
from tidings.demo import BULLETIN
from tidings.model.story import Story
from tidings.store.inputs import add_input
from tidings.store.jobs import queue_job
from tidings.store.recordings import find_segment, read_transcript, unused_recordings
from tidings.worker.jobs import run_next_job
from tidings.worker.reading import transcribe_recording

MEDIA = "document.querySelector('audio, video')"
ARTICLE = Story(
    external_id="article",
    source="The Courier",
    published=datetime(2017, 3, 16, 9, tzinfo=UTC),
    title="Hawaii judge blocks Trump's revised travel ban",
    text="President Donald Trump's second travel ban was put on hold by a federal judge in Hawaii "
    "on Wednesday. Judge Derrick Watson stopped the executive order, which covers refugees and "
    "six Muslim countries, just before it took effect. Trump spoke of judicial overreach and "
    "said that he would go to the Supreme Court.",
)


def ingest(db, path, private=None):
    with db.write() as connection:
        input_id = add_input(connection, "path", path.name, str(path), private=private)
        queue_job(connection, "read", path.name, input_id)
    work(db)


def broadcast(db, tmp_path, private=None, lines=MARKED):
    """A video with three stories of four seconds; the seat of the second."""
    captions = tmp_path / "TV 2024-03-05.srt"
    captions.write_text(srt(lines, seconds=1))
    record(captions.with_suffix(".avi"), seconds=12, sound="mp2", picture="mpeg4")
    ingest(db, captions, private)
    return seat_of(db, "TV 2024-03-05#t=4")


def until(page, condition):
    page.wait_for_function(f"() => {condition}", timeout=20_000)


def sign_in_and_note_seeks(live, page):
    live.sign_in(page, "reader")
    page.add_init_script(
        "addEventListener('seeking', (e) => window.sought = e.target.currentTime, true)"
    )


def until_sought(page, seconds):
    until(page, f"Math.abs(window.sought - {seconds}) < 0.3")


def test_a_transcript_has_each_sentence_with_its_time(each_db, tmp_path):
    story = broadcast(each_db, tmp_path).story_id
    with each_db.read() as connection:
        transcript = read_transcript(connection, "members", story)
        assert unused_recordings(connection, [transcript.segment.recording, "x/y"]) == {"x/y"}
    [sentences] = transcript.paragraphs
    assert [transcript.text[slice(*each.span)] for each in sentences] == RATES
    assert [int(each.seconds) for each in sentences] == [4, 5, 6, 7]


def test_a_recording_is_served_in_ranges(db, tmp_path, reader):
    story = f"/stories/{broadcast(db, tmp_path).story_id}"
    whole = reader.get(f"{story}/recording")
    part = reader.get(f"{story}/recording", headers={"Range": "bytes=100-2099"})
    assert (part.status_code, part.headers["content-type"]) == (206, "video/mp4")
    assert part.content == whole.content[100:2100]
    assert reader.get(f"{story}/thumbnail").headers["content-type"] == "image/jpeg"


@pytest.mark.parametrize("private", [False, True])
def test_visitors_get_what_they_may_read(private, db, tmp_path, public, visitor):
    story = f"/stories/{broadcast(db, tmp_path, private).story_id}"
    statuses = {
        visitor.get(f"{story}/{part}").status_code for part in ("recording", "thumbnail", "player")
    }
    assert statuses == {404 if private else 200}


def test_an_article_has_no_recording(db, reader):
    [story] = disclose(db, [ARTICLE])
    assert reader.get(f"/stories/{story}/recording").status_code == 404


def test_markup_in_captions_stays_text(db, tmp_path, reader):
    lines = [*MARKED[:5], "It said &lt;img src=x&gt; twice.", *MARKED[6:]]
    story = f"/stories/{broadcast(db, tmp_path, lines=lines).story_id}"
    for page in (reader.get(story).text, reader.get(f"{story}/player").text):
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x" not in page


def test_a_story_page_seeks_follows_and_stops(db, tmp_path, live, page):
    story = broadcast(db, tmp_path).story_id
    sign_in_and_note_seeks(live, page)
    page.goto(f"{live.url}/stories/{story}?at={len(RATES[0]) + 7}-{len(RATES[0]) + 12}#at")
    until_sought(page, 5)
    page.get_by_text("Banks are expected").click()
    until_sought(page, 6)
    until(
        page,
        "document.querySelector('.transcript [aria-current]')?.textContent.includes('governor')",
    )
    until(page, f"{MEDIA}.paused")
    assert page.evaluate(f"{MEDIA}.currentTime") == pytest.approx(8, abs=0.5)


def test_speech_joins_an_article_and_plays_from_its_dossier(db, tmp_path, live, page):
    pytest.importorskip("faster_whisper", reason='needs the speech extra: pip install ".[speech]"')
    disclose(db, [ARTICLE])
    [recording] = BULLETIN.glob("*.opus")
    ingest(db, shutil.copy(recording, tmp_path / recording.name))
    context = context_of(db)
    context.settings.whisper_model = "openai/whisper-tiny"
    assert run_next_job(context, "transcribe", partial(transcribe_recording, POOL))
    work(db)

    sign_in_and_note_seeks(live, page)
    page.goto(f"{live.url}/dossiers/{seat_of(db, 'article').dossier_id}")
    play = page.locator("a[data-play]")
    with db.read() as connection:
        segment = find_segment(
            connection, "members", int(play.get_attribute("href").split("/")[-1])
        )
    # The captions, which Whisper was not given, have this story from 43 to 72 seconds.
    assert (segment.start, segment.end) == pytest.approx((43, 72), abs=2)
    play.click()
    until_sought(page, segment.start)
    until(page, f"{MEDIA}.currentTime > {segment.start + 0.5}")
    assert "Hawaii" in page.locator(".dock .transcript").inner_text()

    with db.read() as connection:
        paragraphs = read_transcript(connection, "members", segment.story).paragraphs
    sentences = [each for paragraph in paragraphs for each in paragraph]
    page.keyboard.press("Escape")
    page.locator(
        f"a[href^='/stories/{segment.story}?'][href*='at={sentences[1].span[0]}-']"
    ).first.click()
    until_sought(page, sentences[1].seconds)
    assert "/dossiers/" in page.url

    page.goto(f"{live.url}/search?q=overreach+promised&view=stories")
    page.locator("main a[href*='at=']").last.click()
    until_sought(page, sentences[-1].seconds)
    assert "/search" in page.url
