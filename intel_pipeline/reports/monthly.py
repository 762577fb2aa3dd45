"""The monthly brief: product bets, earlier predictions against what happened, and shifts in the landscape."""

from collections import Counter
from datetime import timedelta

from sqlalchemy import Engine, select

from intel_pipeline.clock import day_end, day_start
from intel_pipeline.governments.aliases import resolve_buyer_id
from intel_pipeline.insights.forecasts import judged_forecasts, latest_forecasts
from intel_pipeline.insights.model import Insight
from intel_pipeline.insights.outcomes import current_outcomes
from intel_pipeline.reports import citations, coverage, market
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.introductions import LOWEST_SCORE, problems_to_back, score_line
from intel_pipeline.reports.model import Item, Report, Section, Span, joined, line, without_empty
from intel_pipeline.reports.moves import move_items
from intel_pipeline.reports.narrative import OPENING, Finding, narrate
from intel_pipeline.reports.needs import market_section
from intel_pipeline.reports.pursuits import bought_section, renewals_section, tally, to_win_section
from intel_pipeline.reports.store import load_report, report_link, reports_between
from intel_pipeline.reports.wording import period
from intel_pipeline.store.tables.insights import category_snapshots
from intel_pipeline.store.tables.vendors import vendors
from intel_pipeline.text.wording import counted, listed
from intel_pipeline.vendors.registry import bundled_vendors

MOST_BETS = 3
MOST_PURSUITS = 5
STILL_FRESH, A_MONTH = timedelta(days=90), timedelta(days=31)
MOST_FORECASTS = 5
MOST_CATEGORIES = 5
_VERDICTS = {"within": "within the range", "above": "above the range", "below": "below the range"}


def write_monthly(db: Engine, context: ReportContext) -> Report:
    as_of, first_day = context.as_of, context.as_of.replace(day=1)
    weeklies = reports_between(context.conn, "weekly", first_day, as_of)
    backed = Counter(id for weekly in weeklies for id in weekly.facts["problems"])
    bets = _bets(context, backed)
    findings = [_finding(bet, backed[bet.id], len(weeklies)) for bet in bets]
    findings += [
        Finding(one.id, f"{one.title}. {one.summary}", one.internal)
        for one in context.of_type("trend")[:3] + context.of_type("gap")[:3]
    ]
    story = narrate(db, findings)
    missing = coverage.missing_sources(context, first_day)
    opening = story.get(OPENING) or (
        f"{counted(len(bets), 'product bet')} with several buyers behind {'it' if len(bets) == 1 else 'each'}."
        if bets
        else "No need has enough of our target governments behind it to recommend a product bet."
    )
    backing = [_bet(context, bet, story.get(bet.id) or found.text) for bet, found in zip(bets, findings, strict=False)]
    to_win = to_win_section(context, MOST_PURSUITS, STILL_FRESH)
    bought, renewals = bought_section(context, MOST_PURSUITS, A_MONTH), renewals_section(context, MOST_PURSUITS)
    sections = without_empty(
        Section("Recommended product bets", backing, numbered=True),
        to_win,
        renewals,
        bought,
        market_section(context),
        Section(
            "Outside our target governments",
            [] if bets else problems_to_back(context, in_target=False, most=MOST_BETS),
        ),
        _predictions(context),
        _outlook(context),
        market.trends_section(context),
        _demand_and_supply(context),
        market.gaps_section(context, only_news=False),
        Section("Shifts among vendors", [*_entrants(context), *move_items(context, 3, as_of - first_day)]),
        coverage.coverage_section(context, missing),
    )
    author = (
        "Written by a language model; its numbers and citations were checked." if story else "Written from a template."
    )
    return Report(
        kind="monthly",
        as_of=as_of,
        title=f"Monthly brief, {period(first_day, as_of)}",
        summary=joined(opening, tally(context), coverage.missing_count(missing), by=" "),
        sections=sections,
        footer=[line(author), *coverage.footer(context, report_link("monthly", as_of))],
        facts={
            "bets": [{"id": bet.id, "need": bet.details["need"], "buyer_ids": _buyer_ids(bet)} for bet in bets],
            "written_by": "llm" if story else "template",
            "replaces": context.history.refused,
        },
    )


def _bets(context: ReportContext, backed: Counter[str]) -> list[Insight]:
    """One buyer's bid is a sale. A product needs several, so urgency does not rank these."""

    def lasting_worth(found: Insight) -> float:
        parts = found.details["parts"]
        return parts["frequency"] * parts["fit"] * parts["feasibility"] * (1 + 0.1 * backed[found.id])

    shared = [
        found
        for found in context.of_type("opportunity")
        if found.details["in_target"] and found.details["buyers"] > 1 and not context.is_general(found.categories)
    ]
    return [
        found for found in sorted(shared, key=lasting_worth, reverse=True) if 100 * lasting_worth(found) >= LOWEST_SCORE
    ][:MOST_BETS]


def _finding(bet: Insight, times_backed: int, weeks: int) -> Finding:
    backed = (
        f" Backed in {times_backed} of {counted(weeks, 'weekly synthesis', 'weekly syntheses')}."
        if times_backed
        else ""
    )
    return Finding(bet.id, f"{bet.details['supply']} {bet.details['reasons']['fit']}{backed}", bet.internal, bet.title)


def _bet(context: ReportContext, bet: Insight, why: str) -> Item:
    evidence = citations.citations(context, bet.details["evidence"], most=2)
    return Item([citations.headline(bet), line(why), score_line(bet), *evidence], {bet.id: "bet"})


def _buyer_ids(opportunity: Insight) -> list[str]:
    return [cited["buyer_id"] for cited in opportunity.details["evidence"] if cited["buyer_id"]]


def _predictions(context: ReportContext) -> Section:
    earlier = load_report(context.conn, "monthly", context.as_of.replace(day=1) - timedelta(days=1))
    now, decided, items = {found.id: found for found in context.insights}, current_outcomes(context.conn), []
    for bet in earlier.facts["bets"] if earlier else ():
        counted_then = {resolve_buyer_id(context.conn, buyer_id) for buyer_id in bet["buyer_ids"]}
        joined_since = set(_buyer_ids(now[bet["id"]])) - counted_then if bet["id"] in now else set()
        happened = (
            f"{counted(len(joined_since), 'more buyer')} asked for it"
            if joined_since
            else "no further buyer asked for it"
        )
        decision = f"; we marked it {decided[bet['id']].status.replace('_', ' ')}" if bet["id"] in decided else ""
        items.append(
            Item(
                [
                    line(
                        "Last month's bet on ",
                        Span(bet["need"], citations.insight_url(bet["id"])),
                        f": {happened}{decision}.",
                    )
                ]
            )
        )
    judged = {
        one.category: one
        for one in judged_forecasts(context.conn, context.as_of)
        if one.actual is not None and (one.last_week - one.first_week).days >= 21
    }
    for one in sorted(judged.values(), key=lambda one: -one.expected)[:MOST_FORECASTS]:
        weeks = period(one.first_week, one.last_week + timedelta(days=6))
        outcome = (
            f"forecast {one.expected:.0f} signals ({one.low:.0f} to {one.high:.0f}), and {one.actual} came: "
            f"{_VERDICTS[one.verdict]}."
        )
        items.append(Item([line(f"{context.category(one.category)}, {weeks}: {outcome}")]))
    return Section(
        "Earlier predictions against what happened",
        items,
        [] if items else line("No earlier bet or forecast has come due yet."),
    )


def _outlook(context: ReportContext) -> Section:
    items = [
        Item(
            [
                line(
                    f"{context.category(one.category)}: about {one.expected:.0f} signals ({one.low:.0f} to "
                    f"{one.high:.0f})."
                )
            ]
        )
        for one in latest_forecasts(context.conn, context.as_of)[:MOST_FORECASTS]
    ]
    return Section("Forecast for the next four weeks", items)


def _demand_and_supply(context: ReportContext) -> Section:
    """From the stored snapshots of the weeks that ended in the month."""
    week, to_sunday = category_snapshots.c.week, timedelta(days=6)
    in_month = week.between(context.as_of.replace(day=1) - to_sunday, context.as_of - to_sunday)
    snapshots = context.conn.execute(select(category_snapshots).where(in_month).order_by(week)).all()
    demand, supply = Counter[str](), {}
    for snapshot in snapshots:
        demand[snapshot.category] += snapshot.signals
        supply[snapshot.category] = counted(snapshot.vendors, "known vendor")
    items = [
        Item([line(f"{context.category(slug)}: {counted(signals, 'signal')}, {supply[slug]}.")])
        for slug, signals in (+demand).most_common(MOST_CATEGORIES)
    ]
    weeks = counted(len({snapshot.week for snapshot in snapshots}), "full week")
    return Section("Demand and supply by category", items, line(f"From {weeks} on record." if items else None))


def _entrants(context: ReportContext) -> list[Item]:
    this_month = vendors.c.added_at.between(day_start(context.as_of.replace(day=1)), day_end(context.as_of))
    is_news = ~vendors.c.portfolio & vendors.c.id.not_in([vendor.id for vendor in bundled_vendors()])
    names = context.conn.scalars(select(vendors.c.name).where(this_month, is_news).order_by(vendors.c.name)).all()
    return [Item([line(f"New in the registry: {listed(names, 8)}.")])] if names else []
