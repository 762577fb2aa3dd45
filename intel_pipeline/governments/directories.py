"""The directories of governments that we can read, each known by its columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from intel_pipeline.errors import UserError
from intel_pipeline.governments.census import Row, fips_state, read_counties, read_places, without_legal_form
from intel_pipeline.governments.listings import Listing, web_address
from intel_pipeline.governments.model import Kind
from intel_pipeline.governments.places import state_code
from intel_pipeline.sources.importing.packed import unpacked
from intel_pipeline.sources.importing.tables import MAX_TABLE_BYTES, checked_size, read_table

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("city", "local", "municipality", "municipalitycounty", "mun"), "city"),
    **dict.fromkeys(("county", "parish", "constitutionalofficer", "co"), "county"),
    **dict.fromkeys(("state", "stateorterritory", "regionalgovernment"), "state_agency"),
    **dict.fromkeys(("specialdistrict", "water", "parkdistrict", "sanitationdistrict", "sd"), "special_district"),
    **dict.fromkeys(("interstate", "transportation", "port", "councilofgovernments"), "authority"),
    **dict.fromkeys(("tribal", "tribalcouncil", "nativesovereignnationtribal"), "tribe"),
    "schooldistrict": "school_district",
    "highered": "university",
}
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[ ,.]\d{3})+|\d+)(?:[.,]00?)?")
# A comment starts with the body's name, and goes on in prose.
_END_OF_NAME = re.compile(r" -- |, [A-Za-z]{2}\b(?! \w)|(?<=\w{3})\. | \(| is |, an? ")


@dataclass(frozen=True)
class Directory:
    name: str
    columns: str
    read: Callable[[list[Row]], Iterable[Listing]]
    credit: str
    # "census": its names and kinds are the legal ones. "mentions": too loose to show alone that a town exists.
    standing: str = "lists"


def _squeezed(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _listed(name: str, state: str | None, kind: str = "", **said: str | None) -> Iterator[Listing]:
    """Nothing for a body that is federal, foreign or nameless."""
    said |= {field: web_address(said.get(field)) for field in ("website", "address")}
    if name and (code := state_code(state)) and not kind.lower().startswith("federal"):
        known = {field: value or None for field, value in said.items()}
        yield Listing(name, code, _KINDS.get(_squeezed(kind)), population=None, **known)


def _each(read: Callable[[Row], Iterable[Listing]]) -> Callable[[list[Row]], Iterable[Listing]]:
    return lambda rows: (listing for row in rows for listing in read(row))


def _municipal_website(row: Row) -> Iterator[Listing]:
    name, code = without_legal_form(row["municipality"])[0], row["geoid"][-7:].zfill(7)
    return _listed(name, row["state"], "city", census_id=code, website=row["websiteurl"])


def _school_district(row: Row, platform: str, address: str) -> Iterator[Listing]:
    code, alias = row["leaid"].zfill(7), row["schooldistrictfromboarddocs"]
    state = fips_state(code[:2])
    return _listed(
        row["leaname"], state, "schooldistrict", nces_id=code, alias=alias, platform=platform, address=address
    )


def _dotgov(row: Row) -> Iterator[Listing]:
    name, kind = row["organizationname"], row["domaintype"].split(" - ")[0]
    return _listed(name, row["state"], kind, post_town=row["city"], website=row["domainname"].lower())


def _other_domain(row: Row) -> Iterator[Listing]:
    name = _END_OF_NAME.split(row["comments"], maxsplit=1)[0]
    return _listed(name, row["state"], row["typeofgovernment"], website=row["domainname"])


def _florida_body(row: Row) -> Iterator[Listing]:
    platform = row["platform"] if row["platform"] != "unknown" else None
    kind = row["tier"] or row["entityid"].partition("-")[0]
    said = {"county": row["county"], "website": row["website"], "platform": platform, "address": row["portalurl"]}
    return _listed(row["name"] if row["entityid"] else "", "FL", kind, **said)


def _california_city(row: Row) -> Iterator[Listing]:
    return _listed(row["city"], "CA", "city", website=row["website"], address=row["agendaurl"])


def _civicplus(row: Row) -> Iterator[Listing]:
    return _listed(row["name"], row["state"], row["govtlevel"], platform="civicplus", address=row["endpoint"])


def _legistar(row: Row) -> Iterator[Listing]:
    return _listed(row["name"], row["state"], row["sitetype"], platform="legistar", address=row["endpoint"])


def _guessed_platform(row: Row) -> Iterator[Listing]:
    return _listed(row["cityname"], row["state"], "city", platform=row["vendor"], address=row["url"])


def _large_city(row: Row) -> Iterator[Listing]:
    name, _, state = row["city"].rpartition(",")
    return _listed(name, state, "city", platform=row["vendor"])


def _data_portal(row: Row) -> Iterator[Listing]:
    return _listed(row["ownername"], row["state"], row["ownertype"], platform=row["software"], address=row["link"])


_CENSUS = "US Census Bureau, Population Estimates (public domain)"
_SCHOOLS = "github.com/audrey-tan/cepr_boarddocs (no licence stated)"
_FLORIDA = "github.com/hillynew/sf-procurement-scout (no licence stated)"
_ENGAGIC = "Engagic, github.com/Engagic/engagic (AGPL 3.0)"
_BIG_LOCAL = "Big Local News, github.com/biglocalnews (Apache 2.0)"

# Where two disagree, the earlier is believed.
DIRECTORIES = {
    directory.name: directory
    for directory in (
        Directory("county-populations", "sumlev state county stname ctyname", read_counties, _CENSUS, "census"),
        Directory("place-populations", "sumlev state county place name stname", read_places, _CENSUS, "census"),
        Directory(
            "municipal-websites",
            "geoid municipality state websiteurl",
            _each(_municipal_website),
            "UScityURL, github.com/caimeng2/UScityURL (CC BY 4.0)",
        ),
        Directory(
            "boarddocs-districts",
            "leaid leaname boarddocsurl",
            _each(lambda row: _school_district(row, "boarddocs", row["boarddocsurl"])),
            _SCHOOLS,
        ),
        Directory(
            "simbli-districts",
            "leaid leaname simbliid",
            _each(lambda row: _school_district(row, "simbli", row["simbliid"])),
            _SCHOOLS,
        ),
        Directory("florida-agencies", "entityid name tier county website", _each(_florida_body), _FLORIDA),
        Directory(
            "dotgov-domains",
            "domainname domaintype organizationname city state",
            _each(_dotgov),
            "CISA, github.com/cisagov/dotgov-data (CC0 1.0)",
        ),
        Directory(
            "california-agenda-pages",
            "city website agendaurl",
            _each(_california_city),
            "Code for San Jose, github.com/codeforsanjose/city-agenda-scraper (no licence stated)",
        ),
        Directory("civicplus-sites", "endpoint name state govtlevel", _each(_civicplus), _BIG_LOCAL),
        Directory("legistar-sites", "sitetype endpoint name state", _each(_legistar), _BIG_LOCAL),
        Directory(
            "non-dotgov-domains",
            "domainname typeofgovernment state comments",
            _each(_other_domain),
            "US General Services Administration, github.com/GSA/govt-urls (public domain)",
            "mentions",
        ),
        Directory(
            "florida-bid-portals", "entityid name tier platform portalurl", _each(_florida_body), _FLORIDA, "mentions"
        ),
        Directory(
            "florida-bid-platforms-detected",
            "entityid name website platform portalurl",
            _each(_florida_body),
            _FLORIDA,
            "mentions",
        ),
        Directory(
            "open-data-portals",
            "state ownername ownertype link software",
            _each(_data_portal),
            "Common Data Index, github.com/commondataio/dataportals-registry (CC BY 4.0)",
            "mentions",
        ),
        Directory(
            "agenda-platforms-largest-cities", "city vendor population", _each(_large_city), _ENGAGIC, "mentions"
        ),
        Directory(
            "agenda-platforms-guessed", "cityname state vendor url", _each(_guessed_platform), _ENGAGIC, "mentions"
        ),
    )
}


def read_directory(path: Path) -> tuple[str, list[Listing]] | None:
    """Which directory the file is, and what it lists. None for a table that is no directory."""
    checked_size(path, MAX_TABLE_BYTES)
    with unpacked(path, lambda start: MAX_TABLE_BYTES) as plain:
        table = read_table(plain, lambda cells: _directory_with(cells) is not None)
    if not (directory := _directory_with(table.headers)):
        return None
    columns = {header: _squeezed(header) for header in table.headers}
    rows: list[Row] = [
        defaultdict(str, {columns[header]: _plain(cell) for header, cell in row.cells.items()})
        for row in table.rows
        if not row.problem
    ]
    listings = list(directory.read(rows))
    if not listings:
        raise UserError(f"{path.name} has the columns of {directory.name}, but lists no US government.")
    return directory.name, listings


def read_folder(folder: Path) -> tuple[dict[str, list[Listing]], list[str]]:
    """The listings by directory, and the names of the files that are none."""
    if not folder.exists():
        raise UserError(f"There is no folder {folder}.")
    listed: dict[str, list[Listing]] = {}
    others = []
    for path in sorted(folder.iterdir()) if folder.is_dir() else [folder]:
        is_table = path.is_file() and path.suffix.lower() in (".csv", ".tsv", ".gz", ".xlsx", ".json", ".jsonl")
        if found := is_table and not path.name.startswith(".") and read_directory(path):
            listed[found[0]] = list(dict.fromkeys([*listed.get(found[0], ()), *found[1]]))
        else:
            others.append(path.name)
    if not listed:
        raise UserError(f"No file in {folder} has the columns of a directory. docs/governments.md lists them.")
    return listed, others


def _plain(cell: str) -> str:
    """Every number in a directory is whole, however a spreadsheet wrote it."""
    text = " ".join(cell.split())
    number = _WHOLE_NUMBER.fullmatch(text)
    return re.sub(r"\D", "", number[1]) if number else text


def _directory_with(headers: Iterable[str]) -> Directory | None:
    columns = set(map(_squeezed, headers))
    return next((one for one in DIRECTORIES.values() if columns.issuperset(one.columns.split())), None)
