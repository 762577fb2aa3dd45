"""An insight as it was counted, and a word on what has changed since."""

from datetime import date

from sqlalchemy import Connection

from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.queries import get_insight, latest_day
from intel_pipeline.reports.counts import insight_mark, kept_insight
from intel_pipeline.text.wording import counted, listed, long_date


def as_counted(conn: Connection, insight_id: str, day: date | None, mark: str) -> Insight | None:
    """The copy that a report keeps under `mark`, or else the insight as it last stood on `day`."""
    kept = kept_insight(conn, mark) if mark else None
    return kept if kept and kept.id == insight_id else get_insight(conn, insight_id, day)


def changes_since(conn: Connection, then: Insight, mark: str = "") -> str:
    """Empty if it is from the newest analysis."""
    newest, now = latest_day(conn) or then.as_of, get_insight(conn, then.id)
    recounted = "That day was analysed again after this link was made. " if mark not in ("", insight_mark(then)) else ""
    analysis = f"{recounted}The newest analysis, of {long_date(newest)},"
    if now is None or now.as_of < newest:
        return f"{analysis} no longer finds it."
    if set(now.signal_ids) == set(then.signal_ids) and _buyers(now).keys() == _buyers(then).keys():
        return f"{analysis} counts the same signals." if newest > then.as_of else recounted.strip()
    before, after = _buyers(then), _buyers(now)
    moved = {
        "No longer counted": [name for id, name in before.items() if id not in after],
        "New": [name for id, name in after.items() if id not in before],
    }
    totals = f"{analysis} counts {counted(len(after), 'buyer')} and {counted(len(now.signal_ids), 'signal')}."
    return " ".join([totals, *(f"{how}: {listed(names, 5)}." for how, names in moved.items() if names)])


def _buyers(insight: Insight) -> dict[str, str]:
    return {one["buyer_id"]: one["buyer"] for one in insight.details.get("evidence", ()) if one["buyer_id"]}
