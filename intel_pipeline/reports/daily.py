"""The daily digest: five minutes' reading."""

from collections.abc import Iterator
from datetime import date, timedelta

from intel_pipeline.demand import LIVE_STAGES, Signal
from intel_pipeline.reports import coverage
from intel_pipeline.reports.bid_items import brief_item, full_item
from intel_pipeline.reports.bids import bids_by_id, choose, is_amendment, live_bids
from intel_pipeline.reports.citations import citations, headline
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.history import PASSED_OVER, stage_and_deadline
from intel_pipeline.reports.model import Item, Line, Report, Section, joined, line, without_empty
from intel_pipeline.reports.moves import alert_item, move_items, untold_alerts
from intel_pipeline.reports.pursuits import bought_section, renewals_section, to_win_section
from intel_pipeline.reports.store import report_link
from intel_pipeline.reports.wording import STAGE_NAMES, long_date, period, sentence, short_date
from intel_pipeline.text.wording import counted, listed

TOP = 3
MOST_DEADLINES = 5
MOST_MOVES = 2
MOST_RENEWALS = 2
SOON = timedelta(days=14)
LATE_ARRIVAL = timedelta(days=7)  # Sources and outages deliver some notices days after their date.
LONGEST_CATCH_UP = timedelta(days=30)


def write_daily(context: ReportContext) -> Report:
    as_of, first_day = context.as_of, _first_day(context)
    live = live_bids(context)
    ours = [bid for bid in live if bid.in_target]
    theirs = [bid for bid in live if not bid.in_target]
    new_ours, new_theirs = _new(context, ours, first_day), _new(context, theirs, first_day)

    # An item takes the first place that asks for it, so the order here is one of precedence.
    top = choose(context, new_ours, TOP)
    alerts = [alert_item(context, alert) for alert in untold_alerts(context)[:TOP]]
    changed = list(_changes(context))[:MOST_DEADLINES]
    others = choose(context, new_theirs, TOP)
    closing = choose(context, _closing_soon(context, ours), MOST_DEADLINES, one_a_buyer=False)
    news_since = as_of - first_day + LATE_ARRIVAL
    signs = to_win_section(context, TOP, news_since, with_bids=False)
    shared = _shared_needs(context)
    bought, renewals = bought_section(context, TOP, news_since), renewals_section(context, MOST_RENEWALS)
    moves = move_items(context, MOST_MOVES, SOON + (as_of - first_day))

    closing.sort(key=lambda bid: bid.due_on or as_of)
    elsewhere = Section("New from other buyers", [(brief_item if top else full_item)(context, bid) for bid in others])
    news = without_empty(
        Section("Urgent", alerts),
        Section("Top new signals", [full_item(context, bid) for bid in top], numbered=True) if top else elsewhere,
        signs,
        Section("What several buyers want", shared),
        renewals,
        bought,
        Section("Competitor moves", moves),
        Section("Deadlines coming up", [brief_item(context, bid) for bid in closing]),
        Section("Changed since we reported it", changed),
        *([elsewhere] if top else []),
    )
    missing = coverage.missing_sources(context, as_of)
    is_catch_up = first_day < as_of
    return Report(
        kind="daily",
        as_of=as_of,
        title=f"Catch-up digest, {period(first_day, as_of)}"
        if is_catch_up
        else f"Daily digest, {as_of:%A} {long_date(as_of)}",
        summary=joined(_summary(len(new_ours), len(new_theirs), bool(news)), coverage.missing_count(missing), by=" "),
        sections=news + without_empty(coverage.coverage_section(context, missing)),
        footer=coverage.footer(context, report_link("daily", as_of)),
        facts={
            "new": len(new_ours) + len(new_theirs),
            "leads": [bid.id for bid in top + others],
            "missing": [source.slug for found in missing.values() for source in found],
            "replaces": context.history.refused,
        },
        passed_over={bid.id: PASSED_OVER for bid in live if _published_since(bid, first_day - LATE_ARRIVAL)},
    )


def _first_day(context: ReportContext) -> date:
    """The report's own day, or the first day missed since the last digest that was sent."""
    history = context.history
    if history.last_day is None or not history.last_was_sent:
        return context.as_of
    return max(history.last_day + timedelta(days=1), context.as_of - LONGEST_CATCH_UP)


def _new(context: ReportContext, bids: list[Signal], first_day: date) -> list[Signal]:
    history = context.history
    if history.last_day is not None and history.last_day >= first_day - timedelta(days=1):
        since = first_day - LATE_ARRIVAL
    else:  # With no digest before it, the news is that since the last working day.
        since = first_day - timedelta(days={0: 3, 6: 2}.get(first_day.weekday(), 1))
    return [
        bid for bid in bids if _published_since(bid, since) and bid.id not in history.weighed and not is_amendment(bid)
    ]


def _published_since(bid: Signal, day: date) -> bool:
    return bid.published_on is not None and bid.published_on >= day


def _closing_soon(context: ReportContext, bids: list[Signal]) -> Iterator[Signal]:
    """One that was reported while its deadline was far off gets a single reminder, a week before it."""
    for bid in bids:
        if bid.due_on is None or bid.due_on - context.as_of > SOON:
            continue
        mention = context.history.reported.get(bid.id)
        if mention is None or (bid.due_on - mention.day > SOON and bid.due_on - context.as_of <= SOON / 2):
            yield bid


def _changes(context: ReportContext) -> Iterator[Item]:
    history = context.history
    for bid in bids_by_id(context, history.reported.keys() - context.used):
        stage, deadline = stage_and_deadline(history.reported[bid.id].state)
        if context.has_place(bid.id):
            continue
        if bid.stage != stage and bid.stage in (*LIVE_STAGES, "cancelled", "awarded"):
            note = f"before: {STAGE_NAMES.get(stage, 'no stage')}"
        elif bid.stage in LIVE_STAGES and bid.due_on != deadline:
            note = f"moved from {short_date(deadline, context.as_of)}" if deadline else "it had no deadline before"
        else:
            continue
        context.place(bid.id)
        yield brief_item(context, bid, note)


def _shared_needs(context: ReportContext) -> list[Item]:
    """Clusters that are new, or that another buyer has joined. Those of our own governments come first."""
    items: list[Item] = []
    for cluster in sorted(context.of_type("cluster"), key=lambda cluster: not cluster.details["in_target"]):
        details, before = cluster.details, context.history.state(cluster.id)
        if len(items) == TOP or context.is_general(cluster.categories) or details["buyers"] <= int(before or 0):
            continue
        notes = joined(
            f"up from {before}" if before else None,
            f"in {cluster.window_days} days" if cluster.window_days else None,
            None if details["in_target"] else "outside our target governments",
        )
        lines = [joined(headline(cluster), notes), *citations(context, details["evidence"])]
        items.append(Item(lines, {cluster.id: str(details["buyers"])}))
    return items


def _summary(ours: int, theirs: int, has_news: bool) -> Line:
    if not has_news:
        return line("A quiet day: no new RFI or bid worth your time, and nothing else has changed.")
    if not ours + theirs:
        return line("A quiet day for new RFIs and bids: there is none worth your time.")
    counts = [f"{ours or 'none'} from our target governments", *([f"{theirs} from other buyers"] if theirs else [])]
    return line(sentence(f"{counted(ours + theirs, 'new RFI or bid', 'new RFIs and bids')}: {listed(counts)}"))
