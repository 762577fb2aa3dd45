"""Goes back, or forward again, to a version of a source's rules. The records follow."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, Engine, func, select, update

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.healing import events, queries
from intel_pipeline.healing.queries import RuleVersion
from intel_pipeline.healing.versions import keep_typed_rules, live_version, put_live, read_again
from intel_pipeline.healing.withdrawal import settle_records
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.probation import withdrawn_notices
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.tables.sources import collections
from intel_pipeline.text.wording import counted

_UNREAD = "the rules that read it were withdrawn"
_rules, _version = rule_versions.c, notice_versions.c


@dataclass(frozen=True)
class RolledBack:
    slug: str
    version: int
    changed: bool = False
    set_aside: int = 0
    brought_back: int = 0

    def __str__(self) -> str:
        if not self.changed:
            return f"{self.slug} has the rules of version {self.version} already. Nothing was changed."
        said = [
            f"{self.slug} has the rules of version {self.version} again.",
            self.set_aside and f"{counted(self.set_aside, 'record is', 'records are')} set aside.",
            self.brought_back and f"{counted(self.brought_back, 'record is', 'records are')} back.",
        ]
        return " ".join(sentence for sentence in said if sentence)


def roll_back(db: Engine, slug: str, version: int | None, by: str) -> RolledBack:
    """With no version, to the one before the live one, unless a rollback made that live. So a repeat does nothing."""
    with db.begin() as conn:
        keep_typed_rules(conn, slug)
        versions, live = queries.rule_versions(conn, slug), live_version(conn, slug)
        target = _target(slug, versions, live, version)
        if target == live:
            return RolledBack(slug, target.version)
        before = _set_aside(conn, slug)
        later = [one.version for one in versions if one.version > target.version and not one.withdrawn_at]
        # Versions that one rollback took out together come back together.
        with_it = (_rules.withdrawn_at == target.withdrawn_at) & (_rules.version <= target.version)
        returned = {"withdrawn_at": None, "withdrawn_by": None, "reason": None}
        conn.execute(update(rule_versions).where(_rules.source == slug, with_it).values(returned))
        if target.withdrawn_by == queries.PROBATION:  # A person's word ends a probation that went against it.
            this = (_rules.source == slug) & (_rules.version == target.version)
            conn.execute(update(rule_versions).where(this).values(standing="trusted", reason=f"{by} returned to it"))
        returning = [one.version for one in versions if one.withdrawn_at and one.withdrawn_at == target.withdrawn_at]
        twins = [one.version for one in versions if one.version in later and one.options == target.options]
        _share_records(conn, slug, twins, target.version)
        first_day = _first_day_read(conn, slug, later + returning)
        withdraw_rules(conn, slug, later, by, f"rolled back to version {target.version}")
    read_days_again(db, slug, first_day)
    with db.begin() as conn:
        after = _set_aside(conn, slug)
        done = RolledBack(slug, target.version, True, len(after - before), len(before - after))
        events.record(conn, slug, "rolled_back", f"{by}: {done}", later[0] if later else target.version)
    return done


def withdraw_rules(conn: Connection, slug: str, versions: Collection[int], by: str, reason: str) -> date:
    """The newest version that is left goes live. Returns the day from which it should read the saved pages."""
    first_day = _first_day_read(conn, slug, versions)
    withdrawn = {"withdrawn_at": clock.now(), "withdrawn_by": by, "reason": reason}
    conn.execute(update(rule_versions).where(_rules.source == slug, _rules.version.in_(versions)).values(withdrawn))
    live = live_version(conn, slug)
    put_live(conn, slug, live.options if live else {})
    lock_transaction(conn, f"normalize {slug}")
    settle_records(conn, slug)
    return first_day


def read_days_again(db: Engine, slug: str, first_day: date) -> None:
    """A day that only withdrawn rules could read counts as failed, until rules that read it are live."""
    days, day = read_again(db, slug, first_day), collections.c
    its = update(collections).where(day.source == slug, day.day >= first_day)
    with db.begin() as conn:
        unread = its.where(day.status == "complete", day.records > 0, day.day.not_in(days))
        conn.execute(unread.values(status="failed", detail=_UNREAD))
        conn.execute(its.where(day.detail == _UNREAD, day.day.in_(days)).values(status="complete", detail=None))


def _target(slug: str, versions: Sequence[RuleVersion], live: RuleVersion | None, wanted: int | None) -> RuleVersion:
    if wanted is None and live and (live != versions[0] or live.origin.startswith("rollback")):
        return live
    if wanted is None:
        found = next((one for one in versions if one != live and not one.withdrawn_at), None)
    else:
        found = next((one for one in versions if one.version == wanted), None)
    if found is None:
        choices = ", ".join(str(one.version) for one in versions if one != live)
        raise UserError(f"Other versions of {slug}: {choices}." if choices else f"{slug} has no earlier rules.")
    return found


def _share_records(conn: Connection, slug: str, twins: Sequence[int], version: int) -> None:
    """What the same rules read under a later number is this version's too."""
    its = _version.notice_id.in_(select(notices.c.id).where(notices.c.source == slug))
    theirs = update(notice_versions).where(its, _version.read_by.overlap(twins), ~_version.read_by.contains([version]))
    if twins:
        conn.execute(theirs.values(read_by=func.array_append(_version.read_by, version)))


def _first_day_read(conn: Connection, slug: str, versions: Collection[int]) -> date:
    theirs = select(func.min(_version.day)).join_from(notice_versions, notices).where(notices.c.source == slug)
    return conn.scalar(theirs.where(_version.read_by[1].in_(versions))) or clock.today()


def _set_aside(conn: Connection, slug: str) -> set[int]:
    return set(
        conn.scalars(select(notices.c.id).where(notices.c.source == slug, notices.c.id.in_(withdrawn_notices())))
    )
