"""The API's OpenAPI description, and a page made from it that needs no other host."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response

from tidings.web.access import Reader
from tidings.web.rendering import render

router = APIRouter(prefix="/api", include_in_schema=False)

Schema = dict[str, Any]

_PROBLEM = {
    "title": "Problem",
    "description": "What every status from 400 up carries.",
    "type": "object",
    "properties": {"detail": {"type": "string"}},
    "required": ["detail"],
}
_PROBLEM_CONTENT = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
_FAILURES = {
    "400": "A parameter, the query or the body cannot be used.",
    "401": "The token is missing, unknown or revoked.",
    "403": "The account lacks the role.",
    "404": "There is no such thing.",
    "413": "The body is too large.",
    "503": "The database cannot be used right now.",
}


@dataclass
class DocsPage:
    groups: dict[str, list[tuple[str, str, Schema]]]  # by tag: method, path, operation
    schemas: dict[str, Schema]
    failures: dict[str, str]


@router.get("/openapi.json")
def openapi(request: Request, _viewer: Reader) -> Schema:
    return _description(request.app) | {"servers": [{"url": request.scope["root_path"] or "/"}]}


@router.get("/docs")
def docs(request: Request, _viewer: Reader) -> Response:
    description = _description(request.app)
    groups: dict[str, list[tuple[str, str, Schema]]] = defaultdict(list, Search=[])  # first
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            groups[operation.get("tags", ["Reading"])[0]].append((method.upper(), path, operation))
    page = DocsPage(dict(groups), description["components"]["schemas"], _FAILURES)
    return render(request, "search/api_docs.html", page)


def _description(app: FastAPI) -> Schema:
    """FastAPI's, with tokens, and with the errors that this application really answers."""
    description: Schema = deepcopy(app.openapi())
    components = description["components"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}]
    schemas = components["schemas"]
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    schemas["Problem"] = _PROBLEM
    for operations in description["paths"].values():
        for operation in operations.values():
            operation["responses"].pop("422", None)
            for status, meaning in _FAILURES.items():
                failure = {"description": meaning, "content": _PROBLEM_CONTENT}
                operation["responses"].setdefault(status, failure)
    return description
