import csv
import json
import re
from datetime import timedelta

import pytest
from sqlalchemy import event, select

from intel_pipeline import clock
from intel_pipeline.signals import groups, merge, sameness
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.merge import own_signal_id, unmerge
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.importing import ImportOptions, stage_file
from intel_pipeline.store.tables.signals import notices
from intel_pipeline_tests.loopback import POSTED, notice, stored, write

DUE = POSTED + timedelta(days=30)
BID = {"title": "Online Permitting Software, Phase 2", "buyer": "City of Salem, OR", "deadline": DUE}


def on_two_portals(db, first=None, second=None):
    write(db, "city", notice(1, **BID | (first or {})))
    write(db, "state", notice(9, **BID | (second or {})))
    return stored(db)


@pytest.mark.parametrize(
    "second",
    [
        {},
        {"title": "RFP 26-114 - ONLINE PERMITING SOFTWARE PHASE 2"},
        {"buyer": "Salem, Oregon"},
        {"buyer": "Finance Department"},
    ],
)
def test_one_procurement_on_two_portals_is_one_signal(db, second):
    (signal,) = on_two_portals(db, second=second)
    assert signal["notices"] == [{"source": "city", "native_id": "1"}, {"source": "state", "native_id": "9"}]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"buyer": "City of Salem, MA"}),
        ({}, {"title": "Online Permitting Software, Phase 3"}),
        ({}, {"deadline": DUE + timedelta(days=365), "published_at": POSTED + timedelta(days=365)}),
        ({"title": "Roof Repair at North Depot"}, {"title": "Roof Repair at South Depot"}),
        ({"solicitation_number": "26-114"}, {"solicitation_number": "26-115"}),
        ({"solicitation_number": "26-114"}, {"solicitation_number": "26-114", "buyer": "City of Eugene, OR"}),
    ],
)
def test_other_years_sites_and_buyers_stay_apart(db, first, second):
    assert len(on_two_portals(db, first, second)) == 2


def test_the_switch_stops_merging(db, monkeypatch):
    monkeypatch.setenv("INTEL_CONTENT_DEDUP_ENABLED", "false")
    assert len(on_two_portals(db)) == 2


def test_a_merge_keeps_old_ids_and_can_be_undone_for_good(db):
    (signal,) = on_two_portals(db)
    with db.connect() as conn:
        assert resolve_signal_id(conn, own_signal_id("state", "9")) == signal["id"]
    unmerge(db, signal["id"], "tester")
    write(db, "state", notice(9, **BID, text="Now with a description."))
    assert {one["id"] for one in stored(db)} == {own_signal_id("city", "1"), own_signal_id("state", "9")}


def reposts(count, days_apart=0):
    dates = (POSTED + timedelta(days=number * days_apart) for number in range(count))
    bid = BID | {"solicitation_number": "26-114", "deadline": None}
    return [notice(number, **bid, published_at=day) for number, day in enumerate(dates)]


def test_hundreds_of_reposts_on_two_portals_take_a_few_comparisons_each_and_no_statement(db, monkeypatch):
    comparisons, statements = [], []
    for module in (merge, groups):
        monkeypatch.setattr(module, "likeness", lambda *pair: comparisons.append(pair) or sameness.likeness(*pair))
    event.listen(db, "before_execute", count := lambda *arguments: statements.append(arguments[1]))
    for portal in ("city", "state"):
        write(db, portal, *reposts(240))
    event.remove(db, "before_execute", count)
    (signal,) = stored(db)
    assert (signal["id"], len(signal["notices"])) == (own_signal_id("city", "0"), 480)
    assert 480 <= len(comparisons) <= 10 * 480
    assert len(statements) < 120


def test_a_run_of_reposts_does_not_chain_one_year_to_the_next(db):
    write(db, "city", *reposts(6, days_apart=100))
    assert [len(signal["notices"]) for signal in stored(db)] == [3, 3]


def load(db, path, slug, **options):
    stage_file(db, path, slug, ImportOptions(**options))
    normalize_staged(db, slug, clock.today())


def merged_shares(db, shared_data, sources):
    """Of the model-labelled pairs within these sources: the share merged, for the same and the different ones."""
    with db.connect() as conn:
        signal = {f"{row.source}:{row.native_id}": row.signal_id for row in conn.execute(select(notices))}
    pairs = [json.loads(line) for line in (shared_data / "labels/duplicates.jsonl").read_text().splitlines()]
    pairs = [pair for pair in pairs if pair["a"].partition(":")[0] in sources]
    merged = {
        same: [signal[pair["a"]] == signal[pair["b"]] for pair in pairs if pair["same"] == same]
        for same in (True, False)
    }
    return [sum(found) / len(found) for found in merged.values()]


def test_the_labelled_pairs(db, shared_data):
    files = {
        "la_county": "open-bids_2026-01.csv",
        "la_ramp": "open-bid-opportunities_2025-10.csv",
        "ca_eprocure": "events_2025-11.json",
        "nyc_city_record": "procurement_2014-10_to_12.psv",
        "scottsdale": "solicitations_to-2019.csv",
    }
    for slug, name in files.items():
        load(db, shared_data / "sources" / slug / name, slug)
    same, different = merged_shares(db, shared_data, files)
    assert same >= 0.95
    assert different <= 0.02


def test_with_bid_numbers_removed_many_pairs_merge_and_no_wrong_one(db, shared_data, tmp_path):
    for slug, name in (("la_county", "open-bids_2026-01.csv"), ("la_ramp", "open-bid-opportunities_2025-10.csv")):
        with (shared_data / "sources" / slug / name).open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            if slug == "la_county":
                row["id"] = row.pop("Bid Number")
            elif row["Department"] == "Los Angeles County":
                row["Title"] = re.sub(r"^.*? - ", "", row["Title"])
        with (tmp_path / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        load(db, tmp_path / name, slug)
    same, different = merged_shares(db, shared_data, ("la_county", "la_ramp"))
    print(f"Recall with no numbers: {same:.0%}")
    assert same >= 0.45
    assert different == 0
