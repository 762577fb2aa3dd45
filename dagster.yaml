# Dagster's instance. `intel` writes the same settings into its home, with that home's database.
storage:
  postgres:
    postgres_url:
      env: DAGSTER_POSTGRES_URL

concurrency:
  runs:
    max_concurrent_runs: 5
  pools:
    granularity: op
    default_limit: 1

run_monitoring:
  enabled: true
  free_slots_after_run_end_seconds: 60

# A run whose process died starts again. A failed source does not: it has its own back-off.
run_retries:
  enabled: true
  max_retries: 2
  retry_on_asset_or_op_failure: false

# No asset has an automation condition, so the daemon needs no loop for them.
auto_materialize:
  enabled: false
  use_sensors: false

retention:
  schedule:
    purge_after_days: 90
  sensor:
    purge_after_days:
      skipped: 7
      failure: 30
      success: 90

telemetry:
  enabled: false

# No newsletter form over the UI.
nux:
  enabled: false
