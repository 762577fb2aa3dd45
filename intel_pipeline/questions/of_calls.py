"""Who should be called, and what to know before the call."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from sqlalchemy import true

from intel_pipeline.demand import Signal
from intel_pipeline.leads.model import KIND_NAMES, Lead
from intel_pipeline.market.standing import acted_on
from intel_pipeline.questions.deals import Deal, deals_in
from intel_pipeline.questions.draft import Draft, nothing
from intel_pipeline.questions.matching import Found, Matcher
from intel_pipeline.questions.model import Citation, Row, Table
from intel_pipeline.questions.of_contracts import about, find_deals, who_holds
from intel_pipeline.questions.of_records import everything, is_live
from intel_pipeline.questions.statements import MOST_ROWS, Statements, buyer_of
from intel_pipeline.records import EARLY_ACTIONS
from intel_pipeline.reports.citations import buyer_name
from intel_pipeline.reports.wording import long_date
from intel_pipeline.text.wording import capitalised, counted, listed

YEAR = timedelta(days=365)


def before_a_call(matcher: Matcher, say: Statements) -> Draft:
    if not matcher.reading.places:
        return everything(matcher, say)
    found, deals = find_deals(matcher, matcher.published_in_period())
    if not found.signals:
        return nothing(f"We hold no record{about(matcher)}.")
    live, signs, ending = _reasons_to_call(matcher, found, matcher.day + 2 * YEAR)
    counts = [
        counted(len(live), "open bid"),
        f"{counted(len(signs), 'early sign')} from the past year",
        f"{counted(len(ending), 'contract')} with an end in the next two years",
    ]
    held = listed([re.sub("^0 ", "no ", count) for count in counts])
    sentences = [f"{capitalised(about(matcher).strip())}, we hold {held}."]
    if deals:
        sentences.append(who_holds(deals, matcher.day))
    if deals and matcher.reading.subject:
        sentences += [say.holding(deals[0]), say.price(deals[0], in_full=False)]
    sentences += [say.event(one) for one in (live or signs)[:1]]
    shown = {one.id for one in (*live, *signs, *(signal for deal in (*deals, *ending) for signal in deal.signals))}
    ends = {deal.item.id for deal in ending}
    aside = matcher.news_and_internal(matcher.published_in_period()).signals
    tables = [
        say.records("Open bids", live),
        say.deals("Contracts that end", ending),
        say.records("Early signs", signs, 5),
        say.deals("Purchases", [deal for deal in deals if deal.item.id not in ends]),
        say.records("Other records", [one for one in found.signals if one.id not in shown], 5),
        say.records("News and internal signals" if any(one.internal for one in aside) else "News", aside, 5),
    ]
    return Draft(sentences, tables).from_search(found)


def whom_to_call(matcher: Matcher, say: Statements) -> Draft:
    """For a subject, where no startup is meant."""
    found, deals = find_deals(matcher, true())
    live, signs, ending = _reasons_to_call(matcher, found, matcher.day + YEAR)
    live = [one for one in live if one.is_demand or matcher.reading.subject]
    reasons = [*live, *signs, *(deal.item for deal in ending)]
    none = f"We hold no open bid, early sign or contract that ends within a year{about(matcher)}."
    if not reasons and not deals:
        return nothing(none)
    buyers = list(dict.fromkeys(map(buyer_of, reasons)))
    sentences = [f"Worth a call: {listed(buyers, 5)}." if buyers else f"{none} These have bought it before."]
    sentences += [say.event(one) for one in (live or signs)[:1]]
    sentences += [say.holding(deal) for deal in (ending or ([] if reasons else deals))[:1]]
    ends = {deal.item.id for deal in ending}
    tables = [
        say.records("Open bids", live),
        say.records("Early signs", signs),
        say.deals("Contracts that end within a year", ending),
        say.deals("Earlier purchases", [deal for deal in deals if deal.item.id not in ends], 5),
    ]
    return Draft(sentences, tables).from_search(found)


def stored_leads(say: Statements, startup: str, leads: Sequence[Lead]) -> Draft:
    if not leads:
        return nothing(f"No lead of {startup} fits this question. Leads are found at each analysis.")

    def cites(lead: Lead) -> list[int]:
        cited = (Citation(one.signal_id, one.title, one.buyer_name, one.day, one.url) for one in lead.citations)
        return [say.number(one) for one in cited]

    rows = [
        Row(
            [
                *(buyer_name(one.buyer_name, one.state), KIND_NAMES[one.kind], one.why, one.next_step),
                long_date(one.act_by) if one.act_by else "",
            ],
            cites(one),
        )
        for one in leads[:MOST_ROWS]
    ]
    buyers = list(dict.fromkeys(row.cells[0] for row in rows))
    first = f"{startup} should call {listed(buyers, 4)}. {leads[0].why} " + "".join(f"[{n}]" for n in rows[0].cites)
    table = Table(f"Leads of {startup}", ["Buyer", "Kind", "Why now", "Next step", "Act by"], rows, len(leads))
    return Draft([first], [table], [f"These leads were found on {long_date(leads[0].day)}."])


def _reasons_to_call(matcher: Matcher, found: Found, ends_by: date) -> tuple[list[Signal], list[Signal], list[Deal]]:
    """Open bids, early signs of the past year, and contracts that end. No search is looser than that of `found`."""
    signal, day = matcher.signal.c, matcher.day
    is_sign = (
        signal.action.in_(EARLY_ACTIONS) & (signal.signal_type == "agenda_item") & (signal.published_on > day - YEAR)
    )
    if found.is_cut:
        found = matcher.first(matcher.is_open() | is_sign | signal.ends_on.between(day, ends_by))
    deals = deals_in(matcher, found)
    bought_on = {
        deal.item.buyer_id: acted_on(deal.item) for deal in sorted(deals, key=lambda deal: acted_on(deal.item))
    }
    signs = [
        one
        for one in found.signals
        if one.early_sign and one.action and not is_live(one) and day - acted_on(one) < YEAR
        if not matcher.reading.subject or acted_on(one) > bought_on.get(one.buyer_id, date.min)
    ]
    live = sorted(filter(is_live, found.signals), key=lambda one: one.due_on or date.max)
    ending = [deal for deal in deals if deal.ends_on and day <= deal.ends_on <= ends_by and not deal.replaced_by]
    return live, signs, sorted(ending, key=lambda deal: deal.ends_on or date.max)
