"""Assets, checks, sensors, schedules, resources and launching: with the definitions, all that imports Dagster."""

import warnings

import dagster as dg

# Dagster's version is pinned, so its notes on young features tell our users nothing.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)
