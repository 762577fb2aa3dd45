"""The registry, built from the real directories' rows for a few states."""

import csv
import gzip
import io
import json
from dataclasses import replace
from datetime import timedelta

import pytest
from werkzeug import Response

from intel_pipeline import clock
from intel_pipeline.following import territory
from intel_pipeline.following.store import following_of
from intel_pipeline.governments import updating
from intel_pipeline.governments.building import build_registry, build_with_listings
from intel_pipeline.governments.directories import DIRECTORIES, read_directory, read_folder
from intel_pipeline.governments.registry import read_domains, read_state, registry_version
from intel_pipeline_tests.loopback import notice, site, write  # noqa: F401
from intel_pipeline_tests.ticks import tick

OREGON = {"OR", "Oregon"}
# Invented figures, in the layout and encoding of the Census's own file.
CENSUS_PLACES = """\
SUMLEV,STATE,COUNTY,PLACE,COUSUB,CONCIT,PRIMGEO_FLAG,FUNCSTAT,NAME,STNAME,POPESTIMATE2024,POPESTIMATE2025
040,35,000,00000,00000,00000,0,A,New Mexico,New Mexico,900,900
162,35,000,25170,00000,00000,0,A,Española city,New Mexico,90,100
157,35,039,25170,00000,00000,1,A,Española city (pt.),New Mexico,60,70
157,35,049,25170,00000,00000,1,A,Española city (pt.),New Mexico,30,30
157,35,049,99990,00000,00000,1,F,Balance of Santa Fe County,New Mexico,5,5
162,26,000,00440,00000,00000,0,A,Adrian city,Michigan,20,21
061,26,091,00000,00440,00000,0,F,Adrian city,Michigan,20,21
071,26,091,00440,00440,00000,1,A,Adrian city,Michigan,20,21
061,26,091,00000,00460,00000,1,A,Adrian township,Michigan,6,7
162,47,000,52006,00000,00000,0,F,Nashville-Davidson metropolitan government (balance),Tennessee,60,61
170,47,000,00000,00000,52004,0,A,Nashville-Davidson metropolitan government,Tennessee,70,71
"""


def rows_of(shared_data, directory, states):
    with gzip.open(shared_data / "governments" / f"{directory}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    text = io.StringIO()
    csv.writer(text).writerows([header, *(row for row in rows if states & set(row))])
    return text.getvalue().encode()


@pytest.fixture(scope="module")
def listed(shared_data):
    everything, others = read_folder(shared_data / "governments")
    assert (set(everything), others) == (set(DIRECTORIES), ["SOURCES.tsv"])
    states = {"OR", "MI", "NY", "FL", "TN"}
    return {name: [one for one in listings if one.state in states] for name, listings in everything.items()}


@pytest.fixture(scope="module")
def built(listed):
    return build_with_listings(listed)


@pytest.fixture(scope="module")
def by_id(built):
    return {government.id: government for government, _ in built}


@pytest.fixture(scope="module")
def oregon(shared_data):
    return {download.directory: rows_of(shared_data, download.directory, OREGON) for download in updating.DOWNLOADS}


def test_a_body_in_several_directories_is_one_entry(built, by_id):
    salem = by_id["city-salem-or"]
    assert (salem.name, salem.level, salem.census_id) == ("City of Salem", "city", "4164900")
    assert 170_000 < salem.population < 180_000 and "cityofsalem.net" in salem.domains
    assert {"place-populations", "municipal-websites"} < set(salem.directories)
    assert by_id["department-transportation-or"].parent_id == "state-or"
    assert "oregon.gov" in by_id["state-or"].domains
    addresses = {
        one.address for government, listings in built if government.id == "county-broward-fl" for _, one in listings
    }
    assert "https://broward.legistar.com/Calendar.aspx" in addresses


def test_ids_codes_and_domains_belong_to_one_body_and_parents_exist(built, by_id):
    assert len(by_id) == len(built)
    for values in (
        [domain for one in by_id.values() for domain in one.domains],
        [one.census_id for one in by_id.values() if one.census_id],
        [one.nces_id for one in by_id.values() if one.nces_id],
    ):
        assert values and len(values) == len(set(values))
    assert {one.parent_id for one in by_id.values()} - {None} <= set(by_id)


def test_namesakes_stay_apart(by_id):
    grants = [one for one in by_id.values() if (one.name, one.state) == ("Township of Grant", "MI")]
    assert len({one.parent_id for one in grants}) == len(grants) >= 9
    village, town = by_id["city-hempstead-ny"], by_id["town-hempstead-ny"]
    assert village.population < 70_000  # The cut-down file gives it the town's 790,982.
    assert (town.domains, village.website) == (("hempsteadny.gov",), None)


def test_zones_follow_the_county_in_a_state_with_two(by_id):
    zones = [by_id[one].timezone for one in ("county-escambia-fl", "city-century-fl", "county-leon-fl")]
    assert zones == ["America/Chicago", "America/Chicago", "America/New_York"]


@pytest.mark.parametrize("directory", ["place-populations", "municipal-websites", "dotgov-domains"])
def test_one_directory_alone_gives_the_same_ids(listed, directory):
    alone = build_registry({directory: [one for one in listed[directory] if one.state == "OR"]})
    assert {"city-portland-or", "city-bend-or", "state-or"} <= {one.id for one in alone}


def test_the_census_file_as_published(tmp_path):
    (path := tmp_path / "any name.csv").write_bytes(CENSUS_PLACES.encode("latin-1"))
    found = [one for one in build_registry(dict([read_directory(path)])) if one.kind != "state"]
    assert [(one.id, one.name, one.population, one.census_id) for one in found] == [
        ("city-adrian-mi", "City of Adrian", 21, "2600440"),
        ("city-espanola-nm", "City of Española", 100, "3525170"),
        ("city-nashville-tn", "City of Nashville", 71, "4752006"),
        ("township-adrian-mi", "Township of Adrian", 7, "2609100460"),
    ]


@pytest.mark.parametrize("written", ["59095", "59,095", "59.095", "59 095", "59095.0"])
def test_numbers_as_spreadsheets_save_them(tmp_path, written):
    path = tmp_path / "counties.csv"
    path.write_text(f"sumlev;state;county;stname;ctyname;popestimate2021\n50.0;1;1;Alabama;Autauga County;{written}\n")
    _, (county,) = read_directory(path)
    assert (county.census_id, county.population) == ("01001", 59095)


def version(db):
    with db.connect() as conn:
        return registry_version(conn)


def test_import_keeps_earlier_directories_and_a_bad_file_changes_nothing(db, intel, oregon, tmp_path):
    assert "No file in" in intel("governments", "import", tmp_path).stderr
    (tmp_path / "a.csv").write_bytes(oregon["county-populations"])
    assert "US Census Bureau" in intel("governments", "import", tmp_path).stdout
    first = version(db)

    (tmp_path / "a.csv").write_bytes(oregon["dotgov-domains"])
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(oregon["municipal-websites"])[:-99])
    assert "cut short" in intel("governments", "import", tmp_path).stderr and version(db) == first

    assert intel("governments", "import", tmp_path / "a.csv").exit_code == 0 and version(db) != first
    lines = intel("governments", "list", "--state", "oregon", "--kind", "County").stdout.splitlines()
    counties = {row["id"]: row for row in map(json.loads, lines)}
    assert len(counties) == 36 and counties["county-josephine-or"]["census_id"] == "41033"
    with db.connect() as conn:
        assert read_domains(conn)["josephinecounty.gov"] == ("OR", "county-josephine-or")
    assert "is not a US state" in intel("governments", "list", "--state", "ZZ").stderr


def test_export_buyers_lists_those_that_notices_name(db, intel):
    write(db, "bids", notice(1, "Permitting software", buyer="Town of Cary, NC"))
    (row,) = csv.DictReader(io.StringIO(intel("export", "buyers", "--format", "csv").stdout.lstrip("\ufeff")))
    assert list(row)[:7] == ["id", "name", "level", "kind", "state", "population", "website"]
    assert (row["id"], row["level"], row["state"]) == ("city-cary-nc", "city", "NC")


@pytest.fixture
def publishers(site, oregon, monkeypatch):  # noqa: F811
    """Serves Oregon's rows at the publishers' paths, and no vintage but 2025."""
    downloads = [replace(download, least_listings=5) for download in updating.DOWNLOADS]
    files = dict(oregon)
    paths = {"/" + one.url.format(year=2025).split("/", 3)[3]: one.directory for one in downloads}

    def answer(request):
        file = files.get(paths.get(request.path), Response("Not found", 404))
        return file if isinstance(file, Response) else Response(file, content_type="text/csv")

    site.answer = answer
    monkeypatch.setattr(updating, "DOWNLOADS", downloads)
    monkeypatch.setenv("INTEL_DIRECTORIES_URL", site.url)
    return files


def test_a_download_that_fails_or_is_cut_short_changes_nothing(db, intel, publishers):
    assert "CC BY 4.0" in intel("governments", "update").stdout
    before, whole = version(db), publishers["dotgov-domains"]
    publishers["dotgov-domains"] = whole[: len(whole) // 2]
    publishers["county-populations"] = Response("Busy", 503)
    publishers["municipal-websites"] = b"<html><body>Please sign in</body></html>"
    publishers["place-populations"] = publishers["non-dotgov-domains"]
    result = intel("governments", "update")
    assert result.exit_code == 1 and "cut short" in result.stderr and "HTTP 503" in result.stderr
    assert "municipal-websites: " in result.stderr and "place-populations: " in result.stderr
    assert version(db) == before != ""


def test_a_territory_has_a_new_homes_registry_downloaded_and_is_then_followed(db, publishers):
    with db.begin() as conn:
        territory.choose_territory(conn, territory.Territory(["OR"], 1000, "ana"))
        assert territory.is_due(conn) and not following_of(conn, "city-salem-or")
    territory.catch_up(db)
    with db.connect() as conn:
        assert following_of(conn, "city-salem-or").waiting_since and not territory.is_due(conn)


def test_the_schedule_updates_a_new_home_and_then_monthly(db, publishers, monkeypatch):
    assert len(tick("due_directories")) == 1
    with db.connect() as conn:
        assert "city-salem-or" in {one.id for one in read_state(conn, "OR")}
        now = clock.now()
        for days, is_due in ((29, False), (31, True)):
            monkeypatch.setattr(clock, "now", lambda days=days: now + timedelta(days=days))
            assert updating.is_update_due(conn) == is_due


def test_an_older_vintage_serves_until_the_newest_is_out(db, publishers, site, monkeypatch):  # noqa: F811
    monkeypatch.setattr(clock, "today", lambda: clock.now().date().replace(2027, 2, 1))
    assert updating.update_registry(db).failures == {}
    assert [seen.path.rpartition("/")[2] for seen in site.requests[:2]] == [
        "co-est2026-alldata.csv",
        "co-est2025-alldata.csv",
    ]


def test_nothing_is_asked_with_collection_off_or_no_catalogue(db, intel, publishers, site, monkeypatch):  # noqa: F811
    monkeypatch.setenv("INTEL_COLLECTION_ENABLED", "false")
    assert "switched off" in intel("governments", "update").stderr and not site.requests
    monkeypatch.delenv("INTEL_COLLECTION_ENABLED")
    monkeypatch.delenv("INTEL_DIRECTORIES_URL")
    with db.connect() as conn:
        assert "INTEL_CATALOGUE" in updating.why_no_update(conn) and not updating.is_update_due(conn)


def test_a_first_run_updates_before_it_collects(db, intel, publishers, site):  # noqa: F811
    write(db, "bids")
    assert intel("run", "--source", "bids").exit_code == 0 and version(db)
    asked = len(site.requests)
    intel("run", "--source", "bids")
    assert len(site.requests) == asked
