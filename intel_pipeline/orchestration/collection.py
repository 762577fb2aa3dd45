"""The two source × day assets, and the job that runs them for one partition."""

from time import perf_counter
from typing import Any

import dagster as dg
from pydantic import Field

from intel_pipeline.healing.first_rules import learn_and_collect
from intel_pipeline.logs import log_context
from intel_pipeline.orchestration import results
from intel_pipeline.orchestration.metadata import DAILY
from intel_pipeline.orchestration.partitions import source_day
from intel_pipeline.orchestration.resources import Database, SourceConfig
from intel_pipeline.orchestration.scheduling import COLLECT_JOB, collection_schedule, collection_sensor
from intel_pipeline.orchestration.shared_runs import NOT_ASKED, collect_shared, normalize_shared
from intel_pipeline.orchestration.sharing import is_shared
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.collect import CollectionFailed, CollectResult
from intel_pipeline.store.database import settings_of
from intel_pipeline.vendors.listed import listed_names


class ChosenSources(dg.Config):
    sources: list[str] = Field([], description="For a shared partition: these slugs alone. By default, all of its own.")


class CollectOptions(ChosenSources):
    due: bool = False  # Only the sources whose turn has come, and of a government only what has changed.
    fetch: bool = True  # Off for rows that an import or a re-read has already staged.
    patient: bool = True  # Whether to wait and retry when a service is busy.


def collection_definitions(partitions: dg.MultiPartitionsDefinition) -> dg.Definitions:
    """A function, because each home's partitions start on a day of its own."""

    def checks(asset: str, **descriptions: str) -> list[dg.AssetCheckSpec]:
        return [
            dg.AssetCheckSpec(name, asset=asset, description=description, partitions_def=partitions)
            for name, description in descriptions.items()
        ]

    shared: dict[str, Any] = {"partitions_def": partitions, "group_name": "collect", "freshness_policy": DAILY}

    @dg.asset(
        **shared,
        pool="collect",
        check_specs=checks(
            "raw_scrapes",
            crawl_complete="The source was read to its end.",
            rows_readable="At most 5% of the rows were set aside as malformed.",
        ),
    )
    def raw_scrapes(
        context: dg.AssetExecutionContext, config: CollectOptions, database: Database, source_config: SourceConfig
    ) -> dg.MaterializeResult:
        """The pages that one source or many served for one day, saved as they came, with their records staged."""
        slug, day = source_day(context)
        if is_shared(slug):
            return collect_shared(context, database.engine(), config.sources, config.fetch, config.patient, config.due)
        started = perf_counter()
        with log_context(source=slug):
            try:
                result = CollectResult("skipped", NOT_ASKED)
                if config.fetch:
                    result = learn_and_collect(
                        database.engine(),
                        source_config.get(slug).slug,
                        day,
                        context.run.run_id,
                        config.patient,
                        config.due,
                    )
            except CollectionFailed as failure:
                raise dg.Failure(database.settings.scrub(str(failure)), allow_retries=False) from None
        return results.collected(database.engine(), slug, day, result, started)

    @dg.asset(
        **shared,
        deps=[raw_scrapes],
        pool="normalize",
        check_specs=checks("normalized_signals", records_usable="At most half of the records were junk."),
    )
    def normalized_signals(
        context: dg.AssetExecutionContext, config: ChosenSources, database: Database
    ) -> dg.MaterializeResult:
        """One row a version of a notice: cleaned, redacted, tagged, and joined to its buyer and its signal."""
        slug, day = source_day(context)
        if is_shared(slug):
            return normalize_shared(context, database.engine(), config.sources)
        started = perf_counter()
        with log_context(source=slug):
            result = normalize_staged(database.engine(), slug, day, listed_names(settings_of(database.engine())))
        return results.normalized(result, started)

    job = dg.define_asset_job(
        COLLECT_JOB,
        [raw_scrapes, normalized_signals],
        description="Collects and normalises one source, or many governments, for one day. A failure stops no other.",
    )
    return dg.Definitions(
        assets=[raw_scrapes, normalized_signals],
        jobs=[job],
        schedules=[collection_schedule(job)],
        sensors=[collection_sensor(job)],
    )
