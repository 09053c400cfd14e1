"""One story, written in every format."""

import email.message
import io
import json
import zipfile

TITLE = "Harbour café reopens after the flood"
TEXT = (
    "The harbour café in Veldhaven reopened on Thursday, three weeks after the river burst its "
    "banks. Its owner said that volunteers had carried out four tonnes of mud by hand."
)
TIME = "2024-03-14T09:30:00Z"
ROW = {"title": TITLE, "text": TEXT, "published": TIME, "source": "Veldhaven Post"}

PAGE = f"""<!DOCTYPE html><html><head><title>{TITLE} | Veldhaven Post</title>
<meta property="og:site_name" content="Veldhaven Post">
<meta property="article:published_time" content="2024-03-15T00:30:00+02:00">
<link rel="canonical" href="https://post.example/cafe"></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><h1>{TITLE}</h1><p>{TEXT}</p>
<p>The council expects the quay itself to stay closed to traffic until the end of the summer,
when engineers will have finished their survey of the old wall.</p></article>
<footer>Copyright 2019</footer></body></html>"""

NEXIS = f"""Download Request: Selected Items: 1-1

                  1 of 1 DOCUMENTS

                   Veldhaven Post

               14 maart 2024 donderdag

{TITLE}

BYLINE: Ann Vos

LENGTH: 30 woorden

{TEXT}

LOAD-DATE: 15 March 2024

            Copyright 2024 Veldhaven Post
"""
NEXIS_UNI = [
    *("Job Number: 1", "Documents (1)", f"1. {TITLE}", TITLE, "Veldhaven Post"),
    *("Donnerstag 14. März 2024", "Copyright 2024 Veldhaven Post", "Length: 30 words", "Body"),
    *(TEXT, "Load-Date: March 15, 2024", "End of Document"),
]
NITF = f"""<nitf><head><docdata><date.issue norm="20240314T093000Z"/></docdata></head><body>
<body.head><hedline><hl1>{TITLE}</hl1></hedline></body.head>
<body.content><p>{TEXT}</p></body.content></body></nitf>"""


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def docx(paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{paragraph}</w:t></w:r></w:p>" for paragraph in paragraphs)
    text = f'<w:document xmlns:w="urn:word"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": text})


def xlsx(**sheets):
    """Each sheet is a dict of cells, such as {"A1": "title"}."""
    import openpyxl

    book = openpyxl.Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def pdf(lines):
    shown = " ".join(f"({line}) '" for line in lines)
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 2000 800]/Contents 4 0 R/Resources<</Font<</F1
<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> >> >> >> endobj
4 0 obj <<>> stream
BT /F1 12 Tf 20 TL 20 700 Td {shown} ET
endstream endobj
trailer <</Root 1 0 R>>""".encode("cp1252")


def mail(subtype="plain", body=TEXT):
    message = email.message.EmailMessage()
    message["From"] = "Veldhaven Post <news@post.example>"
    message["Subject"] = TITLE
    message["Date"] = "Thu, 14 Mar 2024 10:30:00 +0100"
    message.set_content(body, subtype=subtype)
    return message.as_bytes()


def warc(page, status="200 OK"):
    answer = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n\r\n{page}".encode()
    headers = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://post.example/cafe\r\n"
        f"WARC-Date: 2025-01-01T00:00:00Z\r\nContent-Length: {len(answer)}\r\n\r\n"
    )
    return headers.encode() + answer + b"\r\n\r\n"


def rss(items, head=""):
    channel = f"<channel><title>Veldhaven Post</title>{items}</channel>"
    return f'<?xml version="1.0"?>{head}<rss version="2.0">{channel}</rss>'


FILES = {
    "table.csv": f'title,text,published\n{TITLE},"{TEXT}",{TIME}\n',
    "table.tsv": f"Headline\tBody\tDate\n{TITLE}\t{TEXT}\t14/03/2024\n",
    "table.xlsx": xlsx(
        News={"A1": "title", "B1": "text", "C1": "date", "A2": TITLE, "B2": TEXT, "C2": 45365}
    ),
    "rows.jsonl": json.dumps(ROW) + "\n",
    "rows.json": json.dumps([ROW], indent=2),
    "newsapi.json": json.dumps(
        {
            "status": "ok",
            "articles": [{"title": TITLE, "content": f"{TEXT} [+90 chars]", "publishedAt": TIME}],
        }
    ),
    "ninjs.json": json.dumps(
        {
            "uri": "urn:post:1",
            "versionCreated": TIME,
            "headlines": [{"role": "main", "value": TITLE}],
            "bodies": [{"contentType": "text/html", "value": f"<p>{TEXT}</p>"}],
        }
    ),
    "feed.json": json.dumps(
        {
            "version": "https://jsonfeed.org/version/1.1",
            "items": [{"id": 1, "title": TITLE, "content_text": TEXT, "date_published": TIME}],
        }
    ),
    "feed.rss": rss(
        f"<item><title>{TITLE}</title><description>{TEXT}</description>"
        "<pubDate>gio, 14 mar 2024 10:30:00 +0100</pubDate></item>"
    ),
    "feed.atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>{TITLE}</title>
        <updated>{TIME}</updated><content>{TEXT}</content></entry></feed>""",
    "feed.rdf": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"><item>
        <title>{TITLE}</title><description>{TEXT}</description><dc:date>{TIME}</dc:date>
        </item></rdf:RDF>""",
    "page.html": PAGE,
    "crawl.warc": warc(PAGE),
    "nitf.xml": NITF,
    "newsml1.xml": f"""<NewsML><NewsItem><FirstCreated>20240314T093000+0000</FirstCreated>
        <HeadLine>{TITLE}</HeadLine><DataContent><p>{TEXT}</p></DataContent></NewsItem></NewsML>""",
    "newsml-g2.xml": f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="urn:post:1">
        <itemMeta><versionCreated>{TIME}</versionCreated></itemMeta>
        <contentSet><inlineXML>{NITF}</inlineXML></contentSet></newsItem>""",
    "private-nexis.txt": NEXIS,
    "private-nexis.html": "<html><body><div>" + NEXIS.replace("\n\n", "</div><div>"),
    "private-nexis.docx": docx(NEXIS_UNI),
    "private-nexis.pdf": pdf(NEXIS_UNI),
    "private-nexis.rtf": "{\\rtf1\\ansi " + "\\par ".join(NEXIS_UNI) + "}",
    "private-factiva.html": f"""<html><body><div class="article enArticle">
        <div id="hd"><b class="enHeadline">{TITLE}</b></div><div>30 words</div>
        <div>14 March 2024</div><div>10:30</div><div>Veldhaven Post</div>
        <p class="articleParagraph enarticleParagraph">{TEXT}</p></div></body></html>""",
    "private-factiva-labelled.html": f"""<html><body><div class="article frArticle"><table>
        <tr><td class="index">HD</td><td>{TITLE}</td></tr>
        <tr><td class="index">PD</td><td>14 mars 2024</td></tr>
        <tr><td class="index">TD</td><td><p class="articleParagraph">{TEXT}</p></td></tr>
        </table></div></body></html>""",
    "private-factiva.xml": f"""<PPSResponse><article><headline>{TITLE}</headline>
        <leadParagraph>{TEXT}</leadParagraph><publicationDate><date>2024-03-14</date>
        </publicationDate></article></PPSResponse>""",
    "private-plain.eml": mail(),
    "private-html.eml": mail("html", f"<style>p {{}}</style><p>{TEXT}</p>"),
    "private.mbox": b"From news@post.example Thu Mar 14 09:30:00 2024\n" + mail(),
    "release.pdf": pdf([TITLE, "Veldhaven, 14 March 2024", TEXT]),
    "release.docx": docx([TITLE, "By Ann Vos | March 14, 2024", TEXT]),
    "2024-03-14 release.txt": f"{TITLE}\n\n{TEXT}\n",
}
FILES = {name: c.encode() if isinstance(c, str) else c for name, c in FILES.items()}
