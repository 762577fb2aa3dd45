"""A stored report without the items that people have set aside since it was written."""

import lxml.html
from sqlalchemy import Connection, select

from intel_pipeline.insights.queries import dismissed_ids, insights_on, latest_day
from intel_pipeline.reports.store import StoredReport
from intel_pipeline.store.views import current_signals


def still_standing(conn: Connection, report: StoredReport) -> tuple[str, int]:
    """Its HTML, and how many items are left out as dismissed or not relevant. The stored report stays whole."""
    gone, analysed_on = dismissed_ids(conn), latest_day(conn, report.as_of)
    if gone and analysed_on:
        gone |= {id for insight in insights_on(conn, analysed_on) if insight.id in gone for id in insight.signal_ids}
    signal = current_signals()
    gone.update(conn.scalars(select(signal.c.id).where(signal.c.id.in_(report.shown), signal.c.relevant.is_(False))))
    article = lxml.html.fragment_fromstring(report.html)
    leaving = [item for item in article.iterfind(".//li[@data-about]") if item.get("data-about") in gone]
    for item in leaving:
        items = item.getparent()
        items.remove(item)
        if len(items) == 0:
            items.getparent().drop_tree()
    return lxml.html.tostring(article, encoding="unicode") if leaving else report.html, len(leaving)
