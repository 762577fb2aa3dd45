"""Leads as rows that HubSpot imports as deals with their companies, and Salesforce as leads."""

from collections.abc import Sequence
from typing import Any, Literal

from intel_pipeline.addresses import site_of
from intel_pipeline.leads.model import Lead
from intel_pipeline.outlets import wording

Crm = Literal["hubspot", "salesforce"]

COLUMNS: dict[Crm, tuple[str, ...]] = {
    "hubspot": (
        *("Deal Name", "Pipeline", "Deal Stage", "Amount", "Close Date", "Deal Description"),
        *("Company Name", "Company Domain Name", "State/Region"),
    ),
    "salesforce": (
        *("Company", "Last Name", "Lead Status", "Industry", "Website", "State/Province", "Country", "Description"),
    ),
}

# A new account's stages and statuses. Any other mark, or none, takes the first.
_STAGES = {"won": "Closed Won", "lost": "Closed Lost", "not_a_fit": "Closed Lost"}
_STATUSES = {
    "contacted": "Working - Contacted",
    "won": "Working - Contacted",  # Salesforce converts a lead itself, and imports none as converted.
    "lost": "Closed - Not Converted",
    "not_a_fit": "Closed - Not Converted",
}


def crm_rows(crm: Crm, leads: Sequence[Lead]) -> list[dict[str, Any]]:
    cells = {"hubspot": _hubspot, "salesforce": _salesforce}[crm]
    return [dict(zip(COLUMNS[crm], cells(lead), strict=True)) for lead in leads]


def _hubspot(lead: Lead) -> tuple[Any, ...]:
    amount = lead.amount_usd or lead.price_usd
    return (
        wording.headline(lead),
        "Sales Pipeline",
        _STAGES.get(lead.mark or "", "Appointment Scheduled"),
        round(amount) if amount else None,
        lead.deadline or lead.contract_end or lead.act_by,
        wording.description(lead),
        wording.buyer(lead),
        _domain(lead.website),
        lead.state,
    )


def _salesforce(lead: Lead) -> tuple[Any, ...]:
    """It requires a last name, and we keep no person's. It also finds duplicates by that name, so each differs."""
    return (
        wording.buyer(lead)[:255],
        wording.headline(lead)[:79],  # Of 80: a mark that keeps a formula text may come before it.
        _STATUSES.get(lead.mark or "", "Open - Not Contacted"),
        "Government",
        _domain(lead.website),
        lead.state,
        "US" if lead.state else None,
        wording.description(lead)[:32_000],
    )


def _domain(website: str | None) -> str | None:
    site = site_of(website if "//" in website else f"https://{website}") if website else None
    return site.hostname.removeprefix("www.") if site else None
