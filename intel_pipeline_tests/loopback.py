"""A loopback site whose answers a test decides, and shortcuts for filling a home through the real write path."""

import json
import re
import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest
from sqlalchemy import func, select
from werkzeug import Request, Response
from werkzeug.serving import make_server

from intel_pipeline import clock
from intel_pipeline.exports.signals import SignalFilter, signal_records
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.collect import collect_day
from intel_pipeline.sources.describing import new_source
from intel_pipeline.sources.registry import add_if_new, add_source
from intel_pipeline.sources.staging import stage_notices

POSTED = datetime(2026, 3, 2, 15, tzinfo=UTC)


@dataclass
class Seen:
    path: str
    args: dict
    headers: dict
    json: object
    at: float


class Site:
    """`answer` takes a request and returns a Response, HTML as text, or anything else as JSON."""

    def __init__(self):
        self.answer = lambda request: Response("Not found", 404)
        self.robots = Response("", 404)
        self.requests = []
        self.robots_requests = 0
        self.closing = threading.Event()
        self._server = make_server("127.0.0.1", 0, Request.application(self._serve), threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def always(self, answer):
        self.answer = lambda request: answer

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, request):
        if request.path == "/robots.txt":
            self.robots_requests += 1
            return self.robots
        body = request.get_json(silent=True)
        self.requests.append(Seen(request.path, request.args.to_dict(), dict(request.headers), body, time.time()))
        answer = self.answer(request)
        if isinstance(answer, Response):
            return answer
        if isinstance(answer, str):
            return Response(answer, content_type="text/html; charset=utf-8")
        return Response(json.dumps(answer), content_type="application/json")


@pytest.fixture
def site():
    running = Site()
    yield running
    running.close()


def register(db, slug, connector, url, **fields):
    with db.begin() as conn:
        return add_source(conn, new_source(slug, connector, url, **fields))


def collect(db, slug, day=None):
    """Collects and normalises, without Dagster."""
    day = day or clock.today()
    try:
        return collect_day(db, slug, day)
    finally:
        normalize_staged(db, slug, day)


def notice(native_id, title, **fields):
    return RawNotice(native_id=str(native_id), title=title, **{"published_at": POSTED} | fields)


def write(db, slug, *notices, day=None, **source_fields):
    day = day or clock.today()
    with db.begin() as conn:
        add_if_new(conn, Source(slug, "file", **source_fields))
        stage_notices(conn, slug, day, notices)
    return normalize_staged(db, slug, day)


def stored(db, **wanted):
    with db.connect() as conn:
        return list(signal_records(conn, SignalFilter(**wanted)))


def count(db, table, *conditions):
    with db.connect() as conn:
        return conn.scalar(select(func.count()).select_from(table).where(*conditions))


def socrata_row(number, title=None, day=None, **cells):
    posted = f"{day or clock.today()}T00:00:00.000"
    return {"id": f"row-{number}", "title": title or f"Road salt for depot {number}", "posted_date": posted, **cells}


def socrata(rows, date_field="posted_date"):
    """Honours $offset, $limit, $q and a $where on the date or with `in`. Refuses what the service refuses."""

    def answer(request):
        args, where = request.args, request.args.get("$where", "")
        malformed = (
            "*" in args.get("$select", "")[1:] or where.count("'") % 2 or re.search(r"\d(Z|[+-]\d\d:\d\d)'", where)
        )
        if malformed or int(args["$limit"]) > 50_000:
            error = {"code": "query.compiler.malformed", "error": True, "message": "Could not parse SoQL query"}
            return Response(json.dumps(error), 400, content_type="application/json")
        within = rows
        if bounds := re.search(r">= '(.*?)' AND \S+ < '(.*?)'", where):
            within = [row for row in rows if bounds[1] <= row.get(date_field, bounds[1]) < bounds[2]]
        if listed := re.fullmatch(r"(\w+) in \((.*)\)", where):
            within = [row for row in rows if f"'{row[listed[1]]}'" in listed[2].split(",")]
        if words := set(args.get("$q", "").lower().split()):
            within = [row for row in within if words <= set(re.findall(r"\w+", " ".join(row.values()).lower()))]
        return within[int(args["$offset"]) :][: int(args["$limit"])]

    return answer


def until(condition, seconds=120):
    give_up_at = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up_at, "it did not happen in time"
        time.sleep(0.2)
    return found
