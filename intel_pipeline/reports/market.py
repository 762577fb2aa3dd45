"""Sections on the market as a whole: trends, the heat map and gaps."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import urlencode

from intel_pipeline.clock import week_start
from intel_pipeline.demand import Signal
from intel_pipeline.insights.demand import recent_demand
from intel_pipeline.insights.overview import counted_demand
from intel_pipeline.insights.queries import analysis_notes
from intel_pipeline.insights.snapshots import weekly_counts
from intel_pipeline.reports import charts, citations
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.model import ConsolePath, Item, Section, Span, badge, joined, line
from intel_pipeline.reports.wording import short_date
from intel_pipeline.text.wording import counted

HEAT_WEEKS = 8
MOST_TRENDS = 4
MOST_CATEGORIES = 8
MOST_LISTED = 3


def trends_section(context: ReportContext) -> Section:
    trends = context.of_type("trend")[:MOST_TRENDS]
    if not trends:
        notes = analysis_notes(context.conn, context.analysed_on) if context.analysed_on else []
        return Section("Trends", [], line(" ".join(["Nothing rose or fell by more than chance explains.", *notes])))
    items = [
        Item(
            [
                joined(
                    citations.headline(trend),
                    badge(str(trend.direction)),
                    charts.sparkline(trend.details["weekly"][-13:]),
                    by=" ",
                ),
                line(trend.summary),
            ],
            {trend.id: str(trend.direction)},
        )
        for trend in trends
    ]
    series = {
        trend.details.get("name") or context.category(trend.details["topic"]): trend.details["weekly"]
        for trend in trends
    }
    return Section("Trends", items, chart=charts.trend_chart(series, context.as_of))


def buyers_by_week(context: ReportContext) -> dict[str, list[int]]:
    """For each category that had demand, oldest week first."""
    last = week_start(context.as_of)
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * HEAT_WEEKS)
    for row in weekly_counts(context.conn, last - timedelta(weeks=HEAT_WEEKS - 1), last, context.as_of):
        if row.buyers:
            counts[row.category][(row.week - last).days // 7 - 1] = row.buyers
    return dict(sorted(counts.items(), key=lambda item: (-item[1][-1], -sum(item[1]), item[0])))


def heat_section(context: ReportContext) -> Section:
    by_slug = buyers_by_week(context)
    counts = {context.category(slug): series for slug, series in by_slug.items()}
    if not counts:
        return Section("Category heat map", [])
    hottest, items = max(map(max, counts.values())), []
    demand = recent_demand(context.conn, context.as_of, context.profile)
    this_week = [signal for signal in demand if signal.day >= week_start(context.as_of)]
    for slug, series in list(by_slug.items())[:MOST_CATEGORIES]:
        now, before = series[-1], series[-2]
        moved = "as the week before" if now == before else f"{'up' if now > before else 'down'} from {before}"
        link = _demand_url(context, slug, this_week) if now else None
        buyers = line(f" {context.category(slug)}: ", Span(counted(now, "buyer"), link), f", {moved}")
        items.append(Item([line(charts.heat_strip(series, hottest), buyers)]))
    mondays = [week_start(context.as_of) - timedelta(weeks=age) for age in reversed(range(HEAT_WEEKS))]
    chart = charts.heat_map(counts, [short_date(monday, monday) for monday in mondays], "Buyers a week")
    intro = (
        f"Buyers with new demand in each of the last {HEAT_WEEKS} weeks. These are plain counts, which also move "
        f"with coverage."
    )
    return Section("Category heat map", items, line(intro), chart=chart)


def _demand_url(context: ReportContext, category: str, demand: Sequence[Signal]) -> str:
    mark = context.keep("demand", counted_demand([one for one in demand if one.category == category], {}))
    asked = {"day": context.as_of, "topic": f"category:{category}", "week": week_start(context.as_of), "count": mark}
    return ConsolePath(f"/market/demand?{urlencode(asked)}")


def gaps_section(context: ReportContext, only_news: bool = True) -> Section:
    gaps = [
        gap
        for gap in context.of_type("gap")
        if gap.details["in_target"] and not (only_news and context.history.state(gap.id) == gap.details["movement"])
    ]
    items = [
        Item([citations.headline(gap), line(gap.summary)], {gap.id: gap.details["movement"]})
        for gap in gaps[:MOST_LISTED]
    ]
    return Section("Where demand outruns known supply", items)
