"""A lead's facts in words, the same in every outlet."""

from intel_pipeline.leads.model import Citation, Lead
from intel_pipeline.notify.mrkdwn import web_url
from intel_pipeline.reports.wording import dollars, long_date, sentence
from intel_pipeline.text.wording import shortened


def buyer(lead: Lead) -> str:
    is_placed = not lead.state or lead.buyer_name.endswith(f", {lead.state}")
    return lead.buyer_name if is_placed else f"{lead.buyer_name}, {lead.state}"


def headline(lead: Lead) -> str:
    return f"{buyer(lead)}: {shortened(lead.title, 120)}"


def size(lead: Lead) -> str | None:
    if not lead.population:
        return None
    return f"{lead.population:,} {'students' if lead.buyer_kind == 'school_district' else 'people'}"


def price(lead: Lead) -> str | None:
    if lead.price_usd and lead.yearly_usd and round(lead.yearly_usd) != round(lead.price_usd):
        return f"{dollars(lead.price_usd)} in all, about {dollars(lead.yearly_usd)} a year"
    return dollars(lead.price_usd) or (f"{dollars(lead.yearly_usd)} a year" if lead.yearly_usd else None)


def background(lead: Lead) -> list[str]:
    """What a caller should know, as sentences, without what its reason and next step say already."""
    sentences = [
        size(lead) and f"The buyer serves {size(lead)}",
        lead.department and lead.department not in lead.next_step and f"The department is {lead.department}",
        lead.incumbent and lead.incumbent not in lead.why and f"The incumbent is {lead.incumbent}",
        price(lead) and str(dollars(lead.price_usd)) not in lead.why and f"It has committed {price(lead)}",
        lead.amount_usd and str(dollars(lead.amount_usd)) not in lead.why and f"It names {dollars(lead.amount_usd)}",
        lead.peers_paid and f"For comparison: {lead.peers_paid}",
        lead.route and f"Route: {lead.route[0].lower()}{lead.route[1:]}",
    ]
    return [sentence(one) for one in sentences if one]


def next_step(lead: Lead) -> str:
    by = f" Act by {long_date(lead.act_by)}." if lead.act_by and long_date(lead.act_by) not in lead.next_step else ""
    return sentence(lead.next_step) + by


def source(citation: Citation) -> str:
    when = f", {long_date(citation.day)}" if citation.day else ""
    return f"{shortened(citation.title, 90)} ({citation.buyer_name}{when})"


def short_source(citation: Citation) -> str:
    """A link needs no title, as that of a motion says little in its first words."""
    return (
        f"{citation.buyer_name}, {long_date(citation.day)}"
        if web_url(citation.url) and citation.day
        else source(citation)
    )


def description(lead: Lead) -> str:
    """The whole lead as plain text, for a calendar or a CRM."""
    sources = [f"Source: {source(one)} {one.url or ''}".strip() for one in lead.citations]
    return "\n".join(filter(None, [lead.why, " ".join(background(lead)), f"Next step: {next_step(lead)}", *sources]))
