"""Estimates when a pursuit with no stated end comes up again, from the days of its own purchases."""

from collections.abc import Sequence
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from intel_pipeline.demand import Signal
from intel_pipeline.market.model import Decision

RENEWAL_LEAD = timedelta(days=120)  # How long before an end a council may renew.


def estimate(purchases: Sequence[tuple[date, Signal]], day: date) -> Decision | None:
    """`purchases` are oldest first, each with its day."""
    last, signal = purchases[-1]
    due = last + relativedelta(years=1)
    if signal.action == "renew" and due >= day:
        return Decision(due, True, f"last renewed in {last:%B %Y}, and most renewals are for a year")
    return None
