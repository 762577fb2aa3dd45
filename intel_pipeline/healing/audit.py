"""Judges each active source's day on five dimensions, from what collection stored."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, Engine, Row, func
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.healing.evidence import Evidence, read_evidence
from intel_pipeline.healing.findings import Finding, worst
from intel_pipeline.healing.incidents import track_incidents
from intel_pipeline.healing.queries import Health
from intel_pipeline.healing.structure import describe_change
from intel_pipeline.healing.volume import CountFinding, judge_counts, judge_filling
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.connectors.meetings import MeetingConnector
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.health import source_health

FEWEST_FETCHES = 5
EMPTY_SHARE = 0.98
LONG_RECESS_DAYS = 50

Fetches = Sequence[Row]


def audit_day(db: Engine, day: date) -> list[Health]:
    """Stores verdicts and opens or closes incidents. It sends nothing and disables nothing."""
    with db.begin() as conn:
        lock_transaction(conn, "audit")
        active, stored = {source.slug: source for source in list_sources(conn, "active")}, read_evidence(conn, day)
        asked = {slug: stored[slug] for slug in active if stored[slug].asked}
        judged = [_judge(conn, active[slug], day, evidence) for slug, evidence in asked.items()]
        _store(conn, judged)
        unanswered = {slug for slug, evidence in asked.items() if evidence.asked[-1].http_status is None}
        track_incidents(conn, day, judged, active, unanswered)
    return judged


def _store(conn: Connection, judged: Sequence[Health]) -> None:
    rows = [
        {
            "source": health.source,
            "day": health.day,
            "verdict": health.verdict,
            "findings": {name: {"verdict": one.verdict, "detail": one.detail} for name, one in health.findings.items()},
            "fetch_id": health.fetch_id,
        }
        for health in judged
    ]
    new = insert(source_health)
    again = {name: new.excluded[name] for name in ("verdict", "findings", "fetch_id")} | {"audited_at": func.now()}
    if rows:
        conn.execute(new.on_conflict_do_update(index_elements=["source", "day"], set_=again), rows)


def _judge(conn: Connection, source: Source, day: date, evidence: Evidence) -> Health:
    count = _record_count(source, day, evidence)
    filling = (judge_filling(days, what) for what, days in evidence.filling.items())
    findings = {
        "fetch_success": _fetch_success(source, evidence),
        "record_count": count,
        "usable_pages": _usable_pages(evidence.asked, count.expected),
        "field_coverage": worst([Finding("GREEN", "Fields are filled as usual."), *filling]),
        "structure": _structure(conn, evidence),
    }
    saved = [fetch.id for fetch in evidence.asked if fetch.raw_hash and fetch.is_list]
    return Health(source.slug, day, findings, saved[-1] if saved else None)


def _fetch_success(source: Source, evidence: Evidence) -> Finding:
    asked = evidence.asked
    failed = [fetch for fetch in asked if fetch.outcome == "failed"]
    detail = f"{len(asked) - len(failed)} of {len(asked)} fetches succeeded"
    detail += f"; usually all do. Last cause: {failed[-1].error}." if failed else "."
    if not _mostly_failed(source, asked):
        return Finding("YELLOW" if len(failed) > 0.1 * len(asked) else "GREEN", detail)
    return Finding("RED" if _mostly_failed(source, evidence.asked_before) else "ORANGE", detail)


def _mostly_failed(source: Source, asked: Fetches) -> bool:
    """Of the list pages. A daily source whose retry worked has lost nothing."""
    outcomes = [fetch.outcome for fetch in asked if fetch.is_list]
    if not outcomes or (source.frequency != "hourly" and outcomes[-1] != "failed"):
        return False
    return outcomes.count("failed") >= len(outcomes) / 2


def _record_count(source: Source, day: date, evidence: Evidence) -> CountFinding:
    if issubclass(declared_by(source), MeetingConnector):
        return _council_count(day, evidence)
    unfinished = CountFinding("GREEN", "The crawl did not reach its end, so its count is not judged.")
    return judge_counts(evidence.counts, source.country).get(day, unfinished)


def _council_count(day: date, evidence: Evidence) -> CountFinding:
    """A council owes nothing between meetings or in a recess, so a long silence is noted and opens no incident."""
    since = max((one for one, count in evidence.counts.items() if count), default=min(evidence.counts, default=day))
    if (silent := (day - since).days) >= LONG_RECESS_DAYS:
        return CountFinding("YELLOW", f"No agenda item in {silent} days or more. It may have moved.", 0)
    return CountFinding("GREEN", f"{evidence.counts.get(day, 0):,} records. A council has none between meetings.", 0)


def _usable_pages(asked: Fetches, expected: float | None) -> Finding:
    completed = [fetch for fetch in asked if fetch.outcome != "failed"]
    empty = sum(not fetch.records and fetch.outcome != "unchanged" for fetch in completed)
    is_alarming = len(completed) >= FEWEST_FETCHES and empty >= EMPTY_SHARE * len(completed)
    is_sparse = expected is not None and expected < 1
    return Finding(
        "ORANGE" if is_alarming and not is_sparse else "GREEN",
        f"{empty} of {len(completed)} completed fetches had no usable record.",
    )


def _structure(conn: Connection, evidence: Evidence) -> Finding:
    answered = [fetch for fetch in evidence.asked if fetch.is_list and fetch.outcome != "failed"]
    unparsable = [fetch for fetch in answered if fetch.outcome == "wrong_shape"]
    if unparsable and len(unparsable) == len(answered):
        return Finding(
            "RED", f"None of its {len(answered)} pages could be parsed; usually all can. Cause: {unparsable[-1].error}."
        )
    if unparsable and answered[-1] in unparsable:
        return Finding("ORANGE", f"Its newest page could not be parsed: {unparsable[-1].error}.")
    change = _shape_change(conn, evidence, answered[-1]) if answered and not unparsable else None
    return (
        Finding("ORANGE", f"The structure changed: {change}.")
        if change
        else Finding("GREEN", "The structure is as before.")
    )


def _shape_change(conn: Connection, evidence: Evidence, newest: Row) -> str | None:
    earlier = evidence.earlier_page
    # Coming back from an unparsable page, or with repaired rules, is not punished.
    if earlier is None or earlier.outcome == "wrong_shape" or earlier.raw_hash == newest.raw_hash:
        return None
    if (evidence.repaired_at_fetch or 0) >= earlier.id or not (earlier.records and newest.records):
        return None
    before, after = saved_reply(conn, earlier.id), saved_reply(conn, newest.id)
    if before is None or after is None:
        return None
    with before.body, after.body:
        return describe_change(before, after)
