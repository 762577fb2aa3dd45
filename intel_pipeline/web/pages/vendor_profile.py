"""The forms that add, edit and remove a vendor."""

import re
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import FieldError, about
from intel_pipeline.reads.arguments import Blank
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS, request_analysis
from intel_pipeline.text.organisations import company_key
from intel_pipeline.vendors.entry import enter_vendor
from intel_pipeline.vendors.model import Depth, Kind, Status, Vendor
from intel_pipeline.vendors.names import VendorNames, full_address
from intel_pipeline.vendors.registry import (
    get_vendor,
    id_for,
    install_vendors,
    list_vendors,
    update_vendor,
    vendor_names,
)
from intel_pipeline.vendors.removal import remove_vendor
from intel_pipeline.vendors.websites import site_source, unwatch, watch
from intel_pipeline.web.access import Admin, Db
from intel_pipeline.web.parameters import Amount
from intel_pipeline.web.rendering import done, render

router = APIRouter()


class VendorForm(BaseModel):
    name: str = Field(max_length=200)
    website: str = Field("", max_length=500)
    kind: Kind
    status: Status
    depth: Depth | Literal["none"]
    capabilities: str = Field("", max_length=5000)
    aliases: str = Field("", max_length=2000)
    categories: list[str] = []
    funding_usd: Amount = None
    head_count: Annotated[Annotated[int, Field(ge=0, le=10_000_000)] | None, Blank] = None


@router.post("/vendors")
def watch_vendor(
    request: Request,
    db: Db,
    _: Admin,
    name: Annotated[str, Form(max_length=200)],
    website: Annotated[str, Form(max_length=500)],
    kind: Annotated[Kind | Literal["portfolio"], Form()] = "competitor",
) -> Response:
    """A known company keeps its kind, and a website that it has."""
    with about("website"):
        website = full_address(website)
    is_ours = kind == "portfolio"
    with db.begin() as conn, about("name"):
        install_vendors(conn)
        names = vendor_names(conn)
        known, neighbours = names.entered(name, website), names.on_host(website)
        facts = {"website": None if known and known.website else website, "depth": "deep", "portfolio": is_ours or None}
        if known:
            vendor = update_vendor(conn, known, **{field: value for field, value in facts.items() if value})
            watch(conn, vendor)
        else:
            vendor, _is_new = enter_vendor(conn, name, facts, {"kind": "startup" if is_ours else kind}, watched=True)
        request_analysis(conn, "a new vendor")
    said = f"The site of {vendor.name} is now read every week."
    if known:
        said += f" It was known already, and its kind is still {vendor.kind}."
    elif neighbours:
        said += f" It is a new vendor: {neighbours[0].name} uses the same host, and is unchanged."
    return done(request, _path(vendor), said)


@router.get("/vendors/{vendor_id}/edit")
def form(request: Request, db: Db, _: Admin, vendor_id: str) -> Response:
    with db.connect() as conn:
        vendor = get_vendor(conn, vendor_id)
        depth = vendor.depth if site_source(conn, vendor) else "none"
        return render(request, "vendor_profile", vendor=vendor, depth=depth, taxonomy=load_taxonomy(conn))


@router.post("/vendors/{vendor_id}/edit")
def edit(request: Request, db: Db, user: Admin, vendor_id: str, typed: Annotated[VendorForm, Form()]) -> Response:
    with about("website"):
        website = full_address(typed.website) if typed.website.strip() else None
    if typed.depth != "none" and not website:
        raise FieldError(website="Give its website, or choose that its site is not watched.")
    if typed.funding_usd is not None and typed.funding_usd < 0:
        raise FieldError(funding_usd="Write an amount of 0 or more.")
    name = " ".join(typed.name.split())
    aliases = [alias for part in re.split(r"[;\n]", typed.aliases) if (alias := part.strip())]
    with db.begin() as conn:
        before = get_vendor(conn, vendor_id)
        _require_own_names(conn, before, name, aliases)
        known = {one.slug for one in load_taxonomy(conn)}
        facts = typed.model_dump() | {
            "name": name,
            "website": website,
            "aliases": aliases,
            "capabilities": typed.capabilities.strip(),
            "categories": [slug for slug in typed.categories if slug in known],
            "depth": before.depth if typed.depth == "none" else typed.depth,
        }
        vendor = update_vendor(conn, before, **facts)
        if typed.depth == "none":
            unwatch(conn, vendor, user.name)
        else:
            with about("website"):
                watch(conn, vendor)
        request_analysis(conn, "an edited vendor")
    return done(request, _path(vendor), f"{vendor.name} is saved. {ANALYSIS_FOLLOWS}")


@router.post("/vendors/{vendor_id}/remove")
def remove(request: Request, db: Db, user: Admin, vendor_id: str) -> Response:
    with db.begin() as conn:
        vendor = get_vendor(conn, vendor_id)
        remove_vendor(conn, vendor, user.name)
        request_analysis(conn, "a removed vendor")
    return done(request, "/vendors", f"{vendor.name} is removed. {ANALYSIS_FOLLOWS}")


def _path(vendor: Vendor) -> str:
    return f"/vendors/{quote(vendor.id, safe='')}"


def _require_own_names(conn: Connection, before: Vendor, name: str, aliases: list[str]) -> None:
    """A name that it gains must not be another vendor's, whose contracts it would take."""
    if not id_for(name):
        raise FieldError(name="A name needs a letter or a digit.")
    others = VendorNames(one for one in list_vendors(conn) if one.id != before.id)
    held = set(map(company_key, [before.name, *before.aliases]))
    for field, text in [("name", name), *(("aliases", alias) for alias in aliases)]:
        if company_key(text) not in held and (other := others.resolve(text)):
            raise FieldError(**{field: f"“{text}” already means the vendor {other.name}."})
