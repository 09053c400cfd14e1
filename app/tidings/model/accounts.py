"""Who uses the installation, and what they may do."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

Role = Literal["reader", "analyst", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that the one before may

# A browser's sign-in, an API token, a one-time link for choosing a password, or a private feed.
CredentialKind = Literal["sign_in", "token", "reset", "feed"]


class Account(Struct, frozen=True):
    id: int
    name: str
    role: Role
    disabled: bool
    has_password: bool
    created: datetime
    last_seen: datetime | None

    @property
    def state(self) -> Literal["active", "invited", "disabled"]:
        return "disabled" if self.disabled else "active" if self.has_password else "invited"

    def has_role(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


class Credential(Struct, frozen=True):
    id: int
    account_id: int
    kind: CredentialKind
    label: str
    created: datetime
    last_used: datetime | None


class LogEntry(Struct, frozen=True):
    at: datetime
    actor: str | None  # None is the command line
    action: str
    subject: str
    link: str | None  # a path inside Tidings
