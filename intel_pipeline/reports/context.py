"""What every report is written from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import Connection

from intel_pipeline.categorize.needs import NeedFinder
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.insights.holdings import Holdings, read_holdings
from intel_pipeline.insights.model import Insight, InsightType
from intel_pipeline.insights.queries import dismissed_ids, insights_on, latest_day
from intel_pipeline.reports.counts import mark_of
from intel_pipeline.reports.history import History, read_history
from intel_pipeline.vendors.profile import CompanyProfile, current_profile


@dataclass
class ReportContext:
    conn: Connection
    as_of: date
    analysed_on: date | None  # Before `as_of` when that day's analysis failed or has not run.
    profile: CompanyProfile
    category_names: dict[str, str]
    tree: NeedFinder
    general_categories: set[str]  # Those that name no government function.
    history: History
    insights: list[Insight]  # Best first, without the dismissed.
    dismissed_signals: set[str]
    holdings: Holdings
    used: set[str] = field(default_factory=set)  # Signals, pursuits and insights that have their place in this report.
    # What the report says can be won, comes up or was bought. It is stored for the checks.
    claims: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    counts: dict[str, Any] = field(default_factory=dict)  # What its numbers counted, by the mark in their links.

    def keep(self, kind: str, counted: Any) -> str:
        """Returns the mark."""
        mark = mark_of(counted)
        self.counts[mark] = {kind: counted}
        return mark

    def of_type(self, type: InsightType) -> list[Insight]:
        return [insight for insight in self.insights if insight.type == type and insight.id not in self.used]

    def pursuit_key(self, signal_id: str) -> str:
        """A signal that is in no pursuit stands for itself."""
        pursuit = self.holdings.pursuit_of(signal_id)
        return pursuit.id if pursuit else signal_id

    def has_place(self, signal_id: str) -> bool:
        return signal_id in self.used or self.pursuit_key(signal_id) in self.used

    def place(self, signal_id: str) -> None:
        self.used.update([signal_id, self.pursuit_key(signal_id)])

    def category(self, slug: str) -> str:
        return self.category_names.get(slug, slug)

    def is_general(self, categories: Iterable[str]) -> bool:
        return next(iter(categories), None) in (None, *self.general_categories)


def gather(conn: Connection, kind: str, as_of: date, sent_only: bool = False) -> ReportContext:
    analysed_on = latest_day(conn, as_of)
    found = insights_on(conn, analysed_on) if analysed_on else []
    dismissed = dismissed_ids(conn)
    taxonomy = load_taxonomy(conn)
    return ReportContext(
        conn=conn,
        as_of=as_of,
        analysed_on=analysed_on,
        profile=current_profile(conn),
        category_names={category.slug: category.name for category in taxonomy},
        tree=NeedFinder(taxonomy),
        general_categories={category.slug for category in taxonomy if category.general},
        history=read_history(conn, kind, as_of, sent_only),
        insights=[insight for insight in found if insight.id not in dismissed],
        dismissed_signals={id for insight in found if insight.id in dismissed for id in insight.signal_ids},
        holdings=read_holdings(conn, as_of),
    )
