"""Aliases and blocked names."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from tidings.store.action_log import log_action
from tidings.store.housekeeping.names import NameRule, add_rule, list_rules, remove_rule
from tidings.web.access import Admin, Db
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/names")

Spelling = Annotated[str, Form(max_length=200)]


@dataclass
class NamesPage:
    rules: list[NameRule]
    spelling: str


@router.get("")
def names_page(request: Request, _: Admin, db: Db, spelling: str = "") -> Response:
    with db.read() as connection:
        page = NamesPage(list_rules(connection), spelling)
    return render(request, "admin/names.html", page)


@router.post("")
def change_rule(
    request: Request,
    viewer: Admin,
    db: Db,
    action: Annotated[Literal["alias", "block", "remove"], Form()],
    spelling: Spelling,
    canonical: Spelling = "",
) -> Response:
    with db.write() as connection:
        if action == "remove":
            count, done = remove_rule(connection, spelling), "Removed the rule for name"
        elif action == "block":
            count, done = add_rule(connection, spelling, None), "Blocked name"
        else:
            count, done = add_rule(connection, spelling, canonical), "Added alias"
        log_action(connection, viewer.account.id, done, spelling)
    notice = f"{done} “{spelling}”. Stories to be analysed again: {count:,}."
    return redirect(request, "/admin/names", notice=notice)
