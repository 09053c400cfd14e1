"""Adding, testing and removing one's channels. The worker does the sending."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.inputs.live.guard import Guard
from tidings.model.channels import Destination, one_line, read_destination
from tidings.model.errors import InputError
from tidings.settings import Settings
from tidings.store.alerts import channels
from tidings.store.alerts.rules import LONGEST_NAME
from tidings.web.access import Config, Db, Member
from tidings.web.addresses import Id, absolute_url
from tidings.web.pages.accounts.forms import Field
from tidings.web.pages.alerts.listing import show_alerts
from tidings.web.rendering import redirect

router = APIRouter(prefix="/alerts/channels")


@router.post("")
def add_channel(
    request: Request,
    viewer: Member,
    db: Db,
    settings: Config,
    address: Field = "",
    name: Annotated[str, Form(max_length=LONGEST_NAME)] = "",
    for_trouble: Annotated[bool, Form()] = False,
) -> Response:
    own, site = viewer.account.id, absolute_url(request, "")
    try:
        destination = _allowed(address, settings)
        with db.write() as connection:
            channel_id = channels.add_channel(
                connection,
                own,
                destination,
                site,
                name=one_line(name),
                for_trouble=for_trouble and viewer.is_admin,
            )
            channels.queue_test(connection, own, channel_id)
    except InputError as error:
        return show_alerts(request, viewer, db, error=str(error))
    return redirect(request, "/alerts", notice="Added. Choose it in each alert that should use it.")


@router.post("/{channel_id}/test")
def send_test(request: Request, viewer: Member, db: Db, channel_id: Id) -> Response:
    with db.write() as connection:
        channels.queue_test(connection, viewer.account.id, channel_id)
    return redirect(request, "/alerts#channels")


@router.post("/{channel_id}/remove")
def remove_channel(request: Request, viewer: Member, db: Db, channel_id: Id) -> Response:
    with db.write() as connection:
        channels.remove_channel(connection, viewer.account.id, channel_id)
    return redirect(request, "/alerts", notice="Removed. Its alerts still give notices here.")


def _allowed(address: str, settings: Settings) -> Destination:
    """An early answer only: the guard has the last word on every connection."""
    destination = read_destination(address)
    if destination.server is not None:
        try:
            Guard(settings.allowed_networks).check(f"http://{destination.server}")
        except InputError as error:
            raise InputError(f"This address cannot be used: {error}.") from None
    return destination
