"""Every setting, read from TIDINGS_* environment variables."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tidings.model.errors import InputError


def _split_on_commas(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


_CommaSeparated = BeforeValidator(_split_on_commas)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TIDINGS_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("tidings"))
    cache: Path = Field(default_factory=lambda: user_cache_path("tidings"))
    database_url: str | None = Field(default=None, repr=False)

    public: bool = False
    base_url: str | None = None
    allowed_hosts: Annotated[list[str], NoDecode, _CommaSeparated] = []
    trusted_proxies: Annotated[list[str], NoDecode, _CommaSeparated] = ["127.0.0.1", "::1"]

    import_folders: Annotated[list[Path], NoDecode, _CommaSeparated] = []
    allowed_networks: Annotated[list[str], NoDecode, _CommaSeparated] = []

    processes: int | None = Field(default=None, ge=1)
    dask_scheduler: str | None = None
    whisper_model: str = "openai/whisper-base"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @property
    def uploads(self) -> Path:
        return self.home / "uploads"

    @property
    def media(self) -> Path:
        return self.home / "media"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"TIDINGS_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise InputError("; ".join(problems)) from error
