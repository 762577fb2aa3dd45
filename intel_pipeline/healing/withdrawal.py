"""Makes a source's records, and all that cites them, follow the withdrawal or return of its rules."""

from collections.abc import Collection

from sqlalchemy import Connection, cast, delete, func, select, update
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH, array

from intel_pipeline.signals.readers import bring_back_records, set_aside_records, withdrawn_rules
from intel_pipeline.sources.registry import get_source
from intel_pipeline.store.analysis_requests import request_analysis
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.store.tables.insights import insights
from intel_pipeline.store.tables.leads import leads
from intel_pipeline.store.tables.pursuits import pursuit_signals, pursuits
from intel_pipeline.store.tables.readings import readings
from intel_pipeline.store.tables.review import review_items
from intel_pipeline.store.tables.signals import signal_aliases


def settle_records(conn: Connection, slug: str) -> None:
    """What cited a signal that is gone stops at once. The next analysis counts everything again."""
    withdrawn = withdrawn_rules(conn, slug)
    touched = set_aside_records(conn, slug, withdrawn) | bring_back_records(conn, get_source(conn, slug), withdrawn)
    gone = touched - set(conn.scalars(select(readings.c.id).where(readings.c.id.in_(touched))))
    gone -= set(conn.scalars(select(signal_aliases.c.alias).where(signal_aliases.c.alias.in_(gone))))
    if touched:
        request_analysis(conn, f"changed rules of {slug}")
    if gone:
        _stop_citing(conn, gone)


def _stop_citing(conn: Connection, gone: Collection[str]) -> None:
    ids = sorted(gone)
    asks_about = review_items.c.evidence["signal_ids"]
    is_moot = asks_about.contained_by(ids) & asks_about.has_any(array(ids))
    conn.execute(delete(review_items).where(review_items.c.status == "open", is_moot))
    cited = func.jsonb_path_query_array(leads.c.lead, cast("$.citations[*].signal_id", JSONPATH), type_=JSONB)
    conn.execute(delete(leads).where(cited.has_any(array(ids))))
    conn.execute(delete(pursuit_signals).where(pursuit_signals.c.signal_id.in_(ids)))
    for table in (pursuits, contracts, insights):
        for row in conn.execute(select(table).where(table.c.signal_ids.overlap(ids))).mappings().all():
            this = [key == row[key] for key in table.primary_key]
            left: dict[str, object] = {"signal_ids": [one for one in row["signal_ids"] if one not in gone]}
            if table is insights and (evidence := row["details"].get("evidence")):
                still = [one for one in evidence if one["signal_id"] not in gone]
                left["details"] = row["details"] | {"evidence": still}
            conn.execute(update(table).where(*this).values(left) if left["signal_ids"] else delete(table).where(*this))
