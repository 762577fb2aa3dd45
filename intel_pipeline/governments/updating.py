"""Downloads the openly licensed directories from their publishers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from sqlalchemy import Connection, Engine

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.governments.directories import read_directory
from intel_pipeline.governments.listings import Listing
from intel_pipeline.governments.registry import directory_sizes, store_directories
from intel_pipeline.records import Source
from intel_pipeline.sources.catalogue import IS_DEMO
from intel_pipeline.sources.client import FetchError, PoliteClient
from intel_pipeline.sources.messages import Request
from intel_pipeline.sources.switch import why_all_stopped
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.state import get_state, set_state

_DUE_AT = "registry_update_due_at"
_AFTER_SUCCESS, _AFTER_FAILURE = timedelta(days=30), timedelta(days=1)
_LEAST_SHARE_KEPT = 0.9
_OLDEST_VINTAGE, _LAST_VINTAGE = 2025, 2029  # The Census's series starts anew with each decade.
_CENSUS = "https://www2.census.gov/programs-surveys/popest/datasets/2020-{year}"
_GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Download:
    directory: str
    url: str
    least_listings: int  # A little under its known size. HTTP does not show every file that was cut short.


DOWNLOADS = (
    Download("county-populations", _CENSUS + "/counties/totals/co-est{year}-alldata.csv", 3_100),
    Download("place-populations", _CENSUS + "/cities/totals/sub-est{year}.csv", 25_000),
    Download("municipal-websites", f"{_GITHUB}/caimeng2/UScityURL/master/UScityURL.csv", 19_000),
    Download("dotgov-domains", f"{_GITHUB}/cisagov/dotgov-data/main/current-full.csv", 14_500),
    Download("non-dotgov-domains", f"{_GITHUB}/GSA/govt-urls/main/1_govt_urls_full.csv", 8_000),
    Download(
        "civicplus-sites",
        f"{_GITHUB}/biglocalnews/civic-scraper/c47916b141bdcda2397b4e35f3afbf47f7a56066/docs/civicplus_sites.csv",
        1_500,
    ),
)


@dataclass(frozen=True)
class Update:
    listings: dict[str, int]  # By directory.
    failures: dict[str, str]
    governments: int | None  # None if nothing was stored.

    @property
    def problem(self) -> str | None:
        failed = "; ".join(f"{directory}: {why}" for directory, why in self.failures.items())
        return f"These directories stay as they were. {failed}." if failed else None


def why_no_update(conn: Connection) -> str | None:
    settings = settings_of(conn)
    if not settings.directories_url and (settings.catalogue == "none" or get_state(conn, IS_DEMO)):
        return "this home asks no outside service unless it is told to (INTEL_CATALOGUE is none, or it is the demo)"
    return why_all_stopped(conn)


def is_update_due(conn: Connection) -> bool:
    due_at = get_state(conn, _DUE_AT)
    return not why_no_update(conn) and (not due_at or datetime.fromisoformat(due_at) <= clock.now())


def update_registry(db: Engine) -> Update:
    """Stores the directories that arrive whole, in one transaction. The others stay as they were."""
    with db.begin() as conn:
        if reason := why_no_update(conn):
            raise UserError(f"Nothing is downloaded: {reason}. `intel governments import FOLDER` reads files.")
        sizes = directory_sizes(conn)
        set_state(conn, _DUE_AT, (clock.now() + _AFTER_FAILURE).isoformat())
    listed, failures = {}, {}
    for download in DOWNLOADS:
        try:
            listed[download.directory] = _whole(download, _fetch(db, download), sizes.get(download.directory, 0))
        except (FetchError, UserError) as error:
            failures[download.directory] = str(error).rstrip(".")
    with db.begin() as conn:
        size = store_directories(conn, listed) if listed else None
        if not failures:
            set_state(conn, _DUE_AT, (clock.now() + _AFTER_SUCCESS).isoformat())
    return Update({directory: len(listings) for directory, listings in listed.items()}, failures, size)


def _fetch(db: Engine, download: Download) -> bytes:
    """The newest vintage that is out: the Census publishes a year's estimates in the next spring."""
    years = range(min(max(clock.today().year - 1, _OLDEST_VINTAGE), _LAST_VINTAGE), _OLDEST_VINTAGE - 1, -1)
    *newer, oldest = dict.fromkeys(download.url.format(year=year) for year in years)
    for url in newer:
        try:
            return _body(db, url)
        except FetchError as error:
            if error.status != 404:
                raise
    return _body(db, oldest)


def _body(db: Engine, url: str) -> bytes:
    if mirror := settings_of(db).directories_url:
        url = mirror.rstrip("/") + urlsplit(url).path
    with PoliteClient(db, Source("government-directories", "directory", url)) as client:
        reply = client.fetch(Request(url))
        with reply.body:
            return reply.content()


def _whole(download: Download, body: bytes, stored_listings: int) -> list[Listing]:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{download.directory}.csv")
        path.write_bytes(body)
        directory, listings = read_directory(path) or (None, [])
    if directory != download.directory:
        raise UserError("the reply does not have this directory's columns")
    least = max(download.least_listings, int(stored_listings * _LEAST_SHARE_KEPT))
    if len(listings) < least:
        raise UserError(f"it looks cut short, with {len(listings):,} listings where at least {least:,} are expected")
    return listings
