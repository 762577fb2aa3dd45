"""Where state lives and where the product listens."""

import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings

APPLICATION = "intel-pipeline"
AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


def running_as_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _default_cache() -> Path:
    # Root's own cache is closed to the unprivileged user that runs PostgreSQL.
    return Path("/var/cache", APPLICATION) if running_as_root() else user_cache_path(APPLICATION)


class CoreSettings(EnvironmentSettings):
    """State and addresses."""

    home: AbsolutePath = Field(
        default_factory=lambda: user_data_path(APPLICATION),
        description="Folder for the local database, Dagster's files and logs. Default: the user's data folder.",
    )
    cache: AbsolutePath = Field(
        default_factory=_default_cache,
        description="Folder for programs and fitted models that all homes share. Default: the user's cache folder.",
    )
    database_url: SecretStr | None = Field(
        None, description="A PostgreSQL server with pgvector, in place of the private local one."
    )
    dagster_database_url: SecretStr | None = Field(
        None, description="Dagster's own database. Default: the database above, with `_dagster` after its name."
    )
    catalogue: Literal["bundled", "none"] = Field(
        "bundled", description="Whether a home gets the bundled catalogue of sources."
    )
    dagster_port: int = Field(3000, ge=1, le=65535, description="Port of Dagster's UI, always on loopback.")
    console_port: int = Field(8000, ge=1, le=65535, description="Port of the console and the API.")
    console_host: str = Field("127.0.0.1", description="Address that the console listens on.")
    console_url: str | None = Field(None, description="The console's address as readers reach it, for links.")
    dagster_url: str | None = Field(None, description="Dagster's address as operators reach it, for links.")
    chromium: Path | None = Field(None, description="The browser for rendered pages. Default: found on PATH.")

    def console_link(self, path: str = "") -> str:
        return (self.console_url or f"http://127.0.0.1:{self.console_port}").rstrip("/") + path

    def dagster_link(self, path: str = "") -> str:
        return (self.dagster_url or f"http://127.0.0.1:{self.dagster_port}").rstrip("/") + path
