"""What the registry and a record's own fields make of its buyer. The notices and the town are invented."""

from sqlalchemy import select

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.registry import store_registry
from intel_pipeline.signals.rederive import derive_stale
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline_tests.loopback import notice, stored, write


def test_the_department_is_kept_beside_the_buyer(db):
    given = notice(1, "Meter reading software", extra={"department": "Water & Power"})
    write(db, "bids", given.model_copy(update={"buyer": "City of Los Angeles, CA"}))
    write(db, "bids", notice(2, "Body cameras for patrol", buyer="Los Angeles Police Department", state="CA"))
    assert {(signal["buyer_id"], signal["department"]) for signal in stored(db)} == {
        ("city-los-angeles-ca", "Water & Power"),
        ("city-los-angeles-ca", "Police Department"),
    }


def test_a_new_registry_reaches_the_stored_buyer_and_its_zone(db):
    due = parse_instant("2026-01-29 17:00", "UTC")
    write(db, "bids", notice(1, "Meter reading software", buyer="Juniper Mesa, TX", deadline=due))
    assert stored(db)[0]["deadline"].isoformat() == "2026-01-29T17:00:00-06:00"
    details = {"population": 900, "timezone": "America/Denver", "census_id": "4899999"}
    with db.begin() as conn:
        store_registry(
            conn, [Government("city-juniper-mesa-tx", "Town of Juniper Mesa", "town", "city", "TX", **details)]
        )
    assert (derive_stale(db), derive_stale(db)) == (1, 0)
    (signal,) = stored(db)
    assert (signal["buyer_name"], signal["deadline"].isoformat()) == (
        "Town of Juniper Mesa",
        "2026-01-29T17:00:00-07:00",
    )
    with db.connect() as conn:
        assert conn.execute(select(*buyers.c[*details])).one()._asdict() == details
