"""The vendor registry: who sells what."""

from dataclasses import asdict, fields, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.vendors import vendor_merges, vendors
from intel_pipeline.text.organisations import company_key
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.names import VendorNames, full_address, site_key
from intel_pipeline.vendors.websites import watch_if_catalogued

IS_UNMERGED = vendors.c.id.not_in(select(vendor_merges.c.vendor_id))

_BUNDLED = Path(__file__).parent / "data" / "vendors.yaml"
_INSTALLED = "vendors_installed"
_COLUMNS = [vendors.c[field.name] for field in fields(Vendor)]
_VENDOR = TypeAdapter(Vendor)
_LONGEST_NAME = 200
_LONGEST_ID = 60


def bundled_vendors() -> list[Vendor]:
    return [Vendor(id=id_for(entry["name"]), **entry) for entry in yaml.safe_load(_BUNDLED.read_bytes())]


def install_vendors(conn: Connection) -> None:
    """Give a home the bundled vendors, once, so that an operator's edits stand."""
    if get_state(conn, _INSTALLED):
        return
    lock_transaction(conn, _INSTALLED)
    bundled = bundled_vendors()
    conn.execute(insert(vendors).on_conflict_do_nothing(), [asdict(vendor) for vendor in bundled])
    for vendor in bundled:
        # A hundred more sources would bury the backfill page, and the rest are here for matching.
        if vendor.depth != "light":
            watch_if_catalogued(conn, vendor)
    set_state(conn, _INSTALLED, True)


def list_vendors(conn: Connection) -> list[Vendor]:
    """Without those that were merged into another."""
    return [Vendor(*row) for row in conn.execute(select(*_COLUMNS).where(IS_UNMERGED).order_by(vendors.c.id))]


def get_vendor(conn: Connection, vendor_id: str) -> Vendor:
    row = conn.execute(select(*_COLUMNS).where(vendors.c.id == vendor_id)).first()
    if row is None:
        raise NotFound(f"There is no vendor {vendor_id!r}. `intel vendors list` shows them all.")
    return Vendor(*row)


def vendor_names(conn: Connection) -> VendorNames:
    return VendorNames(list_vendors(conn))


def new_vendor(conn: Connection, name: str, **facts: Any) -> Vendor:
    """Register a company that `vendor_names` does not know. A namesake gets its site into its id."""
    stem, site = id_for(name), site_key(facts.get("website")) or ""
    ids = chain([stem, id_for(f"{site} {name}")], (f"{stem[: _LONGEST_ID - 5]}-{number}" for number in count(2)))
    vendor_id = next(one for one in ids if not conn.scalar(select(vendors.c.id).where(vendors.c.id == one)))
    return _save(conn, Vendor(id=vendor_id, name=" ".join(name.split()), **facts))


def update_vendor(conn: Connection, vendor: Vendor, **facts: Any) -> Vendor:
    return _save(conn, replace(vendor, **facts))


def _save(conn: Connection, vendor: Vendor) -> Vendor:
    if not vendor.id or len(vendor.name) > _LONGEST_NAME:
        raise UserError(f"A vendor's name needs a letter or a digit, and at most {_LONGEST_NAME} characters.")
    try:
        vendor = _VENDOR.validate_python(asdict(vendor) | {"website": vendor.website and full_address(vendor.website)})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"The vendor's {problem['loc'][0]} is wrong. {problem['msg']}.") from None
    values = asdict(vendor)
    conn.execute(insert(vendors).values(values).on_conflict_do_update(index_elements=["id"], set_=values))
    return vendor


def id_for(name: str) -> str:
    key = company_key(name)
    # Ids go into source slugs, which are ASCII.
    return (key if key.isascii() else key.encode("punycode").decode().lower()).replace(" ", "-")[:_LONGEST_ID]
