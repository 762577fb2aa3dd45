"""Pursuits as stored: their ids, people's decisions, the asset and the exports. Every record is invented."""

import json
from datetime import UTC, date, datetime

import pytest
from sqlalchemy import delete, insert

from intel_pipeline.errors import AlreadyDone, UserError
from intel_pipeline.insights.analysis import analyze_day
from intel_pipeline.market.pursuit_decisions import join_pursuits, part_pursuit, undo_decision
from intel_pipeline.market.pursuits import read_pursuits
from intel_pipeline.market.stored_pursuits import resolve_pursuit_id, store_pursuits
from intel_pipeline.reports.build import needs_analysis
from intel_pipeline.store.tables.readings import readings
from intel_pipeline.store.tables.signals import signal_aliases
from intel_pipeline_tests.factories import add_signal
from intel_pipeline_tests.orchestration.test_checks import TODAY, materialize


def bought(db, product, vendor, year, **fields):
    title = f"To authorize a contract with {vendor} for {product} licenses and support"
    facts = {"signal_type": "agenda_item", "stage": None, "action": "renew", "vendor": vendor, "vendors": [vendor]}
    at = datetime(year, 3, 2, 15, tzinfo=UTC)
    return add_signal(db, title, published_at=at, product=product, **facts | fields)


def store(db):
    with db.begin() as conn:
        return store_pursuits(conn)


def groups(db):
    return {one.id: [signal.id for signal in one.signals] for one in store(db).pursuits}


def resolve(db, pursuit_id):
    with db.connect() as conn:
        return resolve_pursuit_id(conn, pursuit_id)


def test_an_id_outlasts_new_and_merged_signals_and_only_changed_buyers_are_regrouped(db):
    first = bought(db, "Permitwick", "Ledgerwick Inc", 2023)
    bought(db, "Permitwick", "Ledgerwick Inc", 2023, buyer="City of Bellmere")
    bought(db, "Permitwick", "Ledgerwick Inc", 2023, source="calls", side="internal")
    (kept,) = (key for key, members in groups(db).items() if members == [first])
    again = store(db)
    assert (len(again.pursuits), again.buyers_regrouped, again.changed) == (2, 0, 0)

    older = bought(db, "Permitwick", "Ledgerwick Inc", 2021)
    assert store(db).buyers_regrouped == 1
    assert groups(db)[kept] == [older, first]
    with db.connect() as conn:
        assert [(one.id, len(one.signals)) for one in read_pursuits(conn, date(2022, 1, 1))] == [(kept, 1)]

    heir = bought(db, "Permitwick", "Ledgerwick Inc", 2024)
    with db.begin() as conn:
        conn.execute(delete(readings).where(readings.c.id.in_([older, first])))
        conn.execute(insert(signal_aliases), [{"alias": one, "signal_id": heir} for one in (older, first)])
    assert groups(db)[kept] == [heir]

    copy = bought(db, "Swiftgrid", "Quillon LLC", 2025)
    (lost,) = (key for key, members in groups(db).items() if members == [copy])
    with db.begin() as conn:
        conn.execute(delete(readings).where(readings.c.id == copy))
        conn.execute(insert(signal_aliases).values(alias=copy, signal_id=heir))
    store(db)
    assert resolve(db, lost) == kept


def test_a_join_holds_for_later_signals_and_can_be_undone(db):
    old, new = bought(db, "Permitwick", "Ledgerwick Inc", 2021), bought(db, "Swiftgrid", "Quillon LLC", 2022)
    before = groups(db)
    one, other = before
    analyze_day(db, TODAY)
    assert not needs_analysis(db, TODAY)
    join_pursuits(db, other, one, "tester")
    assert needs_analysis(db, TODAY)
    later = bought(db, "Swiftgrid", "Quillon LLC", 2023)
    assert groups(db) == {one: [old, new, later]}
    assert resolve(db, other) == one
    with pytest.raises(UserError, match="one pursuit already"):
        join_pursuits(db, other, one, "tester")

    undo_decision(db, 1, "tester")
    assert groups(db) == {one: [old], other: [new, later]}
    assert resolve(db, other) == other
    with pytest.raises(AlreadyDone):
        undo_decision(db, 1, "tester")


def test_a_parting_holds_and_bad_decisions_are_refused(db):
    ids = [bought(db, "Permitwick", "Ledgerwick Inc", year) for year in (2021, 2022, 2023)]
    stranger = bought(db, "Permitwick", "Ledgerwick Inc", 2024, buyer="City of Bellmere")
    ours, theirs = groups(db)
    for leaving, problem in (([], "Choose some"), (ids, "leave at least one"), ([stranger], "is not in")):
        with pytest.raises(UserError, match=problem):
            part_pursuit(db, ours, leaving, "tester")
    with pytest.raises(UserError, match="one buyer's"):
        join_pursuits(db, ours, theirs, "tester")

    part_pursuit(db, ours, ids[:1], "tester")
    bought(db, "Swiftgrid", "Quillon LLC", 2024)
    after = groups(db)
    assert after[ours] == ids[1:]
    (parted,) = (key for key, members in after.items() if members == ids[:1])
    join_pursuits(db, ours, parted, "tester")
    with pytest.raises(UserError, match="Decision 2 was made on top"):
        undo_decision(db, 1, "tester")


def test_the_asset_stores_what_is_exported_and_its_check_can_fail(db, intel, monkeypatch):
    ids = [bought(db, "Permitwick", "Ledgerwick Inc", year) for year in (2021, 2022)]
    add_signal(db, "Road salt", relevant=False)
    assert materialize(db, TODAY, "pursuits") == set()

    def exported(*words):
        return [json.loads(line) for line in intel("export", *words).stdout.splitlines()]

    (pursuit,) = exported("pursuits", "--state", "Oregon")
    assert (pursuit["signal_ids"], pursuit["incumbent"]) == (ids, "Ledgerwick Inc")
    assert "Permitwick" in pursuit["title"]
    assert exported("pursuits", "--status", "soliciting") == []
    assert [one["pursuit_id"] for one in exported("signals")] == [None, pursuit["id"], pursuit["id"]]

    monkeypatch.setattr("intel_pipeline.market.stored_pursuits.MOST_SIGNALS", 1)
    assert materialize(db, TODAY, "pursuits") == {"pursuits_are_one_story"}
    intel("pursuits", "part", pursuit["id"], ids[1])
    assert len(exported("pursuits")) == 2
    assert "Parted 1 signal" in intel("pursuits", "decisions", "--format", "jsonl").stdout
