"""An answer's time against a search page's, at 100,000 signals.

Usage: answer_speed.py [SIGNALS]. INTEL_HOME must hold the market files, and nothing else may be using it.
Its database is copied, and the copy is filled by repeating rows in SQL under the same buyers, then dropped.
"""

import math
import os
import statistics
import sys
import threading
import time
from contextlib import contextmanager

import requests
import uvicorn
from question_accuracy import DAY, questions_in
from sqlalchemy import NullPool, create_engine, text
from support import report

from intel_pipeline.questions.answer import answer
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.store.tables import all_tables
from intel_pipeline.web.accounts import create_token
from intel_pipeline.web.app import create_app

PORT = 8766
COPY = "answer_speed"
SEARCHES = "permitting software, body cameras, 311, Granicus, Columbus parking, medicaid, translation, payroll, drones"
TABLES = """signals notices notice_versions facts labels embeddings vendor_mentions readings pursuits pursuit_signals
contracts""".split()
KEYS = {"id", "signal_id", "notice_id", "native_id", "version_id", "text_version_id", "text_hash", "pursuit_id"}
KEYS |= {"replaced_by"}


@contextmanager
def copy_of_the_database():
    original = open_database(Settings())
    original.dispose()
    server = create_engine(original.url.set(database="postgres"), poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with server.connect() as conn:
        conn.execute(text(f'CREATE DATABASE {COPY} TEMPLATE "{original.url.database}" STRATEGY FILE_COPY'))
        try:
            os.environ["INTEL_DATABASE_URL"] = original.url.set(database=COPY).render_as_string(hide_password=False)
            yield open_database(Settings())
        finally:
            conn.execute(text(f"DROP DATABASE {COPY} WITH (FORCE)"))


def in_copy(column):
    """The SQL for this column in the nth copy of its row."""
    if column.name == "signal_ids":
        return "ARRAY(SELECT one || '-' || n FROM unnest(signal_ids) one)"
    if column.name in KEYS:
        return f"{column.name} + n * 100000000" if column.type.python_type is int else f"{column.name} || '-' || n"
    return f'"{column.name}"'


def fill(db, wanted):
    """Returns how many signals it had, and has."""
    count = text("SELECT count(*) FROM readings WHERE known_until IS NULL")
    with db.begin() as conn:
        real = conn.scalar(count)
        copies = f"generate_series(1, {math.ceil(wanted / real) - 1}) n"
        for name in TABLES:
            columns = [column for column in all_tables().tables[name].c if column.computed is None]
            names = ", ".join(f'"{column.name}"' for column in columns)
            values = ", ".join(map(in_copy, columns))
            conn.execute(text(f"INSERT INTO {name} ({names}) SELECT {values} FROM {name}, {copies}"))
    with db.execution_options(isolation_level="AUTOCOMMIT").connect() as conn:
        conn.execute(text("VACUUM ANALYZE"))
        return real, conn.scalar(count)


def milliseconds(work, inputs):
    """Each input is timed once, so that no cache helps, after one run that loads the models."""
    work("records software")
    took = {}
    for one in inputs:
        started = time.perf_counter()
        work(one)
        took[one] = round(1000 * (time.perf_counter() - started))
    return took


def page_times(db):
    with db.begin() as conn:
        headers = {"Authorization": f"Bearer {create_token(conn, 'benchmark', 'admin')}"}
    server = uvicorn.Server(uvicorn.Config(create_app(db), port=PORT, log_level="error"))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.1)

    def median_of(mode):
        def get(words):
            query = {"q": words, "mode": mode}
            requests.get(f"http://127.0.0.1:{PORT}/signals", query, headers=headers, timeout=60).raise_for_status()

        return statistics.median(milliseconds(get, SEARCHES.split(", ")).values())

    try:
        return {mode: median_of(mode) for mode in ("both", "words")}
    finally:
        server.should_exit = True
        thread.join()


if __name__ == "__main__":
    os.environ["INTEL_CONSOLE_PORT"] = str(PORT)
    with copy_of_the_database() as db:
        real, signals = fill(db, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        pages = page_times(db)
        report(real_signals=real, signals=signals, median_page_ms=pages)
        questions = [one["question"] for one in questions_in("tuning")]
        answers = milliseconds(lambda question: answer(db, question, day=DAY, sees_internal=True), questions)
    median, slowest = statistics.median(answers.values()), max(answers.values())
    report(median_answer_ms=median, slowest_ms=dict(sorted(answers.items(), key=lambda item: -item[1])[:4]))
    for mode, page in pages.items():
        report(page=mode, median_ratio=round(median / page, 1), slowest_ratio=round(slowest / page, 1))
