"""/healthz, for monitors. It fails only if the server cannot use its database."""

from typing import Literal

from fastapi import APIRouter
from pydantic import AwareDatetime, BaseModel

from tidings.store.health import worker_health
from tidings.web.access import Anyone, Db

router = APIRouter()


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    worker: Literal["running", "stopped"]
    heartbeat: AwareDatetime | None
    lag_seconds: float
    pending: int | None  # it counts private stories too, so visitors are not told


@router.get("/healthz")
def health(viewer: Anyone, db: Db) -> Health:
    with db.read() as connection:
        worker = worker_health(connection)
    return Health(
        status="ok" if worker.running else "degraded",
        worker="running" if worker.running else "stopped",
        heartbeat=worker.heartbeat,
        lag_seconds=round(worker.lag, 1),
        pending=worker.pending if viewer.account else None,
    )
