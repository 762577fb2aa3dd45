"""Finds new companies in our market among supply signals. Clear ones join the registry; the rest go to review."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, Engine, Row

from intel_pipeline.categorize.embeddings import embed_stored
from intel_pipeline.errors import UserError
from intel_pipeline.llm.gateway import ask
from intel_pipeline.review.queue import decided_keys, propose
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.text.organisations import company_key
from intel_pipeline.vendors.market import CLEARLY_IN, CLEARLY_OUT, Company, chances_in_market
from intel_pipeline.vendors.model import Kind, Vendor
from intel_pipeline.vendors.names import full_address, site_key
from intel_pipeline.vendors.profile import current_profile
from intel_pipeline.vendors.registry import install_vendors, new_vendor, update_vendor, vendor_names
from intel_pipeline.vendors.removal import removed_keys
from intel_pipeline.vendors.unread import mark_read, unread_signals
from intel_pipeline.vendors.websites import watch_if_catalogued

_COMPETITOR_NEARNESS = 0.62
_ADJACENT_NEARNESS = 0.52
_CAPABILITY_CHARACTERS = 400

_INSTRUCTIONS = (
    "Say whether this company sells technology to civilian governments (cities, counties, states, agencies). "
    "Defence products, and tools sold to government contractors, lobbyists or the public, do not count."
)


class _Verdict(BaseModel):
    sells_to_governments: bool
    sure: bool


@dataclass
class EntrantResult:
    companies: int = 0
    joined: int = 0
    proposed: int = 0
    preview: list[dict[str, Any]] = field(default_factory=list)


def find_entrants(db: Engine, until: date = date.max) -> EntrantResult:
    with advisory_lock(db, "vendor entrants"):
        with db.begin() as conn:
            install_vendors(conn)
            unread = unread_signals(conn, "entrants", until)
        listed = [signal for signal in unread if _is_company(signal)]
        companies = [_company(signal) for signal in listed]
        chances = [_settle(db, *pair) for pair in zip(companies, chances_in_market(db, companies), strict=True)]
        nearness = _nearness(db, companies)
        result = EntrantResult(companies=len(listed))
        with db.begin() as conn:
            names, decided, proposed = (
                vendor_names(conn),
                decided_keys(conn, "entrant") | removed_keys(conn),
                set[str](),
            )
            for signal, company, chance, near in zip(listed, companies, chances, nearness, strict=True):
                facts = _facts(signal)
                key = company_key(company.name)
                if known := names.resolve(company.name, facts.get("website")):
                    names.add(_refresh(conn, known, facts))
                elif chance >= CLEARLY_OUT and key not in decided | proposed:
                    facts |= {"kind": _kind(near), "capabilities": company.words[:_CAPABILITY_CHARACTERS]}
                    shown = {"pitch": company.pitch, "chance": round(chance, 2), "nearness": round(near, 2)}
                    if chance >= CLEARLY_IN:
                        names.add(vendor := new_vendor(conn, company.name, **facts))
                        watch_if_catalogued(conn, vendor)
                        result.joined += 1
                        result.preview.append({"name": company.name, "kind": facts["kind"], **shown})
                    else:
                        evidence = shown | {"url": facts.get("website") or signal.url, "signal_ids": [signal.id]}
                        title = f"Does {company.name} sell technology to governments?"
                        propose(conn, "entrant", key, title, evidence, {"name": company.name, **facts}, chance)
                        proposed.add(key)
            result.proposed = len(proposed)
            mark_read(conn, "entrants", unread)
    return result


def _is_company(signal: Row) -> bool:
    traits = declared_by(signal).row_traits
    is_launch = "launch" in traits and signal.vendor
    return bool(signal.side == "supply" and ("company" in traits or is_launch) and _company(signal).name)


def _company(signal: Row) -> Company:
    name = signal.vendor or signal.title.partition(":")[0]
    pitch = signal.title.partition(name)[2].strip(" :–—-") if name in signal.title else signal.title
    first_line, _, rest = signal.text.partition("\n")
    name = name[:100] if company_key(name) else ""
    return Company(name, pitch, signal.text) if pitch else Company(name, first_line, rest)


def _facts(signal: Row) -> dict[str, Any]:
    facts = {name: signal.extra.get(name) for name in ("status", "head_count", "funding_usd")}
    # An accelerator's list links either to the company or to its own page about it.
    links_out = "links_out" in declared_by(signal).row_traits and site_key(signal.url) != site_key(signal.source_url)
    with suppress(UserError):
        facts["website"] = full_address(signal.extra.get("website") or (links_out and signal.url) or "")
    return {name: value for name, value in facts.items() if value is not None}


def _refresh(conn: Connection, vendor: Vendor, facts: dict[str, Any]) -> Vendor:
    """Only a shared website shows that the directory means this vendor. It never revives one."""
    if vendor.website is None or site_key(vendor.website) != site_key(facts.get("website")):
        return vendor
    return update_vendor(
        conn,
        vendor,
        head_count=facts.get("head_count", vendor.head_count),
        funding_usd=Decimal(str(facts["funding_usd"])) if "funding_usd" in facts else vendor.funding_usd,
        # The products of an acquired incumbent stay on sale.
        status=facts.get("status", "active")
        if (vendor.status, vendor.kind) == ("active", "startup")
        else vendor.status,
    )


def _settle(db: Engine, company: Company, chance: float) -> float:
    if not CLEARLY_OUT <= chance < CLEARLY_IN:
        return chance
    verdict = ask(db, _Verdict, _INSTRUCTIONS, {"name": company.name, "says": company.words}, module="vendors")
    return float(verdict.sells_to_governments) if verdict and verdict.sure else chance


def _nearness(db: Engine, companies: list[Company]) -> list[float]:
    """How like its nearest capability or roadmap item each company is."""
    with db.connect() as conn:
        profile = current_profile(conn)
    ours = profile.capabilities + profile.roadmap
    if not companies or not ours:
        return [0.0] * len(companies)
    likeness = embed_stored(db, [company.words for company in companies]) @ embed_stored(db, ours).T
    return [float(best) for best in likeness.max(axis=1)]


def _kind(nearness: float) -> Kind:
    if nearness >= _COMPETITOR_NEARNESS:
        return "competitor"
    return "adjacent" if nearness >= _ADJACENT_NEARNESS else "startup"
