"""A report keeps what its numbers counted, so that its links outlast a new analysis of the same day."""

import hashlib
import json
from dataclasses import asdict
from datetime import date
from typing import Any

from sqlalchemy import Connection, select

from intel_pipeline.insights.model import Insight
from intel_pipeline.store.tables.reports import reports

COUNTS = "counts"  # In a report's facts: what was counted, by its mark.


def mark_of(counted: Any) -> str:
    return hashlib.sha256(json.dumps(counted, sort_keys=True).encode()).hexdigest()[:10]


def insight_mark(insight: Insight) -> str:
    return mark_of([insight.id, str(insight.as_of), insight.title, insight.summary, sorted(insight.signal_ids)])


def insight_copy(insight: Insight) -> dict[str, Any]:
    return {"insight": asdict(insight) | {"as_of": insight.as_of.isoformat()}}


def kept_count(conn: Connection, mark: str, kind: str) -> Any:
    """None if no report keeps an `insight`, `demand` or `contracts` under this mark."""
    kept = reports.c.facts[COUNTS][mark][kind]
    return conn.scalar(select(kept).where(kept.is_not(None)).order_by(reports.c.as_of.desc()).limit(1))


def kept_insight(conn: Connection, mark: str) -> Insight | None:
    kept = kept_count(conn, mark, "insight")
    return Insight(**kept | {"as_of": date.fromisoformat(kept["as_of"])}) if kept else None
