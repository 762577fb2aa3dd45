"""Real rows of each market file, read as the folder's index describes them."""

import csv
import gzip
from collections import Counter
from datetime import date
from itertools import islice

import pytest
from sqlalchemy import select

from intel_pipeline import clock
from intel_pipeline.demo.folder import listed_files
from intel_pipeline.extraction.procedure import PROCEDURE
from intel_pipeline.signals.write import normalize_staged
from intel_pipeline.sources.importing import stage_file
from intel_pipeline.store.views import signals_as_of


@pytest.fixture
def market(db, shared_data, tmp_path):
    """Imports the rows of a file that `keep` passes, under a name that says nothing."""

    def load(name, keep=lambda row: True, most=60):
        path, slug, options = next(one for one in listed_files(shared_data / "market") if one[1].startswith(name))
        csv.field_size_limit(10**7)
        with gzip.open(path, "rt", newline="") as file:
            rows = list(islice(filter(keep, csv.DictReader(file)), most))
        with gzip.open(tmp_path / "part.gz", "wt", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        result = stage_file(db, tmp_path / "part.gz", slug, options)
        written = normalize_staged(db, slug, clock.today())
        assert written.new + written.amended + written.unchanged + written.junk + result.set_aside_count == len(rows)
        return rows, result

    return load


def seen_on(db, day=date(2026, 12, 1)):
    with db.connect() as conn:
        return conn.execute(select(signals_as_of(day))).all()


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("name", "kind", "buyer", "title", "day", "url", "extra"),
    [
        ("agua", "agenda_item", "Agua Fria Union High School District", "title", "meeting_date", None, {}),
        ("atlanta", "rfp", "City of Atlanta", "title", "postedon", "link", {}),
        (
            "columbus",
            "agenda_item",
            "City of Columbus",
            "title",
            "meeting_date",
            "legistar_url",
            {"matter": "matter_file"},
        ),
        (
            "los-angeles-ca",
            "agenda_item",
            "City of Los Angeles",
            "title",
            "meeting_datetime",
            "portal_url",
            {"matter": "council_file"},
        ),
        (
            "los-angeles-usd",
            "agenda_item",
            "Los Angeles Unified School District",
            "title",
            "event_date",
            "agenda_link",
            {"matter": "matter_file", "outcome": "action"},
        ),
        (
            "new-york",
            "agenda_item",
            "New York City",
            "Title",
            "IntroDate",
            None,
            {"matter": "File", "outcome": "StatusName"},
        ),
        (
            "phoenix",
            "agenda_item",
            "City of Phoenix",
            "AgendaItemTitle",
            "MeetingDate",
            "FileDetailURL",
            {"matter": "FileNumber", "outcome": "ActionName"},
        ),
        (
            "portland",
            "agenda_item",
            "City of Portland",
            "title",
            "first_action_date",
            "url",
            {"matter": "id", "outcome": "status"},
        ),
        ("santa-ana", "agenda_item", "City of Santa Ana", "title", "meeting_date", None, {"outcome": "outcome"}),
        (
            "philadelphia",
            "award",
            "City of Philadelphia",
            "short_desc",
            "start_dt",
            None,
            {"department": "department_name"},
        ),
    ],
)
def test_each_signal_has_the_fields_of_a_row(db, market, name, kind, buyer, title, day, url, extra):
    rows, _ = market(name, most=40)
    signals = seen_on(db)
    assert len(signals) >= 10
    assert {(signal.signal_type, signal.buyer_name) for signal in signals} == {(kind, buyer)}
    written = {(row[day][:10], row[url] if url else "", *(row[column] for column in extra.values())) for row in rows}
    read = {(str(one.published_on), one.url or "", *(one.extra.get(fact, "") for fact in extra)) for one in signals}
    assert read <= written
    titles = [squeezed(row[title]) for row in rows]
    unredacted = [squeezed(signal.title) for signal in signals if "[" not in signal.title]
    assert [one for one in unredacted if not any(one[:30] in whole for whole in titles)] == []


def test_headings_are_set_aside_and_a_second_reading_keeps_the_text(db, market):
    rows, result = market("columbus", lambda row: row["meeting_date"] < "2021-02-02", most=400)
    assert len(result.set_aside[PROCEDURE]) >= 0.9 * sum(not row["matter_file"] for row in rows)
    described = {row["matter_file"] for row in rows if row["description"]} - {""}
    twice = {matter for matter, count in Counter(row["matter_file"] for row in rows).items() if count > 1} & described
    assert twice
    assert {signal.extra.get("matter") for signal in seen_on(db) if signal.text} >= twice
    assert all(signal.text for signal in seen_on(db) if signal.extra.get("matter") in twice)


def test_meeting_times_in_utc_are_told_by_their_hours(db, market):
    market("los-angeles-ca", lambda row: row["item_number"] == "(1)")
    times = {signal.extra["meeting_at"] for signal in seen_on(db)}
    assert {"2025-10-29T10:00:00-07:00", "2025-12-02T14:00:00-08:00"} <= times


def test_snapshots_are_versions_that_an_earlier_day_does_not_see(db, market):
    for _ in range(2):
        market("philadelphia", lambda row: row["original_contract_id"] == "1320382")
        days = [date(2013, 12, 30), date(2013, 12, 31), date(2014, 7, 1), date(2020, 1, 1)]
        assert [[(float(one.amount_usd), str(one.ends_on)) for one in seen_on(db, day)] for day in days] == [
            [(104894.28, "2013-06-30")],
            [(102317, "2014-06-30")],
            [(164992.6, "2014-06-30")],
            [(119738.8, "2016-06-30")],
        ]


def test_a_register_with_no_descriptions_and_no_ends(db, market):
    market("university", lambda row: row["Doc Number"] == "40422")
    (signal,) = seen_on(db)
    assert (float(signal.amount_usd), signal.contract_end, signal.state) == (7397.5, None, "NE")
    assert (signal.extra["contract_start"], str(signal.published_on)) == ("2023-02-02", "2023-02-02")
    assert "LEUPOLD" in signal.vendor
    assert "LEUPOLD" in signal.title


def test_one_number_with_several_vendors_and_no_amount(db, market):
    market("states_contracts", lambda row: row["source_record_id"] == "5647")
    facts = [(one.buyer_name, one.amount_usd, str(one.ends_on), one.signal_type) for one in seen_on(db)]
    assert facts == [("State of Delaware", None, "2027-12-31", "award")] * 3


def test_namesake_agencies_of_two_states_are_two_buyers(db, market):
    rows, _ = market("states_bids", lambda row: "health and human services" in row["agency"].lower())
    signals = seen_on(db)
    assert len({signal.state for signal in signals}) > 2
    assert len({(one.buyer_id, one.state) for one in signals}) == len({one.buyer_id for one in signals})
    written = {(row["state"], row["document_url"].replace(" ", "%20"), row["due_date"]) for row in rows}
    assert {(one.state, one.url, str(one.due_on or "")) for one in signals} <= written
