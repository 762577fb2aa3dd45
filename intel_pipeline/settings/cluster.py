"""How runs are spread over processes and machines."""

from pydantic import Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings


class ClusterSettings(EnvironmentSettings):
    """Runs and machines."""

    max_runs: int = Field(5, ge=1, description="How many runs go at once. With Celery, the number of workers' slots.")
    broker_url: SecretStr | None = Field(None, description="A Redis address. With it, runs go to Celery workers.")
    code_server: str | None = Field(
        None,
        pattern=r"^[\w.-]+:\d+$",
        description="`host:port` of `intel serve code`. Default: each service loads the code.",
    )
    run_history_days: int = Field(
        30,
        ge=2,
        le=36_500,
        description="Days that Dagster's runs and their logs are kept. Partitions stay materialised.",
    )
    heartbeat_seconds: float = Field(
        30, gt=0, description="How often a run shows that it is alive. After six missed beats it is failed and retried."
    )
