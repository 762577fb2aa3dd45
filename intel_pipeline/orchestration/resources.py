"""The resources that assets share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import dagster as dg
from pydantic import Field
from sqlalchemy import Engine

from intel_pipeline.logs import configure_logging, log_context
from intel_pipeline.orchestration.runs import heartbeat
from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.sources import registry
from intel_pipeline.store.database import open_database

if TYPE_CHECKING:  # Dagster's annotation is a union with resource types, but what arrives is the plain object.
    _SettingsDependency = Settings
else:
    _SettingsDependency = dg.ResourceDependency[Settings]


class _OnHome(dg.ConfigurableResource[Any]):
    # Dagster's UI shows a resource's fields but not its dependencies, so the keys travel in one of those.
    settings: _SettingsDependency
    home: str = Field(description="The home, whose local server holds the data unless INTEL_DATABASE_URL is set.")

    def engine(self) -> Engine:
        return open_database(self.settings.model_copy(update={"home": Path(self.home)}))


class Database(_OnHome):
    """This home's PostgreSQL database, through which assets exchange rows."""

    heartbeat_seconds: float = Field(description="How often a run shows that it is alive.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        configure_logging(self.settings)
        run, instance = context.run, context.instance
        if not (run and instance and instance.has_run(run.run_id)):
            yield self
            return
        with (
            heartbeat(instance, run.run_id, self.heartbeat_seconds),
            log_context(run=run.run_id, partition=run.tags.get("dagster/partition")),
        ):
            yield self


class SourceConfig(_OnHome):
    """The source registry: what to collect, and the keywords that the learning loop writes back."""

    def get(self, slug: str) -> Source:
        with self.engine().connect() as conn:
            return registry.get_source(conn, slug)

    def all(self) -> list[Source]:
        with self.engine().connect() as conn:
            return registry.list_sources(conn)

    def set_keywords(self, slug: str, keywords: list[str]) -> None:
        with self.engine().begin() as conn:
            registry.update_source(conn, slug, keywords=keywords)


def resources_for(settings: Settings) -> dict[str, Any]:
    home = str(settings.home)
    return {
        "database": Database(settings=settings, home=home, heartbeat_seconds=settings.heartbeat_seconds),
        "source_config": SourceConfig(settings=settings, home=home),
    }
