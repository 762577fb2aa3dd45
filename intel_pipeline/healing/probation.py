"""Judges new rules by the collections of later days: they become trusted, or are withdrawn with their records."""

from collections.abc import Sequence
from datetime import UTC, date, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Engine, Row, exists, select, update

from intel_pipeline import clock
from intel_pipeline.extraction import learner
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Record
from intel_pipeline.healing import events, pages, queries
from intel_pipeline.healing.known import known_records
from intel_pipeline.healing.queries import PROBATION, RuleVersion
from intel_pipeline.healing.reading import page_of, records_on
from intel_pipeline.healing.rollback import read_days_again, withdraw_rules
from intel_pipeline.healing.versions import LEARNED, keep_typed_rules
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors.listing import rules_in
from intel_pipeline.sources.raw import saved_reply
from intel_pipeline.sources.registry import get_source
from intel_pipeline.sources.rule_options import with_options
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.probation import ON_PROBATION
from intel_pipeline.store.tables.health import rule_versions
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.tables.sources import fetches

DAYS_WITH_NEWS = 3
QUIET_DAYS = 7
STRIKES = 2
UNREAD_FOR = timedelta(days=2)  # Longer than a night's maintenance page.

_rules = rule_versions.c


class Judgement(NamedTuple):
    source: str
    version: int
    outcome: Literal["trusted", "withdrawn"]
    reason: str

    def __str__(self) -> str:
        return f"Version {self.version} of the rules of {self.source} is {self.outcome}: {self.reason}."


class _Read(NamedTuple):
    page: HtmlPage
    records: list[Record]


def sources_on_probation(conn: Connection) -> list[str]:
    return list(conn.scalars(select(_rules.source).where(ON_PROBATION).distinct().order_by(_rules.source)))


def judge_probations(db: Engine) -> list[Judgement]:
    """Safe to repeat. Returns the probations that ended."""
    with db.connect() as conn:
        slugs = sources_on_probation(conn)
    return [judgement for slug in slugs for judgement in _judge_source(db, slug)]


def _judge_source(db: Engine, slug: str) -> list[Judgement]:
    first_days = []
    with db.begin() as conn:
        keep_typed_rules(conn, slug)
        standing = [one for one in queries.rule_versions(conn, slug) if not one.withdrawn_at]
        if not standing:
            return []
        (live, *older), ended = standing, list[Judgement]()
        if live.standing == "probation":
            ended += filter(None, [_judge_live(conn, get_source(conn, slug), live, older)])
        if live.standing == "trusted" or [one.outcome for one in ended] == ["trusted"]:
            replaced = [one for one in older if one.standing == "probation"]
            # Nothing speaks against a source's first rules, or those that stood in for a connector's own.
            ended += [_judge_replaced(conn, slug, one, one == older[-1] or not live.options) for one in replaced]
        for one in ended:
            if one.outcome == "withdrawn":
                first_days.append(withdraw_rules(conn, slug, [one.version], PROBATION, one.reason))
            else:
                this = (_rules.source == slug) & (_rules.version == one.version)
                conn.execute(update(rule_versions).where(this).values(standing="trusted", reason=one.reason))
                if older:  # First rules repaired nothing, and have no incident.
                    events.record(conn, slug, "confirmed", str(one), one.version)
    if first_days:
        read_days_again(db, slug, min(first_days))
    for one in ended:
        if one.outcome == "withdrawn":
            _tell_of_withdrawal(db, one)
    return ended


def _tell_of_withdrawal(db: Engine, withdrawn: Judgement) -> None:
    slug, version = withdrawn.source, withdrawn.version
    step = (
        f"`intel signals set-aside {slug}` shows the records that went with them. If they are right, run "
        f"`intel sources rollback {slug} --to {version}`."
    )
    events.record_and_alert(
        db, slug, "withdrawn", f"The new rules of {slug} were withdrawn", str(withdrawn), step, version
    )


def _judge_live(conn: Connection, source: Source, live: RuleVersion, older: Sequence[RuleVersion]) -> Judgement | None:
    """A day on which the site did not answer counts neither way."""
    began = live.created_at.astimezone(UTC).date()
    is_first_page = fetches.c.request["context"]["page"].astext.is_(None)
    since = pages.saved_pages(source.slug).where(is_first_page, fetches.c.id > (live.fetch_id or 0))
    last_of_day = {fetch.day: fetch for fetch in reversed(conn.execute(since).all())}
    later = [fetch for day, fetch in sorted(last_of_day.items()) if day != began]
    if not later:
        return None
    if later[-1].outcome not in pages.READ_WELL:
        fault = _why_unfit(conn, source, later, older)
        return Judgement(source.slug, live.version, "withdrawn", fault) if fault else None
    read_well = [fetch for fetch in later if fetch.outcome in pages.READ_WELL]
    with_news = _pages_with_news(conn, source, read_well)
    # A person who approved the sample has settled what the rows mean.
    doubts = _doubts(conn, source, with_news) if live.origin == LEARNED else []
    if len(doubts) >= STRIKES and 2 * len(doubts) > len(with_news):
        reason = f"the gate refused what they read on {len(doubts)} later days ({doubts[-1]})"
        return Judgement(source.slug, live.version, "withdrawn", reason)
    if len(read_well) >= (DAYS_WITH_NEWS if with_news and not doubts else QUIET_DAYS):
        return Judgement(source.slug, live.version, "trusted", f"they read the page on {len(read_well)} later days")
    return None


def _why_unfit(conn: Connection, source: Source, later: Sequence[Row], older: Sequence[RuleVersion]) -> str | None:
    """A source's first rules have none to give way to: a page that they do not fit is a break like any other."""
    if not older:
        return None
    if _read(conn, with_options(source, older[0].options), later[-1]):
        return f"they no longer read the page, and version {older[0].version} does"
    last_good = max((fetch.day for fetch in later if fetch.outcome in pages.READ_WELL), default=date.min)
    unread = [fetch.day for fetch in later if fetch.day > last_good]
    if clock.today() - unread[0] >= UNREAD_FOR and (len(unread) >= STRIKES or source.status == "disabled"):
        return f"they have not read the page since {unread[0]}"
    return None


def _pages_with_news(conn: Connection, source: Source, later: Sequence[Row]) -> list[_Read]:
    """Those that list a record which the pages before them did not."""
    before = conn.execute(pages.saved_pages(source.slug).where(fetches.c.id < later[0].id).limit(1)).first()
    first = _read(conn, source, before) if before else None
    seen = {(record.title, record.main_date) for record in first.records} if first else set()
    found, bodies = [], set()
    for fetch in later:
        if fetch.raw_hash not in bodies and (read := _read(conn, source, fetch)):
            bodies.add(fetch.raw_hash)
            listed = {(record.title, record.main_date) for record in read.records}
            if seen and listed - seen:
                found.append(read)
            seen |= listed
    return found


def _doubts(conn: Connection, source: Source, read: Sequence[_Read]) -> list[str]:
    """For each page that the gate refuses, or on which it is sure of another list, why."""
    rules, doubts = rules_in(source.config), []
    earlier = known_records(conn, source, only_trusted=True) if read else None
    for page, records in read:
        learned = learner.learn(page, earlier, [rules] if rules else [], settings_of(conn).embedding_model)
        texts = " ".join(f"{record.title} {record.text}" for record in records)
        if learned.verdict == "refused":
            doubts.append(learned.refusal or "it found no list")
        elif learned.verdict == "sure" and not any(record.title in texts for record in learned.records):
            doubts.append("the page's records are in another list")
    return doubts


def _judge_replaced(conn: Connection, slug: str, replaced: RuleVersion, is_spared: bool) -> Judgement:
    """Rules that gave way during their probation have no later collections. Other rules' readings speak for them."""
    read_by = notice_versions.c.read_by
    theirs = select(notices.c.id).join(notice_versions).where(notices.c.source == slug)
    theirs = theirs.where(read_by.contains([replaced.version])).correlate(None)
    by_others = (read_by != [replaced.version]) & notice_versions.c.notice_id.in_(theirs)
    if is_spared or conn.scalar(select(exists().where(by_others))):
        return Judgement(slug, replaced.version, "trusted", "the rules that replaced them were borne out")
    return Judgement(slug, replaced.version, "withdrawn", "they were replaced, and no other rules read their records")


def _read(conn: Connection, source: Source, fetch: Row) -> _Read | None:
    """None if the page has expired, or the source reads no record on it."""
    if (reply := saved_reply(conn, fetch.id)) is None:
        return None
    with reply.body:
        records = records_on(source, reply)
        return _Read(page_of(source, reply), records) if records else None
