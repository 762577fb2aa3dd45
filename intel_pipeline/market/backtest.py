"""Replays history month by month, and counts how often a pursuit came up when it was said to."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain

from dateutil.relativedelta import relativedelta
from sqlalchemy import Connection, select, union

from intel_pipeline import clock
from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.market.grouping import group_signals
from intel_pipeline.market.pursuits import enters_pursuits
from intel_pipeline.market.standing import acted_on, next_decision
from intel_pipeline.store.views import signal_history

HORIZON = timedelta(days=90)

SourceDays = Mapping[str, Sequence[date]]  # The days on which each source said anything, in order.


@dataclass(frozen=True)
class Forecast:
    """What was said of one pursuit at the end of one month."""

    day: date
    signal_ids: frozenset[str]
    said: bool
    baseline_said: bool


@dataclass(frozen=True)
class Score:
    """Each count is of pursuits and months: one that is said to come up in three months running counts three times."""

    came_up: int
    predictions: int
    hits: int
    baseline_predictions: int
    baseline_hits: int

    def figures(self) -> dict[str, float | None]:
        """A rate is null where there is nothing to divide by."""
        return {
            "predictions": self.predictions,
            "hits": self.hits,
            "hit_rate": _share(self.hits, self.predictions),
            "recall": _share(self.hits, self.came_up),
            "baseline_predictions": self.baseline_predictions,
            "baseline_hits": self.baseline_hits,
            "baseline_hit_rate": _share(self.baseline_hits, self.baseline_predictions),
            "baseline_recall": _share(self.baseline_hits, self.came_up),
            "came_up": self.came_up,
        }


Trial = tuple[Forecast, bool]  # With whether the pursuit came up.


def backtest(
    conn: Connection, buyer_id: str | None = None, since: date = date.min, until: date = date.max
) -> dict[str, list[Trial]]:
    """The trials of each buyer that has any, by its name, for the months that end from `since` to `until`."""
    view = signal_history()
    histories = defaultdict(list)
    for one in load_signals(conn, view, enters_pursuits(view, buyer_id), date.min):
        histories[one.buyer_id].append(replace(one, as_of=one.known_from))
    source_days = _source_days(conn)
    found: dict[str, list[Trial]] = defaultdict(list)
    for history in histories.values():
        months = (day for day in scored_months(history, source_days) if since <= day <= until)
        name = ", ".join(filter(None, [history[-1].buyer, history[-1].state]))
        found[name] += trials(history, forecasts(history, months, source_days))
    return {name: tried for name, tried in found.items() if tried}


def score(tried: Iterable[Trial]) -> Score:
    rows = [(came, one.said, one.said and came, one.baseline_said, one.baseline_said and came) for one, came in tried]
    return Score(*map(sum, zip((0, 0, 0, 0, 0), *rows, strict=True)))


def scored_months(history: Sequence[Signal], source_days: SourceDays) -> Iterator[date]:
    """The last day of each month whose next 90 days one of the history's sources covers."""
    sources = [days for source in {one.source for one in history} if (days := source_days.get(source))]
    if not sources:
        return
    day = max(min(one.known_from for one in history), min(days[0] for days in sources)) + relativedelta(day=31)
    while day < max(days[-1] for days in sources):
        if any(_covers(days, day) for days in sources):
            yield day
        day += relativedelta(months=1, day=31)


def forecasts(history: Sequence[Signal], months: Iterable[date], source_days: SourceDays) -> Iterator[Forecast]:
    """`history` holds every reading of one buyer's signals. Each month groups and judges those that held then."""
    known: list[Signal] = []
    groups: list[list[Signal]] = []
    for day in months:
        now = [one for one in history if one.known_from <= day and day < (one.known_until or date.max)]
        if now != known:
            known, groups = now, group_signals(now)
        for group in groups:
            last = max(group, key=acted_on)
            if _covers(source_days.get(last.source, ()), day):
                decision = next_decision(group, day)
                yield Forecast(
                    day,
                    frozenset(one.id for one in group),
                    said=decision is not None and (decision.acts_on or decision.day) <= day + HORIZON,
                    baseline_said=day <= acted_on(last) + relativedelta(years=1) <= day + HORIZON,
                )


def trials(history: Sequence[Signal], made: Iterable[Forecast]) -> list[Trial]:
    """Only the answers use hindsight: a pursuit came up if the one that its signals belong to in the end did."""
    if not (made := list(made)):
        return []
    readings = defaultdict(list)
    for one in sorted(history, key=lambda one: one.known_from):
        readings[one.id].append(one)
    days_of: dict[str, list[date]] = {}
    for group in group_signals([its[-1] for its in readings.values()]):
        days = [day for one in group for day in _came_up_on(readings[one.id])]
        days_of |= dict.fromkeys((one.id for one in group), days)

    def came_up(forecast: Forecast) -> bool:
        days = chain.from_iterable(days_of.get(signal_id, ()) for signal_id in forecast.signal_ids)
        return any(forecast.day < day <= forecast.day + HORIZON for day in days)

    return [(forecast, came_up(forecast)) for forecast in made]


def _came_up_on(readings: Sequence[Signal]) -> Iterator[date]:
    """When it was first put out to bid, awarded or renewed, and each time that a register gave it a later end."""
    before, newest = readings[0], readings[-1]
    if newest.is_purchase or newest.signal_type == "rfp" or newest.action == "solicit":
        yield before.day
    for one in readings[1:]:
        if one.signal_type == "award" and one.ends_on and before.ends_on and one.ends_on > before.ends_on:
            yield acted_on(one) if acted_on(one) > acted_on(before) else min(one.known_from, before.ends_on)
        before = one


def _covers(days: Sequence[date], day: date) -> bool:
    """The source spoke within the horizon, and was still being read at its end."""
    following = bisect_right(days, day)
    return following < len(days) and days[following] <= day + HORIZON <= days[-1]


def _source_days(conn: Connection) -> SourceDays:
    view, days = signal_history(), defaultdict(list)
    dated = (
        select(view.c.source, column.label("day")).where(column > date.min, column <= clock.today())
        for column in view.c["known_from", "version_on"]
    )
    for source, day in conn.execute(union(*dated).order_by("day")):
        days[source].append(day)
    return days


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None
