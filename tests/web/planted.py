"""An installation in which every field that a story or a user can fill holds markup."""

import json
from html import escape

from msgspec.structs import replace

from tests import alerting, news
from tests.inputs.broadcasts import shows
from tests.support import disclose, seat_of, work
from tests.web.briefings.support import Draft
from tests.worker.test_bursts import prose, routine
from tidings.inputs.broadcasts.stories import stories_of
from tidings.query.writing import quoted

# Each would run as a formula, leave an attribute or a raw-text element, and call /planted.
SHORT = "=1\"' data-planted><a href=/planted>x</a>"
MARKUP = (
    "=1+1\"' data-planted hx-get=/planted hx-trigger=load ></title></textarea></script>"
    "<img data-planted src=/planted>"
)
SCRIPT = "javascript:fetch('/planted')"
MARKDOWN = f"[x]({SCRIPT}) ![x](/planted) <{SCRIPT}>"
QUERY = f"{quoted(MARKUP)} OR ferry"


def marked(story):
    return replace(
        story,
        title=f"{MARKUP} {story.title}",
        text=f"{MARKUP} {MARKDOWN} {story.text}",
        source=f"{SHORT} {story.source}",
        url=SCRIPT if story.external_id[-1] in "135" else f"{story.url}?{MARKUP}",
        author=MARKUP,
        section=MARKUP,
        origin=MARKUP,
        tags=(MARKUP,),
        metadata={MARKUP: MARKUP, "link": SCRIPT, "nested": {MARKUP: [SCRIPT]}},
    )


def _quake():
    """A burst, whose leading name is given an alias."""
    for n in range(10):
        text = f"{prose(f'before {n}')} An earthquake hit Kobe. {prose(f'after {n}')} {n} fled."
        yield news.story(f"quake-{n}", 19 + n % 2, "Daily Ledger", "", text)


def plant(db, admin, site):
    """Returns pages that must be visited. No address but `site` is ever given out."""

    def post(path, files=None, **form):
        response = admin.post(path, data=form, files=files)
        assert response.status_code == 200, response.text.partition("<main")[2][:600]
        return response

    topics = "parent,label,description\n,=1<a href=/planted>x</a>,ferry storm coast guard rescue\n"
    post("/admin/topics/load", {"files": ("topics.csv", topics)})
    work(db)
    alerting.channel(db, f"{site}/hook", "admin")
    post("/alerts/new", query=QUERY, name=SHORT, on_match="on")
    show = replace(marked(news.LONE[0]), medium="audio", recording=f"{0:032}/playable.mp3")
    broadcast = stories_of(show, shows.cues([*shows.CUP, escape(MARKUP)]))
    lone = replace(marked(news.LONE[1]), external_id=MARKUP)
    stories = [*map(marked, (*news.FERRY, *news.RATES))]
    disclose(db, [*stories, *routine(range(1, 21)), *_quake(), *broadcast, lone])
    disclose(db, [replace(lone, text=f"{lone.text} {MARKUP}")])
    disclose(db, alerting.fresh([replace(stories[2], external_id="today")]))
    assert alerting.told(db, "admin")

    ferry, rates = seat_of(db, "ferry-1"), seat_of(db, "rates-1")
    post(f"/dossiers/{rates.dossier_id}/correct", action="rename", headline=MARKUP)
    post(f"/dossiers/{rates.dossier_id}/correct", action="join", other=ferry.dossier_id)
    post("/notes", kind="dossier", subject=ferry.dossier_id, text=f"{MARKUP} {MARKDOWN} {SCRIPT}")
    post(f"/triage/dossier/{rates.dossier_id}", do="watch")
    post("/desks", name=SHORT, q=QUERY, home="")
    post("/mutes", kind="source", value=stories[5].source)
    post("/account/tokens", label=SHORT)
    admin.post("/admin/accounts", data={"name": SHORT, "role": "reader"})  # it may be refused
    post("/admin/names", action="alias", spelling="Kobe", canonical=SHORT)
    post("/admin/names", action="block", spelling=MARKUP)
    post(f"/admin/sources/{rates.source_id}", name=MARKUP, country=SHORT)
    feed = f'text="{escape(MARKUP)}" xmlUrl="{site}/feed?{escape(SHORT)}" htmlUrl="{SCRIPT}"'
    opml = f'<opml><body><outline text="{escape(SHORT)}"><outline {feed}/></outline></body></opml>'
    post("/admin/feeds/opml", {"file": ("feeds.opml", opml)})
    rows = [{"title": MARKUP, MARKUP: MARKUP}, {"title": MARKUP, "published": MARKUP}]
    file = {"files": ("<img data-planted>.jsonl", "\n".join(map(json.dumps, rows)))}
    preview = post("/admin/uploads", file).url.path
    post("/admin/uploads", file, intent="read")
    post("/admin/inputs/1", name=MARKUP, tags=SHORT)
    work(db)

    for is_sent in (True, False):
        draft = Draft.start(admin, ferry.dossier_id, rates.dossier_id)
        post(f"{draft.path}/text", title=MARKUP, lead=f"{MARKUP}\n\n{MARKDOWN}")
        assert draft.act("head", rates.dossier_id, heading=MARKUP).status_code == 200
        if is_sent:
            post(f"{draft.path}/send")
    heard = f"/stories/{seat_of(db, broadcast[-1].external_id).story_id}"
    read = f"/stories/{ferry.story_id}", f"/stories/{seat_of(db, MARKUP).story_id}"
    return [
        preview,
        "/desks/1/search",
        f"/dossiers/{ferry.dossier_id}",
        *read,
        heard,
        f"{heard}/player",
    ]
