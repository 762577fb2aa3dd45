"""Reads a spreadsheet of vendors: a portfolio, or figures such as LinkedIn's head counts."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import Engine

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import UserError
from intel_pipeline.extraction.money import parse_money
from intel_pipeline.signals.redact import Redactor
from intel_pipeline.sources.importing import read_table
from intel_pipeline.sources.importing.cells import is_blank
from intel_pipeline.sources.importing.grid import Table
from intel_pipeline.sources.importing.headers import key
from intel_pipeline.vendors.entry import enter_vendor, read_profile
from intel_pipeline.vendors.names import full_address
from intel_pipeline.vendors.registry import vendor_names
from intel_pipeline.vendors.startup_columns import PROFILE_HEADERS
from intel_pipeline.vendors.startups import WrongProfile, save_profile

_HEADERS = {
    "name": "company companyname startup startupname vendor vendorname name organization organizationname",
    "website": "website url site web homepage domain websiteurl companywebsite companyurl link",
    "capabilities": (
        "capabilities description whattheydo summary product products solution oneliner pitch tagline about "
        "sells whatitsells whattheysell whatwesell whatitdoes whatwedo offering"
    ),
    "kind": "kind",
    "depth": "depth",
    "status": "status",
    "aliases": "aliases alias formernames",
    "categories": "categories category",
    "funding_usd": "funding fundingusd totalfunding raised totalraised amountraised",
    "head_count": "headcount employees employeecount teamsize staff companysize employeesonlinkedin",
} | PROFILE_HEADERS
_STATUSES = {
    "inactive": "dead",
    "closed": "dead",
    "defunct": "dead",
    "dead": "dead",
    "acquired": "acquired",
    "exited": "acquired",
}


@dataclass
class SheetResult:
    added: int = 0
    updated: int = 0
    skipped: int = 0
    problems: list[str] = field(default_factory=list)
    unreadable: int = 0  # Of the skipped: startups whose profile is wrong.
    unused: list[str] = field(default_factory=list)  # The headers of columns.


def import_vendors(db: Engine, path: Path, portfolio: bool | None = None) -> SheetResult:
    try:
        table = read_table(path, lambda cells: len(_columns(cells)))
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    columns = {name: header for name, header in _columns(table.headers).items() if _is_used(name, header, table)}
    result, used = SheetResult(), {header for name, header in columns.items() if name not in PROFILE_HEADERS}
    if "name" not in columns:
        raise UserError(
            f"No column names the company. Call one 'name'. The columns are: {', '.join(table.headers[:30])}."
        )
    only_figures = not columns.keys() & {"website", "capabilities", *PROFILE_HEADERS} and bool(
        columns.keys() & {"head_count", "funding_usd"}
    )
    with db.begin() as conn:
        names = vendor_names(conn)
        slugs = {key(spelling): one.slug for one in load_taxonomy(conn) for spelling in (one.slug, one.name)}
        for row in table.rows:
            cells = {
                name: row.cells[header].replace("\xa0", " ").strip()
                for name, header in columns.items()
                if not is_blank(row.cells.get(header, ""))
            }
            try:
                if row.problem or "name" not in cells:
                    raise UserError(row.problem or "it has no name")
                facts = _facts(cells, slugs)
                known = names.entered(cells["name"], facts["website"] and full_address(facts["website"]))
                is_startup = (facts["kind"] or (known.kind if known else "startup")) == "startup"
                facts["portfolio"] = portfolio if portfolio is not None else (is_startup and not only_figures) or None
                with conn.begin_nested():
                    # First, so that `names` learns no vendor of a row that is refused.
                    typed = {name: text for name, text in cells.items() if name in PROFILE_HEADERS}
                    if is_ours := facts["portfolio"] or (portfolio is None and known and known.portfolio):
                        used.update(columns.values())
                        profile = read_profile(conn, known, typed)
                    vendor, is_new = enter_vendor(conn, cells["name"], facts, {"kind": "startup"}, names=names)
                    if is_ours:
                        save_profile(conn, vendor.id, profile)
            except UserError as error:
                result.unreadable += isinstance(error, WrongProfile)
                result.skipped += 1
                result.problems.append(f"Skipped {row.place}: {error}")
                continue
            result.added += is_new
            result.updated += not is_new
    result.unused = [header for header in table.headers if header not in used and table.column(header)]
    return result


def _is_used(name: str, header: str, table: Table) -> bool:
    """A column of customers may count them, and an address may be a street's."""
    cells = [cell for cell in table.column(header) if not is_blank(cell)]
    if name in ("customers", "rivals"):
        return any(re.search(r"[^\W\d]{2}", cell) for cell in cells)
    return name != "founder_email" or "mail" in key(header) or any("@" in cell for cell in cells)


def _columns(headers: list[str]) -> dict[str, str]:
    by_key = {key(header): header for header in headers}
    found = {
        name: next((by_key[one] for one in usual.split() if one in by_key), None) for name, usual in _HEADERS.items()
    }
    return {name: header for name, header in found.items() if header}


def _facts(cells: dict[str, str], slugs: dict[str, str]) -> dict[str, Any]:
    def listed(name: str) -> list[str]:
        return [part.strip() for part in re.split(r"[;,|]", cells.get(name, "")) if part.strip()]

    # A range such as "51-200" gives its low end.
    money, staff = (
        parse_money(cells.get("funding_usd")),
        re.search(r"\d{1,3}(?:[,. ]\d{3})+|\d{1,8}", cells.get("head_count", "")),
    )
    return {
        "website": cells.get("website"),
        "capabilities": Redactor(keep=[cells["name"]]).text(cells.get("capabilities", "")) or None,
        "kind": cells.get("kind", "").lower() or None,
        "depth": cells.get("depth", "").lower() or None,
        "status": _STATUSES.get(cells["status"].lower(), "active") if "status" in cells else None,
        "aliases": listed("aliases") or None,
        "categories": [slugs[key(one)] for one in listed("categories") if key(one) in slugs] or None,
        "funding_usd": money.usd if money else None,
        "head_count": int(re.sub(r"\D", "", staff[0])) if staff else None,
    }
