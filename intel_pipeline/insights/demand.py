"""The signals that insights are made from, as they stood on a day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from sqlalchemy import ColumnElement, Connection, Subquery, and_, func, select

from intel_pipeline.categorize.gist import Gist, gist_of
from intel_pipeline.categorize.model import Document
from intel_pipeline.insights.model import WINDOWS
from intel_pipeline.records import ROUTINE_INTENTS
from intel_pipeline.signals.stage import stage_on
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.vendors.profile import CompanyProfile

INTERNAL_WEIGHT = 2.0
OTHER_BUYER_WEIGHT = 0.4
LONG_CLOSED = timedelta(days=30)
_TEXT_CHARACTERS = 2000
_COPIED = (
    "id title url source notice_type via_keyword buyer_id level signal_type categories unfit keywords "
    "is_ceiling vendor text_hash published_on ends_on"
).split()


@dataclass(frozen=True)
class Signal:
    as_of: date
    id: str
    title: str
    text: str
    url: str | None
    source: str
    notice_type: str | None
    via_keyword: str | None
    buyer: str | None
    buyer_id: str | None
    level: str | None
    state: str | None
    in_target: bool
    internal: bool
    published_on: date | None
    deadline: date | None
    signal_type: str
    stage: str | None
    categories: list[str]
    unfit: bool
    keywords: list[str]
    sentiment: float | None
    urgent: bool
    amount_usd: float | None
    is_ceiling: bool
    vendor: str | None
    ends_on: date | None
    text_hash: str

    @property
    def live(self) -> bool:
        return self.stage in ("rfi", "open") and not self.internal

    @property
    def early_sign(self) -> bool:
        return not self.internal and (self.stage == "rfi" or (self.signal_type == "agenda_item" and self.still_wanted))

    @property
    def still_wanted(self) -> bool:
        return self.stage not in ("cancelled", "awarded")

    @property
    def weight(self) -> float:
        return INTERNAL_WEIGHT if self.internal else 1.0 if self.in_target else OTHER_BUYER_WEIGHT

    @cached_property
    def gist(self) -> Gist:
        return gist_of(Document(self.title, self.text))

    def within(self, days: int) -> bool:
        return self.published_on is not None and (self.as_of - self.published_on).days < days


def is_demand(signal: Subquery) -> ColumnElement[bool]:
    """A request for technology that is not routine. An award, or a note on a long-closed bid, is an old need."""
    return and_(
        signal.c.surely_relevant,
        signal.c.side.in_(["demand", "internal"]),
        signal.c.intent.not_in(ROUTINE_INTENTS),
        signal.c.signal_type != "award",
        and_(signal.c.signal_type == "rfp", signal.c.deadline < signal.c.published_at - LONG_CLOSED).is_not(True),
    )


def published_between(signal: Subquery, first: date, last: date) -> ColumnElement[bool]:
    return signal.c.published_on.between(first, last)


def recent_demand(conn: Connection, day: date, profile: CompanyProfile) -> list[Signal]:
    """The demand published in the longest window, oldest first."""
    signal = signals_as_of(day)
    recent = published_between(signal, day - timedelta(days=max(WINDOWS) - 1), day)
    return load_signals(conn, signal, and_(is_demand(signal), recent), day, profile)


def load_signals(
    conn: Connection, signal: Subquery, condition: ColumnElement[bool], day: date, profile: CompanyProfile
) -> list[Signal]:
    query = (
        select(*signal.c[*_COPIED], func.left(signal.c.text, _TEXT_CHARACTERS).label("text"))
        .add_columns(*signal.c["buyer", "buyer_name", "country", "state", "side", "stage", "tags", "amount_usd"])
        .add_columns(signal.c.due_on)
        .where(condition)
        .order_by(signal.c.published_at, signal.c.id)
    )
    return [
        Signal(
            **{name: getattr(row, name) for name in _COPIED},
            as_of=day,
            text=row.text,
            state=None if row.level == "federal" else row.state,  # Where the work is, not whose demand it is.
            buyer=row.buyer_name or row.buyer,
            in_target=profile.targets(row.level, row.country),
            internal=row.side == "internal",
            deadline=row.due_on,
            stage=stage_on(row.stage, row.due_on, day, row.published_on),
            sentiment=row.tags.get("sentiment"),
            urgent=row.tags.get("urgency") == "high",
            amount_usd=float(row.amount_usd) if row.amount_usd else None,
        )
        for row in conn.execute(query)
    ]


def one_per_buyer(signals: Iterable[Signal]) -> list[Signal]:
    """Each buyer's most useful signal, the first to approach first; then the signals that name no buyer."""
    ranked = sorted(signals, key=_usefulness)
    first: dict[str, Signal] = {}
    for signal in ranked:
        if signal.buyer_id:
            first.setdefault(signal.buyer_id, signal)
    return [*first.values(), *(signal for signal in ranked if not signal.buyer_id)]


def buyer_count(signals: Iterable[Signal]) -> int:
    return len({signal.buyer_id for signal in signals if signal.buyer_id})


def buyers_by_window(signals: Sequence[Signal]) -> dict[str, int]:
    return {str(days): buyer_count(signal for signal in signals if signal.within(days)) for days in WINDOWS}


def states_of(signals: Iterable[Signal]) -> list[str]:
    return sorted({signal.state for signal in signals if signal.state})


def weighted_demand(signals: Iterable[Signal]) -> float:
    """Each buyer once, at its weight. The signals of one source that name no buyer count as one."""
    weights: dict[tuple[str, str], float] = {}
    for signal in signals:
        who = ("buyer", signal.buyer_id) if signal.buyer_id else ("source", signal.source)
        weights[who] = max(weights.get(who, 0), signal.weight)
    return round(sum(weights.values()), 2)


def _usefulness(signal: Signal) -> tuple[object, ...]:
    deadline = signal.deadline if signal.live else None
    newest = -(signal.published_on or date.min).toordinal()
    return not signal.in_target, not signal.live, deadline or date.max, signal.internal, newest, signal.id
