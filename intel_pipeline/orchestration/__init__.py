"""Assets, checks, sensors, schedules, resources and launching: all that imports Dagster."""
