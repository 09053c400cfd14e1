"""Inputs, and the jobs that the worker does on them."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from tidings.model.story import ReadOptions

InputKind = Literal["upload", "path", "folder", "feed", "page", "api"]
JobKind = Literal["read", "transcribe", "rebuild", "remove", "train"]
# A job that brings stories is "running" while it reads, then "placing" until all are in dossiers.
# It is "waiting" when something must be installed first.
JobState = Literal["queued", "running", "placing", "waiting", "done", "failed", "cancelled"]
UNFINISHED: tuple[JobState, ...] = ("queued", "running", "placing", "waiting")


class Input(Struct):
    id: int
    kind: InputKind
    name: str
    location: str  # a path or URL; for an upload, its folder's name inside the uploads folder
    options: ReadOptions
    private: bool | None
    created: datetime
    last_read: datetime | None


class Job(Struct):
    id: int
    kind: JobKind
    state: JobState
    input_id: int | None
    title: str
    details: dict[str, Any]
    message: str
    done: int
    total: int
    added: int
    updated: int
    known: int
    rejected: int
    created: datetime
    finished: datetime | None
