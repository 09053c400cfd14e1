"""Who is asking, and whether they may. Every route takes one of the six at the end."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from threading import Lock
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import BackgroundTasks, Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from tidings.model.accounts import Account, Credential, Role
from tidings.model.errors import StoreError
from tidings.settings import Settings
from tidings.store.accounts import get_account
from tidings.store.audience import Audience
from tidings.store.credentials import find_credential, mark_used
from tidings.store.database import Database
from tidings.store.installation import time_zone
from tidings.web.addresses import is_api
from tidings.web.cookies import read_cookie

READING_METHODS = ("GET", "HEAD", "OPTIONS")
_USE_NOTED_EVERY = timedelta(minutes=15)  # so that reading seldom needs the one writer
_noting = Lock()


@dataclass(frozen=True)
class Viewer:
    time_zone: ZoneInfo
    account: Account | None = None  # None is a visitor
    credential: Credential | None = None

    @property
    def audience(self) -> Audience:
        return "members" if self.account else "visitors"

    @property
    def is_analyst(self) -> bool:
        return self.account is not None and self.account.has_role("analyst")

    @property
    def is_admin(self) -> bool:
        return self.account is not None and self.account.has_role("admin")


@dataclass(frozen=True, kw_only=True)
class SignedIn(Viewer):
    account: Account
    credential: Credential


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


Db = Annotated[Database, Depends(_database)]
Config = Annotated[Settings, Depends(_settings)]


def bearer_token(request: Request) -> str | None:
    """A token reads anything that its account may, but changes things only through the API."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    counts = is_api(request) or request.method in READING_METHODS
    return token.strip() if scheme.lower() == "bearer" and counts else None


def identify(request: Request) -> Viewer:
    if not hasattr(request.state, "viewer"):
        request.state.viewer = _look_up(request)
    viewer: Viewer = request.state.viewer
    return viewer


def _look_up(request: Request) -> Viewer:
    with request.app.state.database.read() as connection:
        zone = time_zone(connection)
        if (token := bearer_token(request)) is not None:
            credential = find_credential(connection, "token", token)
        elif secret := read_cookie(request, "secret"):
            credential = find_credential(connection, "sign_in", secret)
        else:
            credential = None
        if credential is None:
            return Viewer(zone)
        account = get_account(connection, credential.account_id)
        return SignedIn(zone, account=account, credential=credential)


def anyone(request: Request, afterwards: BackgroundTasks) -> Viewer:
    viewer = identify(request)
    if credential := viewer.credential:
        if not credential.last_used or datetime.now(UTC) - credential.last_used > _USE_NOTED_EVERY:
            afterwards.add_task(_note_use, request.app.state.database, credential)
    elif bearer_token(request) is not None and is_api(request):
        raise HTTPException(401, "This token is unknown or was revoked.")
    return viewer


def _note_use(db: Database, credential: Credential) -> None:
    """One at a time: behind a long write, every request would otherwise tie up a thread."""
    if _noting.acquire(blocking=False):
        try:
            with suppress(StoreError), db.write() as connection:  # a full disk must stop no reader
                mark_used(connection, credential)
        finally:
            _noting.release()


Anyone = Annotated[Viewer, Depends(anyone)]


async def reader(request: Request, viewer: Anyone) -> Viewer:
    return viewer if request.app.state.settings.public else await member(viewer)


async def readers_audience(request: Request, afterwards: BackgroundTasks) -> Audience:
    """For routes that need no more of a reader: a visitor then costs no look at the database."""
    is_nameless = bearer_token(request) is None and not read_cookie(request, "secret")
    if is_nameless and request.app.state.settings.public:
        return "visitors"
    return (await reader(request, await run_in_threadpool(anyone, request, afterwards))).audience


def _with_role(role: Role) -> Callable[[Viewer], Awaitable[SignedIn]]:
    async def check(viewer: Anyone) -> SignedIn:
        if not isinstance(viewer, SignedIn):
            raise HTTPException(401, "Sign in, or send an API token as `Authorization: Bearer`.")
        if not viewer.account.has_role(role):
            message = f"This needs the {role} role, and yours is {viewer.account.role}."
            raise HTTPException(403, message)
        return viewer

    return check


member = _with_role("reader")
analyst = _with_role("analyst")
admin = _with_role("admin")

Reader = Annotated[Viewer, Depends(reader)]  # a visitor too, if the installation is public
ReadersAudience = Annotated[Audience, Depends(readers_audience)]
Member = Annotated[SignedIn, Depends(member)]
Analyst = Annotated[SignedIn, Depends(analyst)]
Admin = Annotated[SignedIn, Depends(admin)]
