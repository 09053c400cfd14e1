"""One's notices as an Atom feed. Feed readers cannot sign in, so its address is the secret."""

from datetime import datetime
from uuid import NAMESPACE_OID, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Request, Response

from tidings.model.accounts import Account
from tidings.model.alerts import Notice
from tidings.model.channels import one_line
from tidings.model.errors import NotFoundError
from tidings.store.accounts import account_with
from tidings.store.alerts.notices import page_of_notices
from tidings.store.credentials import issue, revoke_all
from tidings.web.access import Anyone, Db, Member
from tidings.web.addresses import absolute_url
from tidings.web.pages.alerts.listing import show_alerts
from tidings.web.rendering import redirect

router = APIRouter()

_ENTRIES = 200  # a busy day's, for a reader that looks once a day


@router.post("/alerts/feed/renew")
def renew_feed(request: Request, viewer: Member, db: Db) -> Response:
    with db.write() as connection:
        revoke_all(connection, viewer.account.id, "feed")
        secret = issue(connection, viewer.account.id, "feed")
    address = absolute_url(request, f"/feeds/{secret}/notices.atom")
    return show_alerts(request, viewer, db, new_feed=address)  # no redirect: it is shown this once


@router.post("/alerts/feed/revoke")
def revoke_feed(request: Request, viewer: Member, db: Db) -> Response:
    with db.write() as connection:
        revoke_all(connection, viewer.account.id, "feed")
    return redirect(request, "/alerts", notice="The feed's address no longer works.")


@router.get("/feeds/{secret}/notices.atom")
def feed(request: Request, _viewer: Anyone, db: Db, secret: str) -> Response:
    with db.read() as connection:
        account = account_with(connection, "feed", secret)
        if account is None:
            raise NotFoundError("This feed's address is unknown or was revoked.")
        notices = page_of_notices(connection, account.id, 1, _ENTRIES).items
    atom = _atom(account, notices, absolute_url(request, ""))
    headers = {"X-Robots-Tag": "noindex", "Referrer-Policy": "no-referrer"}
    content = tostring(atom, "utf-8", xml_declaration=True)
    return Response(content, media_type="application/atom+xml", headers=headers)


def _atom(account: Account, notices: list[Notice], site: str) -> Element:
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = notices[0].at if notices else account.created
    _describe(feed, f"Tidings: notices for {account.name}", account.created, account.id, updated)
    SubElement(feed, "link", href=f"{site}/notices")
    SubElement(SubElement(feed, "author"), "name").text = "Tidings"
    for notice in notices:
        entry = SubElement(feed, "entry")
        _describe(entry, notice.headline, notice.at, notice.id, notice.at)
        SubElement(entry, "link", href=site + notice.path)
        SubElement(entry, "category", term=notice.kind)
        SubElement(entry, "summary", type="text").text = f"{notice.reason}: {notice.detail}"
    return feed


def _describe(parent: Element, title: str, made: datetime, number: int, updated: datetime) -> None:
    """The id holds no address, so a feed reader shows nothing twice after Tidings moves."""
    SubElement(parent, "id").text = uuid5(NAMESPACE_OID, f"{made.isoformat()} {number}").urn
    SubElement(parent, "title", type="text").text = one_line(title)
    SubElement(parent, "updated").text = updated.isoformat(timespec="seconds")
