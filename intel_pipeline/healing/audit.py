"""Judges each active source's day on five dimensions, from what collection stored."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import Connection, Engine, Row, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.healing import pages
from intel_pipeline.healing.findings import Finding, worst
from intel_pipeline.healing.incidents import track_incidents
from intel_pipeline.healing.queries import Health, rule_versions
from intel_pipeline.healing.structure import describe_change
from intel_pipeline.healing.volume import CountFinding, judge_counts, judge_filling
from intel_pipeline.records import Source
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.facts import VERSION, versions
from intel_pipeline.store.tables.health import source_health
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.tables.sources import collections, fetches

HISTORY = timedelta(days=60)
FEWEST_FETCHES = 5
EMPTY_SHARE = 0.98

Fetches = Sequence[Row]


def audit_day(db: Engine, day: date) -> list[Health]:
    """Stores verdicts and opens or closes incidents. It sends nothing and disables nothing."""
    with db.begin() as conn:
        lock_transaction(conn, "audit")
        active = list_sources(conn, "active")
        judged = [health for source in active if (health := _judge(conn, source, day))]
        for health in judged:
            findings = {name: {"verdict": one.verdict, "detail": one.detail} for name, one in health.findings.items()}
            values = {
                "verdict": health.verdict,
                "findings": findings,
                "fetch_id": health.fetch_id,
                "audited_at": func.now(),
            }
            new = insert(source_health).values(source=health.source, day=day, **values)
            conn.execute(new.on_conflict_do_update(index_elements=["source", "day"], set_=values))
        track_incidents(conn, judged, {source.slug: source for source in active})
    return judged


def _judge(conn: Connection, source: Source, day: date) -> Health | None:
    """None for a source that was not asked, or only throttled."""
    asked = _fetches(conn, source, day)
    if not asked:
        return None
    count = _record_count(conn, source, day)
    findings = {
        "fetch_success": _fetch_success(conn, source, day, asked),
        "record_count": count,
        "usable_pages": _usable_pages(asked, count.expected),
        "field_coverage": _field_coverage(conn, source, day),
        "structure": _structure(conn, source, day, [fetch for fetch in asked if fetch.is_list]),
    }
    saved = [fetch.id for fetch in asked if fetch.raw_hash and fetch.is_list]
    return Health(source.slug, day, findings, saved[-1] if saved else None)


def _fetches(conn: Connection, source: Source, day: date) -> Fetches:
    query = select(
        *fetches.c["id", "outcome", "records", "raw_hash", "error", "url"], pages.IS_LIST_PAGE.label("is_list")
    )
    counted = (fetches.c.source == source.slug) & (fetches.c.day == day) & (fetches.c.outcome != "throttled")
    return conn.execute(query.where(counted).order_by(fetches.c.id)).all()


def _fetch_success(conn: Connection, source: Source, day: date, asked: Fetches) -> Finding:
    failed = [fetch for fetch in asked if fetch.outcome == "failed"]
    detail = f"{len(asked) - len(failed)} of {len(asked)} fetches succeeded"
    detail += f"; usually all do. Last cause: {failed[-1].error}." if failed else "."
    if not _mostly_failed(source, asked):
        return Finding("YELLOW" if len(failed) > 0.1 * len(asked) else "GREEN", detail)
    day_before = conn.scalar(
        select(func.max(fetches.c.day)).where(fetches.c.source == source.slug, fetches.c.day < day)
    )
    # A source that backs off may skip a day.
    is_second_day = (
        day_before and (day - day_before).days <= 7 and _mostly_failed(source, _fetches(conn, source, day_before))
    )
    return Finding("RED" if is_second_day else "ORANGE", detail)


def _mostly_failed(source: Source, asked: Fetches) -> bool:
    """Of the list pages. A daily source whose retry worked has lost nothing."""
    outcomes = [fetch.outcome for fetch in asked if fetch.is_list]
    if not outcomes or (source.frequency != "hourly" and outcomes[-1] != "failed"):
        return False
    return outcomes.count("failed") >= len(outcomes) / 2


def _record_count(conn: Connection, source: Source, day: date) -> CountFinding:
    history = HISTORY * (2 if source.frequency == "weekly" else 1)
    whole = (collections.c.status == "complete") & collections.c.day.between(day - history, day)
    counts: dict[date, int] = dict(
        conn.execute(select(*collections.c["day", "records"]).where(collections.c.source == source.slug, whole)).all()
    )
    unfinished = CountFinding("GREEN", "The crawl did not reach its end, so its count is not judged.")
    return judge_counts(counts, source.country).get(day, unfinished)


def _usable_pages(asked: Fetches, expected: float | None) -> Finding:
    completed = [fetch for fetch in asked if fetch.outcome != "failed"]
    empty = sum(not fetch.records and fetch.outcome != "unchanged" for fetch in completed)
    is_alarming = len(completed) >= FEWEST_FETCHES and empty >= EMPTY_SHARE * len(completed)
    is_sparse = expected is not None and expected < 1
    return Finding(
        "ORANGE" if is_alarming and not is_sparse else "GREEN",
        f"{empty} of {len(completed)} completed fetches had no usable record.",
    )


def _field_coverage(conn: Connection, source: Source, day: date) -> Finding:
    version = VERSION
    fields = {
        "buyer": version.buyer.is_not(None),
        "description": version.text != "",
        "deadline": version.stated.has_key("deadline"),
        "codes": func.cardinality(version.codes) > 0,
    }
    query = select(
        version.day, version.notice_type, func.count(), *(func.count().filter(test) for test in fields.values())
    )
    query = query.join_from(versions, notices).where(
        notices.c.source == source.slug,
        version.day.between(day - HISTORY, day),
        notices.c.via_keyword.is_(None),  # A search may bring years of records in an older shape.
    )
    series: dict[str, dict[date, tuple[int, int]]] = defaultdict(dict)
    for collected_on, notice_type, total, *filled in conn.execute(query.group_by(version.day, version.notice_type)):
        for name, count in zip(fields, filled, strict=True):
            series[f"The {name}" + (f" of {notice_type!r}" if notice_type else "")][collected_on] = (count, total)
    return worst(
        [Finding("GREEN", "Fields are filled as usual."), *(judge_filling(days, what) for what, days in series.items())]
    )


def _structure(conn: Connection, source: Source, day: date, listed: Fetches) -> Finding:
    answered = [fetch for fetch in listed if fetch.outcome != "failed"]
    unparsable = [fetch for fetch in answered if fetch.outcome == "wrong_shape"]
    if unparsable and len(unparsable) == len(answered):
        return Finding(
            "RED", f"None of its {len(answered)} pages could be parsed; usually all can. Cause: {unparsable[-1].error}."
        )
    if unparsable and answered[-1] in unparsable:
        return Finding("ORANGE", f"Its newest page could not be parsed: {unparsable[-1].error}.")
    change = _shape_change(conn, source, day, answered[-1]) if answered and not unparsable else None
    return (
        Finding("ORANGE", f"The structure changed: {change}.")
        if change
        else Finding("GREEN", "The structure is as before.")
    )


def _shape_change(conn: Connection, source: Source, day: date, newest: Row) -> str | None:
    same_page = func.split_part(fetches.c.url, "?", 1) == newest.url.partition("?")[0]
    earlier = conn.execute(pages.saved_pages(source.slug).where(fetches.c.day < day, same_page).limit(1)).first()
    # Coming back from an unparsable page, or with repaired rules, is not punished.
    if earlier is None or earlier.outcome == "wrong_shape" or earlier.raw_hash == newest.raw_hash:
        return None
    if any(
        version.version > 1 and (version.fetch_id or 0) >= earlier.id for version in rule_versions(conn, source.slug)
    ):
        return None
    before, after = saved_reply(conn, earlier.id), saved_reply(conn, newest.id)
    if before is None or after is None or not (earlier.records and newest.records):
        return None
    with before.body, after.body:
        return describe_change(before, after)
