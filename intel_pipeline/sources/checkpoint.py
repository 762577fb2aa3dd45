"""The stored state of one source's day: the requests that wait, those that are done, and the totals so far."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, exists, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.records import Source
from intel_pipeline.sources.hashing import digest, storable
from intel_pipeline.sources.messages import Request, Window
from intel_pipeline.store.tables.sources import collections, crawl_steps

MAX_GAPS_KEPT = 20
MEETINGS = "meetings of step "


@dataclass(frozen=True)
class Step:
    id: int
    chain: str
    window: Window
    request: Request


@dataclass(frozen=True)
class Unread:
    """A request that failed while the crawl went on. `records` are those that a list gave in its place."""

    gap: str
    detail: bool
    records: int = 0


def unread_in(stored: Row) -> dict[int, Unread]:
    """By the id of the step."""
    return {int(id): Unread(**facts) for id, facts in (stored.checkpoint or {}).get("unread", {}).items()}


def meetings_in(stored: Row) -> set[date]:
    pages = (days for name, days in (stored.checkpoint or {}).items() if name.startswith(MEETINGS))
    return {date.fromisoformat(day) for days in pages for day in days}


def options_key(source: Source) -> str:
    """All that decides which rows a source's replies give."""
    places = (source.timezone, source.buyer, source.state, source.country, source.level)
    return digest(source.connector, source.url, source.config, source.keywords, places)


def request_key(request: Request) -> str:
    return digest(storable(asdict(request)))


@dataclass(frozen=True)
class Checkpoint:
    slug: str
    day: date

    def stored(self, conn: Connection) -> Row | None:
        return conn.execute(select(collections).where(self._mine(collections))).first()

    def start(self, conn: Connection, source: Source, run_id: str | None, since: datetime, retries: int) -> None:
        self.drop_steps(conn)
        values = {
            **{"status": "running", "detail": None, "records": 0, "run_id": run_id},
            **{"started_at": clock.now(), "finished_at": None},
            "checkpoint": {"options": options_key(source), "gaps": [], "since": since.isoformat(), "retries": retries},
        }
        new = insert(collections).values(source=self.slug, day=self.day, **values)
        conn.execute(new.on_conflict_do_update(index_elements=["source", "day"], set_=values))

    def resume(self, conn: Connection, run_id: str | None) -> None:
        self._update(conn, status="running", detail=None, run_id=run_id, finished_at=None)

    def reopen_unread(self, conn: Connection, stored: Row, retries: int) -> None:
        """Make the requests that failed wait again."""
        unread = unread_in(stored)
        conn.execute(update(crawl_steps).where(crawl_steps.c.id.in_(unread)).values(done=False))
        records = stored.records - sum(one.records for one in unread.values())
        self._update(conn, records=records, checkpoint=stored.checkpoint | {"unread": {}, "retries": retries})

    def finish(self, conn: Connection, status: str, detail: str | None) -> None:
        self._update(conn, status=status, detail=storable(detail), finished_at=clock.now())

    def skip(self, conn: Connection, reason: str, run_id: str | None) -> None:
        """What an earlier run collected for the day stands."""
        values = {"status": "skipped", "detail": reason, "run_id": run_id, "finished_at": clock.now()}
        conn.execute(insert(collections).values(source=self.slug, day=self.day, **values).on_conflict_do_nothing())

    def queue(self, conn: Connection, window: Window, requests: Iterable[Request], chain: str | None = None) -> None:
        """A request that this day has seen before is dropped, which ends any loop of links."""
        steps = []
        for request in requests:
            key = request_key(request)
            own_chain = chain is None or request.new_query or request.detail
            step = {"key": key, "chain": key if own_chain else chain, "request": storable(asdict(request))}
            steps.append(step | {"source": self.slug, "day": self.day, "period": window.to_json()})
        if steps:
            conn.execute(insert(crawl_steps).on_conflict_do_nothing(), steps)

    def next_step(self, conn: Connection) -> Step | None:
        waiting = select(crawl_steps).where(self._mine(crawl_steps), ~crawl_steps.c.done)
        row = conn.execute(waiting.order_by(crawl_steps.c.id).limit(1)).first()
        return _step(row) if row else None

    def pages_before(self, conn: Connection, step: Step, most: int) -> list[Step]:
        """Those of the same query, the nearest first."""
        earlier = (crawl_steps.c.chain == step.chain) & (crawl_steps.c.id < step.id)
        query = select(crawl_steps).where(self._mine(crawl_steps), earlier).order_by(crawl_steps.c.id.desc())
        return [_step(row) for row in conn.execute(query.limit(most))]

    def has_steps(self, conn: Connection) -> bool:
        return bool(conn.scalar(select(exists().where(self._mine(crawl_steps)))))

    def unread(self, conn: Connection) -> dict[int, Unread]:
        stored = self.stored(conn)
        return unread_in(stored) if stored else {}

    def note_unread(self, conn: Connection, step: Step, gap: str, records: int = 0) -> None:
        """A gap that a later run may fill."""
        state = conn.execute(select(collections.c.checkpoint).where(self._mine(collections))).scalar_one()
        new = {str(step.id): storable(asdict(Unread(gap, step.request.detail, records)))}
        self._update(conn, checkpoint=state | {"unread": state.get("unread", {}) | new})

    def repeats(self, conn: Connection, step: Step, page_key: str) -> bool:
        """Whether an earlier page of the same query held the very same records."""
        same = (crawl_steps.c.chain == step.chain) & (crawl_steps.c.page_key == page_key)
        return bool(conn.scalar(select(exists().where(self._mine(crawl_steps), same))))

    def complete_step(self, conn: Connection, step: Step, records: int, page_key: str | None = None) -> None:
        conn.execute(update(crawl_steps).where(crawl_steps.c.id == step.id).values(done=True, page_key=page_key))
        self._update(conn, records=collections.c.records + records)

    def note_gap(self, conn: Connection, gap: str) -> None:
        """The service withheld something, so the day will not be called complete, whichever run ends it."""
        state = conn.execute(select(collections.c.checkpoint).where(self._mine(collections))).scalar_one()
        gaps = list(dict.fromkeys([*state["gaps"], storable(gap)]))[:MAX_GAPS_KEPT]
        self._update(conn, checkpoint=state | {"gaps": gaps})

    def note_meetings(self, conn: Connection, days: Iterable[date], page: int) -> None:
        """The days of the meetings that one page of a calendar lists."""
        listed = {f"{MEETINGS}{page}": sorted(day.isoformat() for day in days)}
        self._update(conn, checkpoint=collections.c.checkpoint.concat(listed))

    def drop_steps(self, conn: Connection) -> None:
        conn.execute(delete(crawl_steps).where(self._mine(crawl_steps)))

    def _update(self, conn: Connection, **values: Any) -> None:
        conn.execute(update(collections).where(self._mine(collections)).values(values))

    def _mine(self, table: Table) -> ColumnElement[bool]:
        return (table.c.source == self.slug) & (table.c.day == self.day)


def _step(row: Row) -> Step:
    return Step(row.id, row.chain, Window.from_json(row.period), Request(**row.request))
