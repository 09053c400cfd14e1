"""The request being rendered, for template helpers that macros call without a context."""

from contextvars import ContextVar
from zoneinfo import ZoneInfo

from fastapi import Request

rendering_for: ContextVar[Request] = ContextVar("rendering_for")


def current_zone() -> ZoneInfo:
    zone: ZoneInfo = rendering_for.get().state.viewer.time_zone
    return zone
