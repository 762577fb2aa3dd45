"""The weekly synthesis: what to back, whom to introduce, and how the market moved."""

from datetime import timedelta

from intel_pipeline.clock import week_start
from intel_pipeline.insights.outcomes import open_follow_ups
from intel_pipeline.reports import citations, coverage, market
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.introductions import (
    LOWEST_SCORE,
    introductions,
    problems_to_back,
    score_line,
    stands_as_a_problem,
)
from intel_pipeline.reports.model import Item, Line, Report, Section, Span, command, joined, line, without_empty
from intel_pipeline.reports.moves import move_items
from intel_pipeline.reports.pursuits import bought_section, renewals_section, tally, to_win_section
from intel_pipeline.reports.store import report_link
from intel_pipeline.reports.wording import period, sentence
from intel_pipeline.text.wording import counted, listed
from intel_pipeline.vendors.startups import list_startups

MOST_LISTED = 4
MOST_PURSUITS = 4
STILL_FRESH, JUST_NOW = timedelta(days=45), timedelta(days=15)
_NO_PORTFOLIO = "There is no startup to introduce. Add your portfolio with "


def write_weekly(context: ReportContext) -> Report:
    as_of, monday = context.as_of, week_start(context.as_of)
    opportunities = [found for found in context.of_type("opportunity") if not context.is_general(found.categories)]
    meetings = introductions(context)
    problems = problems_to_back(context)
    to_win = to_win_section(context, MOST_PURSUITS, STILL_FRESH)
    bought, renewals = bought_section(context, MOST_PURSUITS, JUST_NOW), renewals_section(context, MOST_PURSUITS)
    others = problems_to_back(context, in_target=False, most=2 if problems else MOST_LISTED)
    missing = coverage.missing_sources(context, monday)
    has_portfolio = bool(list_startups(context.conn))
    hint = (
        line(_NO_PORTFOLIO, command("intel vendors import"), ".")
        if problems and not (meetings or has_portfolio)
        else []
    )
    sections = without_empty(
        Section("Problems to back", problems, numbered=True),
        Section("Introductions to make", meetings, hint, numbered=True),
        to_win,
        renewals,
        bought,
        market.trends_section(context),
        Section("New opportunity scores", _new_scores(context)),
        market.heat_section(context),
        market.gaps_section(context),
        Section("Competitor moves", move_items(context, 3, timedelta(days=7))),
        Section("Outside our target governments", others),
        Section("Follow-ups that are due", _follow_ups(context)),
        coverage.coverage_section(context, missing),
    )
    return Report(
        kind="weekly",
        as_of=as_of,
        title=f"Weekly synthesis, {period(monday, as_of)}",
        summary=joined(
            _summary(len(problems), len(meetings), len(others)), tally(context), coverage.missing_count(missing), by=" "
        ),
        sections=sections,
        footer=coverage.footer(context, report_link("weekly", as_of)),
        facts={"problems": [id for item in problems for id in item.shown], "replaces": context.history.refused},
        passed_over={found.id: f"{found.score:.0f}" for found in opportunities},
    )


def _new_scores(context: ReportContext) -> list[Item]:
    new = [
        found
        for found in context.of_type("opportunity")
        if found.details["in_target"]
        and found.id not in context.history.weighed
        and not context.is_general(found.categories)
        and found.score >= LOWEST_SCORE / 2
        and stands_as_a_problem(context, found)
    ]
    return [
        Item([citations.headline(found), score_line(found)], {found.id: f"{found.score:.0f}"})
        for found in new[:MOST_LISTED]
    ]


def _follow_ups(context: ReportContext) -> list[Item]:
    return [
        Item(
            [
                line(
                    Span(due.title, citations.insight_url(due.insight_id)),
                    f": {due.status.replace('_', ' ')} {due.after_days} days ago. How did it go?",
                )
            ]
        )
        for due in open_follow_ups(context.conn, context.as_of)[:MOST_LISTED]
    ]


def _summary(problems: int, meetings: int, others: int) -> Line:
    if not (problems or meetings):
        elsewhere = f" Other buyers show {counted(others, 'need')} worth a look." if others else ""
        return line(
            f"A quiet week for problems to back and introductions: our target governments show none.{elsewhere}"
        )
    parts = [f"{counted(problems, 'problem')} to back"] * bool(problems) + [
        f"{counted(meetings, 'introduction')} to make"
    ] * bool(meetings)
    return line(sentence(listed(parts)))
