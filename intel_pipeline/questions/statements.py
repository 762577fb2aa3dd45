"""Says what records hold, in sentences and table rows, and numbers the citations."""

import re
from collections.abc import Sequence
from datetime import date

from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import operative_clause
from intel_pipeline.market.folding import is_increase
from intel_pipeline.questions.deals import Deal
from intel_pipeline.questions.model import Citation, Row, Table
from intel_pipeline.reports.citations import buyer_name
from intel_pipeline.reports.wording import long_date
from intel_pipeline.text.wording import counted, shortened

MOST_ROWS = 10
_PURPOSE = re.compile(
    r"\b(?:for|to provide) (?:the (?:purchase|provision|purpose) of )?(.+?)"
    r"(?=,? (?:in an|in the|in accordance|pursuant|for an?)\b|$)"
)
_OF_TERMS = re.compile(r"(?i)(?:an? |the )?(?:\S+ ){0,2}(?:term|period|amount|total|years?|department|division)\b|\$")
_ACTIONS = {"discuss": "Discussion", "fund": "Funding", "solicit": "Leave to seek bids", "award": "Award"}
_OUTCOMES = {None: "no vote recorded", "pending": "no final vote recorded"}


class Statements:
    def __init__(self, day: date) -> None:
        self.day = day
        self._cited: dict[str, Citation] = {}

    @property
    def citations(self) -> list[Citation]:
        return list(self._cited.values())

    def number(self, citation: Citation) -> int:
        self._cited.setdefault(citation.signal_id, citation)
        return list(self._cited).index(citation.signal_id) + 1

    def cite(self, *signals: Signal) -> list[int]:
        cited = (
            Citation(one.id, shortened(one.title, 200), one.buyer, one.cited_on, one.url, one.internal, one.buyer_id)
            for one in signals
        )
        return sorted({self.number(one) for one in cited})

    def marks(self, *signals: Signal) -> str:
        return "".join(f"[{number}]" for number in self.cite(*signals))

    def holding(self, deal: Deal) -> str:
        """Only a contract whose stated end lies ahead is held."""
        item, vendor = deal.item, _seller(deal)
        what, marks = f" for “{subject}”" if (subject := subject_of(item)) else "", self.marks(item, deal.end_item)
        contract = f"with {buyer_of(item)}{what}"
        if deal.replaced_by:
            return f"{vendor} had the contract {contract} until {deal.replaced_by} won it {marks}."
        if deal.ends_on and deal.ends_on < self.day:
            return f"{vendor} had a contract {contract}, whose last known term ended {_end(deal)} {marks}."
        if deal.ends_on and item.outcome != "pending" and (deal.signals[0].starts_on or date.min) <= self.day:
            return f"{vendor} holds a contract {contract}, which ends {_end(deal)} {marks}."
        end = f"the end is {_end(deal)}" if deal.ends_on else "we know of no end"
        vote = ", with no final vote recorded" * (item.outcome == "pending")
        return f"{vendor} is the vendor named by {buyer_of(item)}{what}{_dated(item)}{vote}; {end} {marks}."

    def price(self, deal: Deal, in_full: bool, with_total: bool = False) -> str:
        if not deal.priced:
            return "No amount is stated for it alone." if in_full else ""
        newest = deal.priced[0]
        said = [self._sum(newest)]
        if in_full and is_increase(newest):
            said += [self._sum(one) for one in deal.priced if not is_increase(one)][:1]
        if with_total and deal.total_usd and len(deal.priced) > 1 and deal.total_usd > (newest.amount_usd or 0):
            items = counted(len(deal.priced), "item")
            said.append(f"By our sum, {items} committed {usd(deal.total_usd)} in all {self.marks(*deal.priced)}.")
        return " ".join(said)

    def event(self, signal: Signal, most: int = 160) -> str:
        """What one record says, with its day."""
        facts = [state_of(signal, self.day), signal.vendor, amount_of(signal).replace(" (an amendment)", "")]
        told = f"“{title_of(signal, most)}” ({'; '.join(filter(None, facts))})"
        return f"{buyer_of(signal)}{_dated(signal)}: {told} {self.marks(signal)}."

    def deals(self, heading: str, deals: Sequence[Deal], most: int = MOST_ROWS) -> Table:
        rows = [
            Row(
                [
                    *(buyer_of(deal.item), _seller(deal), subject_of(deal.item) or "not stated"),
                    amount_of(deal.priced[0], dated=deal.priced[0] is not deal.item) if deal.priced else "not stated",
                    *(_day(deal.item.cited_on), self._term(deal)),
                ],
                self.cite(deal.item, deal.end_item, *deal.priced[:1]),
            )
            for deal in deals[:most]
        ]
        return Table(heading, ["Buyer", "Vendor", "For", "Amount", "Newest record", "End"], rows, len(deals))

    def records(self, heading: str, signals: Sequence[Signal], most: int = MOST_ROWS) -> Table:
        rows = [
            Row(
                [
                    *(_day(one.cited_on), buyer_of(one), title_of(one, 160), state_of(one, self.day)),
                    "; ".join(filter(None, [one.vendor, amount_of(one)])),
                ],
                self.cite(one),
            )
            for one in signals[:most]
        ]
        return Table(heading, ["Date", "Buyer", "Record", "Stands as", "Vendor and amount"], rows, len(signals))

    def _sum(self, signal: Signal) -> str:
        amount, marks = usd(signal.amount_usd or 0), self.marks(signal)
        if signal.signal_type != "agenda_item":
            return f"Its record gives {'a ceiling of ' * signal.is_ceiling}{amount} {marks}."
        amount, day = "up to " * signal.is_ceiling + amount, _dated(signal, "of")
        if is_increase(signal):
            return f"An amendment{day} was for {amount}, which may not be the whole price {marks}."
        return f"The {'renewal' if signal.action == 'renew' else 'award'}{day} was for {amount} {marks}."

    def _term(self, deal: Deal) -> str:
        if deal.replaced_by:
            return f"replaced by {deal.replaced_by}"
        if deal.ends_on is None:
            return "not known"
        return f"{'ended' if deal.ends_on < self.day else 'ends'} {_end(deal).removeprefix('on ')}"


def usd(amount: float) -> str:
    return f"${amount:,.0f}" if amount == round(amount) else f"${amount:,.2f}"


def buyer_of(signal: Signal) -> str:
    return buyer_name(signal.buyer, signal.state)


def title_of(signal: Signal, most: int) -> str:
    return shortened(operative_clause(signal.title) if signal.signal_type == "agenda_item" else signal.title, most)


def subject_of(signal: Signal) -> str:
    """What is bought, in the record's words: what its title says after the vendor, else its product, else its title."""
    if signal.title.startswith("Untitled notice"):
        return ""
    if signal.signal_type == "agenda_item" and signal.vendor:
        after_vendor = " ".join(signal.title.split()).partition(signal.vendor.split()[0])[2]
        purposes = (found[1] for found in _PURPOSE.finditer(after_vendor.partition(";")[0]))
        purposes = (one.removeprefix("for ") for one in purposes)
        if purpose := next((one for one in purposes if len(one.split()) > 2 and not _OF_TERMS.match(one)), None):
            return shortened(purpose, 130)
    is_telling = signal.product and len(signal.product.split()) > 1 and not signal.product.isupper()
    return shortened(signal.product or "", 130) if is_telling else title_of(signal, 130)


def amount_of(signal: Signal, dated: bool = False) -> str:
    if not signal.amount_usd:
        return ""
    remarks = [
        is_increase(signal) and "an amendment",
        signal.signal_type == "rfp" and not signal.is_purchase and "the buyer's estimate",
        len(signal.vendors or ()) > 1 and "for several vendors",
        dated and signal.cited_on and long_date(signal.cited_on),
    ]
    said = ", ".join(one for one in remarks if one)
    return f"{'up to ' * signal.is_ceiling}{usd(signal.amount_usd)}" + (f" ({said})" if said else "")


def state_of(signal: Signal, day: date) -> str:
    if signal.side != "demand":
        return "Internal" if signal.internal else "News"
    if signal.signal_type == "agenda_item":
        kind = "Amendment" if is_increase(signal) else "Renewal" if signal.action == "renew" else None
        vote = "taken off the agenda" if signal.stage == "cancelled" and not signal.outcome else signal.outcome
        return f"{kind or _ACTIONS.get(signal.action or '', 'Agenda item')}, {_OUTCOMES.get(vote, vote)}"
    if signal.signal_type != "rfp" or signal.stage in ("awarded", "cancelled"):
        return "Cancelled" if signal.stage == "cancelled" else "Contract" if signal.is_purchase else "Notice"
    if signal.due_on is None:
        return "Bid with no stated deadline"
    if signal.due_on < day or signal.stage == "closed":
        return f"Closed bid, due {long_date(signal.due_on)}"
    return f"Open {'request for information' if signal.stage == 'rfi' else 'bid'}, due {long_date(signal.due_on)}"


def _seller(deal: Deal) -> str:
    vendor = deal.vendor or "A vendor that is not named"
    return f"{vendor} (for {deal.maker})" if deal.maker else vendor


def _end(deal: Deal) -> str:
    return (
        f"about {_day(deal.ends_on)} (estimated from its term)" if deal.is_end_counted else f"on {_day(deal.ends_on)}"
    )


def _day(day: date | None) -> str:
    return long_date(day) if day else "undated"


def _dated(signal: Signal, by: str = "on") -> str:
    return f" {by} {long_date(signal.cited_on)}" if signal.cited_on else ""
