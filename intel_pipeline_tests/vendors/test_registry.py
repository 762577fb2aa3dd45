import json
from pathlib import Path

import yaml

from intel_pipeline import clock
from intel_pipeline.categorize.stage import label_pending
from intel_pipeline.categorize.taxonomy import bundled_taxonomy
from intel_pipeline.review.queue import open_items
from intel_pipeline.vendors.awardees import link_awardees
from intel_pipeline.vendors.entrants import find_entrants
from intel_pipeline.vendors.market import CLEARLY_OUT, Company, chances_in_market
from intel_pipeline.vendors.registry import bundled_vendors
from intel_pipeline.web.lookups import signals_naming
from intel_pipeline_tests.loopback import notice, write


def exported(intel):
    return {row["name"]: row for row in map(json.loads, intel("export", "vendors").stdout.splitlines())}


def test_bundled_vendors_cover_every_category():
    assert {slug for vendor in bundled_vendors() for slug in vendor.categories} == {
        one.slug for one in bundled_taxonomy()
    }


def test_entrant_detection_on_the_yc_files(db, shared_data):
    positive = set(yaml.safe_load(Path(__file__).with_name("yc_labels.yaml").read_text()))
    rows = {
        row["id"]: row for path in (shared_data / "sources/yc").glob("*.json") for row in json.loads(path.read_text())
    }
    companies = [Company(row["name"], row["one_liner"] or "", row["long_description"] or "") for row in rows.values()]
    found = {id for id, chance in zip(rows, chances_in_market(db, companies), strict=True) if chance >= CLEARLY_OUT}
    precision, recall = len(found & positive) / len(found), len(found & positive) / len(positive)
    print(f"Entrants: precision {precision:.2f}, recall {recall:.2f}")
    assert min(precision, recall) >= 0.8


def test_a_clear_entrant_joins_at_light_and_defence_does_not(db, intel):
    pitches = {
        "Permitloom": "Plan review software for city building departments",
        "Ravenshield": "Drones for the military",
    }
    write(
        db,
        "directory",
        *(notice(name, f"{name}: {pitch}", vendor=name) for name, pitch in pitches.items()),
        side="supply",
    )
    assert [find_entrants(db).joined, find_entrants(db).joined] == [1, 0]
    vendors = exported(intel)
    assert (vendors["Permitloom"]["depth"], "Ravenshield" in vendors) == ("light", False)


def test_a_portfolio_and_head_counts_come_in_as_spreadsheets(db, intel, tmp_path):
    (tmp_path / "ours.csv").write_text(
        "Our startups;;\nCompany Name;WEBSITE;What they "
        "do\nSwiftpermit;swiftpermit.example;Permits\n;;\n;x.example;No name\n"
    )
    (tmp_path / "counts.csv").write_text('company,employees\n"TYLER TECHNOLOGIES, INC.","7,400"\nSwiftpermit,11-50\n')
    assert "1 added, 0 already known, 1 skipped" in intel("vendors", "import", tmp_path / "ours.csv").stdout
    assert "0 added, 2 already known" in intel("vendors", "import", tmp_path / "counts.csv").stdout
    vendors = exported(intel)
    assert [
        (vendors[name]["portfolio"], vendors[name]["head_count"]) for name in ("Swiftpermit", "Tyler Technologies")
    ] == [(True, 11), (False, 7400)]


def test_awardees_resolve_and_a_frequent_unknown_one_is_proposed(db, intel):
    winners = ["ACCELA, INC.", *["Ledgerwick Systems LLC"] * 4]
    write(
        db,
        "awards",
        *(
            notice(n, "Online permitting software", vendor=name, buyer=f"City of Alder {'I' * n}, OR")
            for n, name in enumerate(winners, 1)
        ),
    )
    label_pending(db, clock.today(), clock.today())
    exported(intel)
    link_awardees(db)
    with db.connect() as conn:
        assert signals_naming(conn, "accela", 1, 10).total == 1
        (item,) = open_items(conn, "entrant")
    intel("review", "approve", item.id)
    assert "Ledgerwick Systems LLC" in exported(intel)
