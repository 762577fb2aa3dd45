"""Troubles that an operator must hear of: each once, and then its recovery."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, Engine, func, select

from intel_pipeline import clock
from intel_pipeline.llm import budgets
from intel_pipeline.llm.costs import spend
from intel_pipeline.notify.alerts import alert
from intel_pipeline.operations.metrics import queues
from intel_pipeline.sources.outages import MOST_TOLD_APART, covered_by_outages
from intel_pipeline.sources.overview import standings
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.signals import notice_versions

MOST_WAITING = 1000
WAITING_FOR = timedelta(minutes=15)  # An import that is being worked through is no backlog.
CONFIDENCE_DROP = 0.1
FEWEST_LABELS = 30
_OPEN = "open_troubles"


@dataclass(frozen=True)
class Trouble:
    key: str
    title: str
    detail: str


def find_troubles(conn: Connection) -> list[Trouble]:
    return [*_silent_sources(conn), *_backlog(conn), *_overspend(conn), *_low_confidence(conn)]


def open_troubles(conn: Connection) -> list[str]:
    return [trouble["title"] for trouble in get_state(conn, _OPEN, {}).values()]


def raise_troubles(db: Engine, troubles: Sequence[Trouble]) -> None:
    """An episode is stored before its alert, whose key holds its start: a crash between the two repeats nothing."""
    link = settings_of(db).console_link("/status")
    with advisory_lock(db, _OPEN), db.begin() as conn:
        known = {one.key: {"since": clock.now().isoformat(), "title": one.title} for one in troubles}
        known |= get_state(conn, _OPEN, {})
        set_state(conn, _OPEN, known)
    for trouble in troubles:
        alert(db, f"trouble:{trouble.key}:{known[trouble.key]['since']}", trouble.title, trouble.detail, link=link)


def announce(db: Engine, troubles: Sequence[Trouble]) -> None:
    """These are all the troubles there are, so any other has recovered."""
    raise_troubles(db, troubles)
    link = settings_of(db).console_link("/status")
    with advisory_lock(db, _OPEN), db.begin() as conn:
        known = get_state(conn, _OPEN, {})
        for key in known.keys() - {trouble.key for trouble in troubles}:
            ended = known.pop(key)
            title = f"Recovered: {ended['title']}"
            alert(db, f"recovered:{key}:{ended['since']}", title, "This is no longer so.", link=link)
        set_state(conn, _OPEN, known)


def _silent_sources(conn: Connection) -> Iterator[Trouble]:
    if why_all_stopped(conn):
        return
    told, covered = get_state(conn, _OPEN, {}), covered_by_outages(conn)
    silent = defaultdict(list)
    for one in standings(conn):
        source = one.source
        allowed = one.usual_gap + timedelta(days=7 if source.frequency == "weekly" else 1)
        is_silent = clock.now() - (source.last_success_at or one.last.created_at) > allowed
        if source.status != "active" or not source.url or not is_silent:
            continue
        detail = f"Last cause: {one.last.last_error or 'none recorded'}. Run `intel sources test {source.slug}`."
        title = f"{source.slug} has had no success for over {allowed.days} days"
        trouble = Trouble(f"silent:{source.slug}", title, detail)
        # What was told stays as it was told: a trouble that went missing would be announced as recovered.
        if trouble.key in told:
            yield trouble
        elif source.slug not in covered or f"silent-platform:{one.platform}" in told:
            silent[one.platform].append(trouble)
    for platform, troubles in silent.items():
        if len(troubles) > MOST_TOLD_APART or f"silent-platform:{platform}" in told:
            detail = f"{len(troubles):,} are silent. {troubles[0].title}. {troubles[0].detail}"
            yield Trouble(f"silent-platform:{platform}", f"Sources of {platform} have had no success for days", detail)
        else:
            yield from troubles


def _backlog(conn: Connection) -> Iterator[Trouble]:
    figures = {(name, named["stage"]): value for name, named, value in queues(conn)}
    stages = ("normalize", "categorize")
    waiting = sum(figures["queue_depth", stage] for stage in stages)
    if (
        waiting > MOST_WAITING
        and max(figures["queue_oldest_seconds", stage] for stage in stages) > WAITING_FOR.total_seconds()
    ):
        yield Trouble(
            "backlog",
            f"More than {MOST_WAITING:,} records are waiting",
            f"{waiting:,.0f} wait to be normalised or categorised. See Dagster's runs.",
        )


def _overspend(conn: Connection) -> Iterator[Trouble]:
    """Calls are refused before a cap is passed, so refusals show it too."""
    today = clock.today()
    for module in spend(conn, "module", today, today):
        budget = budgets.module_budget(settings_of(conn), today, str(module.key))
        spent = budgets.spent(conn, budget)
        if budget.cap_usd and (spent >= budget.cap_usd or module.capped):
            detail = f"${spent:.2f} of ${budget.cap_usd:.2f} is spent. Local models carry on."
            yield Trouble(f"spend:{budget.name}", f"LLM spend of {budget.name} is at its daily limit", detail)


def _low_confidence(conn: Connection) -> Iterator[Trouble]:
    is_recent = notice_versions.c.observed_at > clock.now() - timedelta(days=3)
    query = select(is_recent, func.avg(labels.c.confidence), func.count()).select_from(labels.join(notice_versions))
    query = query.where(labels.c.relevant, notice_versions.c.day > clock.today() - timedelta(days=31)).group_by(
        is_recent
    )
    means = {recent: mean for recent, mean, count in conn.execute(query) if count >= FEWEST_LABELS}
    if len(means) == 2 and means[True] < means[False] - CONFIDENCE_DROP:
        detail = (
            f"{means[True]:.2f} over three days, against {means[False]:.2f} in the four weeks before. See `intel "
            f"review list`."
        )
        yield Trouble("confidence", "The classifier's confidence is under its baseline", detail)
