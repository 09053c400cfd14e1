"""Each reader's CPU time at two sizes: `python -m benchmarks.readers [NAME...]`.

The second input is four times the first, so a growth well above 4 is a fault.
"""

import gzip
import io
import json
import lzma
import random
import sys
import tarfile
import textwrap
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.inputs import samples
from tidings.inputs.reading import read
from tidings.model.story import ReadOptions, Reject

WORDS = 150  # in one of many stories
LONG_WORDS = 300_000  # 2 MB
SPOKEN_WORDS = 9_000  # an hour
SYLLABLES = ["an", "ber", "cé", "do", "el", "fi", "gor", "ha", "in", "lu", "mo", "ra", "sto", "ve"]


def stories(count, words):
    """Rows of invented words, whose paragraphs are three sentences each."""
    dice = random.Random(count)
    known = ["".join(dice.choices(SYLLABLES, k=dice.randint(1, 4))) for _ in range(5_000)]

    def sentence():
        return " ".join(dice.choices(known, k=12)).capitalize() + "."

    def text():
        return "\n".join(f"{sentence()} {sentence()} {sentence()}" for _ in range(words // 36))

    times = (datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=n) for n in range(count))
    return [{"title": sentence()[:-1], "text": text(), "date": at.isoformat()} for at in times]


def each(template, around="{}"):
    """A writer that fills in the template for each story. `html` is its text as paragraphs."""

    def write(rows):
        filled = (
            template.format(n=n, html="<p>" + row["text"].replace("\n", "</p><p>") + "</p>", **row)
            for n, row in enumerate(rows, 1)
        )
        return around.replace("{}", "".join(filled)).encode()

    return write


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def files(rows):
    return {f"{n}.txt": f"{row['title']}\n\n{row['text']}".encode() for n, row in enumerate(rows)}


def tarred(rows):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, member in files(rows).items():
            header = tarfile.TarInfo(name)
            header.size = len(member)
            archive.addfile(header, io.BytesIO(member))
    return content.getvalue()


def sheet(rows):
    table = enumerate([list(rows[0]), *(row.values() for row in rows)], 1)
    return samples.xlsx(
        News={f"{'ABC'[at]}{n}": cell for n, row in table for at, cell in enumerate(row)}
    )


def paragraphs(rows):
    return [rows[0]["title"], *rows[0]["text"].split("\n")]


def cues(rows):
    return [(3 * n, line) for n, line in enumerate(textwrap.wrap(rows[0]["text"], 50))]


def subrip(rows):
    def clock(seconds):
        return f"0{timedelta(seconds=seconds)},000"

    blocks = (f"{at}\n{clock(at)} --> {clock(at + 3)}\n{line}\n\n" for at, line in cues(rows))
    return "".join(blocks).encode()


def ttml(rows):
    timed = "".join(f'<p begin="{at}s" dur="3s">{line}</p>' for at, line in cues(rows))
    return f"<tt><body><div>{timed}</div></body></tt>".encode()


def whisper(rows):
    segments = [{"start": at, "end": at + 3, "text": line} for at, line in cues(rows)]
    return json.dumps({"text": rows[0]["text"], "segments": segments}).encode()


page = each("<html><title>{title}</title><body><article><h1>{title}</h1>{html}</article></html>")
NEXIS = "{n} of 9 DOCUMENTS\n\nPost\n\nMay 2, 2024\n\n{title}\n\nLENGTH: 9\n\n{text}\n\n"
MAIL = "From: Post <a@post.example>\nSubject: Item {n}\nDate: 2 May 2024 09:00 +0200\n\n{text}\n\n"
FACTIVA = """<div class="article enArticle"><div><b class="enHeadline">{title}</b></div>
<div>9 words</div><div>2 May 2024</div><div>Post</div><div class="articleParagraph">{html}</div>
</div>"""
ITEM = """<item><title>{title}</title><guid>{n}</guid><pubDate>{date}</pubDate>
<description><![CDATA[{html}]]></description></item>"""
G2 = """<newsItem guid="{n}"><firstCreated>{date}</firstCreated><slugline>{title}</slugline>
<inlineXML>{html}</inlineXML></newsItem>"""
NEWSML = "<NewsItem><HeadLine>{title}</HeadLine><DataContent>{html}</DataContent></NewsItem>"
PPS = "<article><headline>{title}</headline><leadParagraph>{text}</leadParagraph></article>"

# By file name: the writer, and the larger number of stories if the format holds many.
WRITTEN = {
    "rows.jsonl": (lines, 4_000),
    "rows.json": (lambda rows: json.dumps(rows, indent=1).encode(), 4_000),
    "rows.csv": (each('{title},"{text}",{date}\n', "title,text,date\n{}"), 4_000),
    "rows.xlsx": (sheet, 2_000),
    "rows.jsonl.gz": (lambda rows: gzip.compress(lines(rows), 1), 4_000),
    "rows.jsonl.xz": (lambda rows: lzma.compress(lines(rows), preset=0), 2_000),
    "folder": (files, 1_000),
    "texts.zip": (lambda rows: samples.zipped(files(rows)), 1_000),
    "texts.tar": (tarred, 1_000),
    "feed.rss": (each(ITEM, samples.rss("{}")), 1_000),
    "crawl.warc": (lambda rows: b"".join(samples.warc(page([r]).decode()) for r in rows), 100),
    "mail.mbox": (each("From a@post.example Thu May  2 09:00:00 2024\n" + MAIL), 1_000),
    "nexis.txt": (each(NEXIS), 1_000),
    "factiva.html": (each(FACTIVA, "<html><body>{}</body></html>"), 1_000),
    "factiva.xml": (each(PPS, "<PPSResponse>{}</PPSResponse>"), 1_000),
    "newsml1.xml": (each(NEWSML, "<NewsML>{}</NewsML>"), 1_000),
    "newsml-g2.xml": (each(G2, "<newsMessage>{}</newsMessage>"), 1_000),
    "nitf.xml": (each("<nitf><body.content>{html}</body.content></nitf>"), 0),
    "page.html": (page, 0),
    "story.docx": (lambda rows: samples.docx(paragraphs(rows)), 0),
    "story.rtf": (lambda rows: ("{\\rtf1 " + "\\par ".join(paragraphs(rows)) + "}").encode(), 0),
    "story.pdf": (lambda rows: samples.pdf(paragraphs(rows)), 0),
}
SPOKEN = {"show.srt": subrip, "show.ttml": ttml, "show.json": whisper}


def cases():
    """The file's name, its writer, what the larger input is, and that as stories and words."""
    for name, (write, many) in WRITTEN.items():
        if many:
            yield name, write, f"{many:,} stories", (many // 4, WORDS), (many, WORDS)
        if not name.endswith(".xlsx"):  # a cell holds 32,767 characters
            yield name, write, "a 2 MB story", (1, LONG_WORDS // 4), (1, LONG_WORDS)
    for name, write in SPOKEN.items():
        yield name, write, "4 hours", (1, SPOKEN_WORDS), (1, 4 * SPOKEN_WORDS)


def seconds_to_read(name, content):
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        if isinstance(content, dict):
            path.mkdir()
            for member, text in content.items():
                (path / member).write_bytes(text)
        else:
            path.write_bytes(content)
        began = time.process_time()
        for item in read(path, ReadOptions()):
            if isinstance(item, Reject):
                sys.exit(f"{name}: {item.reason}")
        return time.process_time() - began


def main(names):
    print(f"{'reader':15}{'input':15}{'a quarter':>10}{'all':>9}{'growth':>8}")
    for name, write, what, *sizes in cases():
        if not names or name in names:
            seconds_to_read(name, write(stories(1, WORDS)))  # loads its libraries
            small, large = (seconds_to_read(name, write(stories(*size))) for size in sizes)
            print(f"{name:15}{what:15}{small:8.3f} s{large:7.3f} s{large / small:8.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
