"""The resources that assets share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import dagster as dg
from sqlalchemy import Engine

from intel_pipeline.logs import configure_logging, log_context
from intel_pipeline.orchestration.runs import heartbeat
from intel_pipeline.records import Source
from intel_pipeline.settings import Settings
from intel_pipeline.sources import registry
from intel_pipeline.store.database import open_database


class Database(dg.ConfigurableResource[Any]):
    """This home's PostgreSQL database, through which assets exchange rows."""

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        configure_logging(Settings())
        run, instance = context.run, context.instance
        if not (run and instance and instance.has_run(run.run_id)):
            yield self
            return
        with heartbeat(instance, run.run_id), log_context(run=run.run_id, partition=run.tags.get("dagster/partition")):
            yield self

    def engine(self) -> Engine:
        return open_database()


class SourceConfig(dg.ConfigurableResource[Any]):
    """The source registry: what to collect, and the keywords that the learning loop writes back."""

    def get(self, slug: str) -> Source:
        with open_database().connect() as conn:
            return registry.get_source(conn, slug)

    def all(self) -> list[Source]:
        with open_database().connect() as conn:
            return registry.list_sources(conn)

    def set_keywords(self, slug: str, keywords: list[str]) -> None:
        with open_database().begin() as conn:
            registry.update_source(conn, slug, keywords=keywords)


RESOURCES = {"database": Database(), "source_config": SourceConfig()}
