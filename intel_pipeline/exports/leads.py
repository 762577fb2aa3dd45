"""A lead as the command, the API and the tools give it."""

from dataclasses import asdict
from typing import Any

from intel_pipeline.leads.model import Lead

LEAD_COLUMNS = (
    *("buyer_id", "buyer_name", "state", "kind", "why", "next_step", "score", "signal_ids"),
    *("id", "pursuit_id", "title", "needs", "fit", "is_inference", "buyer_kind", "population", "website", "department"),
    *("incumbent", "price_usd", "yearly_usd", "contract_end", "amount_usd", "peers_paid", "peers_median_usd", "route"),
    *("deadline", "act_by", "mark", "marked_by", "day", "first_seen_on", "citations", "peer_citations"),
)


def lead_row(lead: Lead) -> dict[str, Any]:
    values = asdict(lead) | {"signal_ids": lead.signal_ids, "is_inference": lead.is_inference}
    return {name: values[name] for name in LEAD_COLUMNS}
