"""The live RFIs and bids that may lead a report, best first."""

import re
from collections.abc import Collection, Iterable
from datetime import timedelta

from rapidfuzz import fuzz, utils
from sqlalchemy import ColumnElement, Subquery, and_, func, or_

from intel_pipeline.demand import LIVE_STAGES, Signal, load_signals
from intel_pipeline.insights.needs.grouping import Need
from intel_pipeline.insights.opportunities import Scorer
from intel_pipeline.insights.weights import weights_on
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.signals.stage import OPEN_WITHOUT_DEADLINE
from intel_pipeline.store.views import signals_as_of

SAME_TITLE = 90
TIME_TO_ANSWER = timedelta(days=4)

# Where a source gives each amendment a notice of its own, the original may be older than our history.
_AMENDMENT = re.compile(
    r"\b(?:amendment|addendum)\W{0,3}(?:no\W{0,2})?\d|^\W*(?:amendment|addendum|amended)\b"
    r"|\bpurpose of (?:this|the) amendment|\bthis amendment\b",
    re.IGNORECASE,
)


def is_amendment(bid: Signal) -> bool:
    return bool(_AMENDMENT.search(bid.title) or _AMENDMENT.search(bid.text[:200]))


def live_bids(context: ReportContext) -> list[Signal]:
    """Demand that is still open to an answer, by the score that each would have as an opportunity on its own.

    Doubtful openings and general IT come after the rest, as does a bid that closes too soon to answer.
    """
    signal, as_of = signals_as_of(context.as_of), context.as_of
    scorer = Scorer(context.profile, weights_on(context.conn, as_of))

    def rank(bid: Signal) -> tuple[object, ...]:
        is_general = context.is_general(bid.categories) and bid.category not in context.profile.target_categories
        is_too_late = bid.due_on is not None and bid.due_on - as_of < TIME_TO_ANSWER
        score = scorer.score(scorer.parts(Need(bid.id, bid.title, [bid])))
        return bid.opening is False, is_general, is_too_late, -score, not bid.text, -bid.confidence, bid.title, bid.id

    is_recent = or_(signal.c.due_on >= as_of, signal.c.published_on >= as_of - OPEN_WITHOUT_DEADLINE)
    bids = _read(context, signal, and_(signal.c.is_demand, signal.c.stage.in_(LIVE_STAGES), is_recent))
    return sorted((bid for bid in bids if bid.live and context.holdings.is_wanted(bid)), key=rank)


def bids_by_id(context: ReportContext, ids: Collection[str]) -> list[Signal]:
    signal = signals_as_of(context.as_of)
    return sorted(_read(context, signal, signal.c.id.in_(ids) & signal.c.surely_relevant), key=lambda bid: bid.title)


def choose(context: ReportContext, bids: Iterable[Signal], most: int, one_a_buyer: bool = True) -> list[Signal]:
    """The first that this report does not have yet. They are marked as used."""
    chosen: list[Signal] = []
    for bid in bids:
        if len(chosen) == most:
            break
        if not context.has_place(bid.id) and not any(_too_alike(bid, other, one_a_buyer) for other in chosen):
            context.place(bid.id)
            chosen.append(bid)
    return chosen


def _too_alike(bid: Signal, other: Signal, one_a_buyer: bool) -> bool:
    if bid.buyer_id != other.buyer_id:
        return False
    same_title = fuzz.token_set_ratio(bid.title, other.title, processor=utils.default_process) >= SAME_TITLE
    return same_title or (one_a_buyer and bid.buyer_id is not None)


def _read(context: ReportContext, signal: Subquery, condition: ColumnElement[bool]) -> list[Signal]:
    condition &= func.cardinality(signal.c.categories) > 0
    bids = load_signals(context.conn, signal, condition, context.as_of, context.profile)
    return [bid for bid in bids if bid.id not in context.dismissed_signals]
