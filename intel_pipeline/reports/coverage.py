"""What a report could not see: sources that failed or fell silent, and analysis that did not run."""

from collections import defaultdict
from datetime import date, timedelta

from sqlalchemy import Row, func, select

from intel_pipeline.clock import day_end
from intel_pipeline.coverage.reading import percent, read_coverage
from intel_pipeline.reports.context import ReportContext
from intel_pipeline.reports.model import ConsolePath, Item, Line, Section, Span, line, strong
from intel_pipeline.reports.wording import short_date
from intel_pipeline.sources.connectors import is_fetched
from intel_pipeline.sources.overview import in_words, named_or_counted, usual_gaps
from intel_pipeline.store.tables.facts import facts, versions
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.tables.sources import collections, sources
from intel_pipeline.store.views import signals_as_of
from intel_pipeline.text.wording import counted

MOST_NAMED = 15
WEEK = timedelta(days=7)

_UNFINISHED = {"failed": "Failed", "incomplete": "Read in part", "throttled": "Throttled", "running": "Still running"}
_NOT_ACTIVE = {"paused": "Paused", "disabled": "Disabled"}
_UNWELL = {"ORANGE": "Stale or changed", "RED": "Answering, but broken"}


def missing_sources(context: ReportContext, first_day: date) -> dict[str, list[Row]]:
    """Sources by the reason that they are missing from `first_day` to the report's day."""
    conn, as_of = context.conn, context.as_of
    stored = conn.execute(select(sources).order_by(sources.c.priority.desc(), sources.c.slug)).all()
    gaps = usual_gaps(conn, stored)
    reach = min(first_day, as_of - max([WEEK, *gaps.values()]))
    attempts: dict[str, dict[date, str]] = defaultdict(dict)
    recent = collections.c.day.between(reach, as_of) & (collections.c.status != "skipped")
    for slug, day, status in conn.execute(select(*collections.c["source", "day", "status"]).where(recent)):
        attempts[slug][day] = status
    in_period = facts.c.published_on.between(min(first_day, as_of - WEEK), as_of)
    has_news = select(notices.c.source, func.bool_or(in_period)).join_from(versions, notices).group_by(notices.c.source)
    publishing = dict(conn.execute(has_news).all())
    missing = defaultdict(list)
    for source in stored:
        if _is_collected(source, as_of, bool(attempts[source.slug])):
            reason = _reason(source, attempts[source.slug], first_day, as_of, gaps[source.slug])
        else:
            silent = source.side == "demand" and not publishing.get(source.slug, True)
            reason = "Stored, but nothing dated in these days" if silent else None
        if reason:
            missing[reason].append(source)
    return missing


def coverage_section(context: ReportContext, missing: dict[str, list[Row]]) -> Section:
    items = [
        Item([line(strong(f"{reason}:"), " ", named_or_counted(found, MOST_NAMED, in_words))])
        for reason, found in missing.items()
    ]
    return Section("Missing sources", items, intro=_unfinished_work(context))


def missing_count(missing: dict[str, list[Row]]) -> str | None:
    count = sum(map(len, missing.values()))
    return f"{counted(count, 'source is', 'sources are')} missing." if count else None


def footer(context: ReportContext, report_url: str) -> list[Line]:
    example = "Ranked for the example company profile: write yours under Setup. " * context.profile.is_example
    counted_from = f"Days left count from {short_date(context.as_of, context.as_of)}. "
    status = Span("Source status", ConsolePath("/status"))
    links = (Span("Full report", report_url), " · ", status, " · ", Span("Coverage", ConsolePath("/coverage")))
    return [line(example, counted_from, _whom_we_watch(context), *links)]


def _whom_we_watch(context: ReportContext) -> str:
    whole = read_coverage(context.conn).whole
    if not whole.watched:
        return "Buyers are counted only in portals and imported files: no government's own site is watched. "
    people = f", home to {percent(whole.share)} of the people" if whole.people else ""
    watched = counted(whole.watched, "government")
    return f"Buyers are counted among the {watched} that we watch{people}, and in portals and imported files. "


def _is_collected(source: Row, as_of: date, attempted: bool) -> bool:
    """Whether we were collecting it by then. Otherwise its notices came from a file, or from a later look back."""
    if not is_fetched(source) or source.status not in ("active", *_NOT_ACTIVE):
        return False
    return attempted or source.created_at < day_end(as_of)


def _reason(source: Row, attempts: dict[date, str], first_day: date, as_of: date, usual_gap: timedelta) -> str | None:
    since = as_of - usual_gap if usual_gap.days > 1 else first_day
    statuses = [status for day, status in sorted(attempts.items()) if day >= min(since, first_day)]
    if source.status in _NOT_ACTIVE and attempts.get(as_of) != "complete":
        return _NOT_ACTIVE[source.status]
    if not statuses:
        return "Not collected"
    return _UNFINISHED.get(statuses[-1]) or _UNWELL.get(source.health)


def _unfinished_work(context: ReportContext) -> Line:
    signal, as_of = signals_as_of(context.as_of), context.as_of
    waiting = context.conn.scalar(select(func.count()).select_from(signal).where(signal.c.relevant.is_(None)))
    notes = [f"{counted(waiting, 'signal')} had not been categorised yet."] if waiting else []
    if context.analysed_on is None:
        notes.append("No analysis has run, so there are no insights.")
    elif context.analysed_on < as_of:
        notes.append(f"The insights are those of {short_date(context.analysed_on, as_of)}, the last day analysed.")
    return line(" ".join(notes))
