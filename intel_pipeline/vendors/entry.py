"""A vendor that a person names, one at a time or in a spreadsheet."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.names import VendorNames, full_address
from intel_pipeline.vendors.registry import get_vendor, new_vendor, update_vendor, vendor_names
from intel_pipeline.vendors.startup_fields import read_startup
from intel_pipeline.vendors.startups import Startup, check_profile, stored_profile
from intel_pipeline.vendors.websites import watch, watch_if_catalogued


def enter_vendor(
    conn: Connection,
    name: str,
    facts: dict[str, Any],
    defaults: dict[str, Any],
    watched: bool = False,
    names: VendorNames | None = None,
) -> tuple[Vendor, bool]:
    """The vendor, and whether it is new. A fact that is None leaves a known vendor's value alone."""
    given = {field: value for field, value in facts.items() if value is not None}
    if "website" in given:
        given["website"] = full_address(given["website"])
    names = names or vendor_names(conn)
    known = names.entered(name, given.get("website"))
    vendor = (
        update_vendor(conn, get_vendor(conn, known.id), **given)
        if known
        else new_vendor(conn, name, **defaults | given)
    )
    names.add(vendor)
    (watch if watched else watch_if_catalogued)(conn, vendor)
    return vendor, known is None


def read_profile(conn: Connection, known: Vendor | None, typed: Mapping[str, str]) -> Startup:
    """The profile of a vendor that is or will be a startup, with what was typed in place of what is stored."""
    profile = read_startup(stored_profile(conn, known.id) if known else Startup("", ""), typed)
    check_profile(profile)
    return profile
