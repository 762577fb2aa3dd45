import gzip
import json
from datetime import timedelta

import pymupdf
from sqlalchemy import select, update
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.operations.retention import prune
from intel_pipeline.orchestration.instance import open_instance
from intel_pipeline.settings import Settings
from intel_pipeline.store.database import open_database
from intel_pipeline.store.tables import all_tables
from intel_pipeline.store.tables.sources import raw_bodies
from intel_pipeline_tests import market
from intel_pipeline_tests.loopback import collect, count, register, socrata_row, stored


def everything(db):
    with db.connect() as conn:
        rows = {table.name: [list(row) for row in conn.execute(select(table))] for table in all_tables().sorted_tables}
    rows["raw_bodies"] = [gzip.decompress(row[1]) for row in rows["raw_bodies"] if row[1]]
    return {name: sorted(map(str, found)) for name, found in rows.items()}


def test_raw_bodies_expire_and_citations_stay(db, site, tmp_path, intel):
    site.always([socrata_row(1, url={"url": "https://bids.example.org/1"})])
    register(db, "bids", "socrata", site.url)
    collect(db, "bids")
    (tmp_path / "bids.csv").write_text("title\nPark benches\n")
    intel("import", tmp_path / "bids.csv", "--source", "file")
    before = stored(db, source="bids")
    with db.begin() as conn:
        conn.execute(update(raw_bodies).values(keep_until=raw_bodies.c.keep_until - timedelta(days=91)))
    assert (prune(db)["raw_bodies"], count(db, raw_bodies)) == (1, 1)
    assert collect(db, "bids").records == 1
    assert stored(db, source="bids") == before


def test_backup_and_restore_round_trip_and_sending_waits(db, postgres, tmp_path, monkeypatch, intel, slack):
    market.fill(db, clock.today())
    intel("correct", stored(db)[0]["id"], "--not-relevant")
    intel("report", "daily")
    before, runs = everything(db), open_instance(db).get_runs_count()
    assert intel("backup", tmp_path / "all.backup").exit_code == 0
    assert "--replace" in intel("restore", tmp_path / "all.backup").stderr
    (tmp_path / "cut.backup").write_bytes((tmp_path / "all.backup").read_bytes()[:9000])
    assert "Nothing was changed" in intel("restore", tmp_path / "cut.backup", "--replace").stderr

    monkeypatch.setenv("INTEL_DATABASE_URL", postgres.new_database("template0"))
    assert intel("restore", tmp_path / "all.backup").exit_code == 0
    after = everything(restored := open_database(Settings()))
    assert {name for name in before if before[name] != after[name]} == {"home_state"}
    assert open_instance(restored).get_runs_count() == runs > 0
    intel("report", "daily", "--send")
    assert slack.messages == []
    intel("deliveries", "resume")
    intel("report", "weekly", "--send")
    assert len(slack.messages) == 1


def test_erased_details_go_everywhere_and_stay_erased(db, site, intel, monkeypatch):
    monkeypatch.setenv("INTEL_PAGE_DEDUP_ENABLED", "false")
    row = socrata_row(
        1, "Permit software for the zorblat quennevig wing", contact_name="Zorblat Quennevig", email="zq@salem.example"
    )
    document = pymupdf.open()
    document.new_page().insert_text(
        (72, 72),
        "Zorblat Quennevig wrote this plan for a new permit system, which the city will buy in the coming year.",
    )
    plan = Response(document.tobytes(), content_type="application/pdf")
    site.answer = lambda request: (
        plan if request.path == "/plan.pdf" else [row, {"id": "2", "note": "Quennevig, Zorblat"}]
    )
    register(db, "bids", "socrata", site.url)
    register(db, "plan", "documents", f"{site.url}/plan.pdf")
    intel("run")
    assert "zorblat" in json.dumps(everything(db)).lower()

    assert intel("erase", "Zorblat Quennevig", "zq@salem.example").exit_code == 0
    for _ in range(2):
        kept = json.dumps(everything(db)).lower()
        assert not any(detail in kept for detail in ("zorblat", "quennevig", "zq@", "%pdf"))
        row["description"] = "Now with ZORBLAT Q. QUENNEVIG presiding."
        intel("run", "--source", "bids", "--source", "plan")
    assert "Permit software for the [erased] wing" in [signal["title"] for signal in stored(db)]
