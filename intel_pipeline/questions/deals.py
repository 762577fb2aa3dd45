"""The purchases among found signals: each a stored contract, or one record that is in none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from dateutil.relativedelta import relativedelta
from sqlalchemy import Row, select

from intel_pipeline.demand import Signal
from intel_pipeline.market.shares import HELD_WITHOUT_END
from intel_pipeline.market.standing import acted_on
from intel_pipeline.purchases.amounts import agenda_amount
from intel_pipeline.purchases.outcomes import read_outcome
from intel_pipeline.purchases.payees import read_vendors
from intel_pipeline.purchases.said import wording
from intel_pipeline.purchases.terms import read_term
from intel_pipeline.questions.matching import Found, Matcher
from intel_pipeline.store.tables.contracts import contracts
from intel_pipeline.vendors.identity import vendor_key

MOST_READ = 30  # Of the items whose facts are read while the asker waits.
_NO_END = date(2090, 1, 1)  # Registers write "none" as a day in 2099.
_BUYS = re.compile(r"(?i)\b(?:contract|agreement|purchas|procur|award|bid|leas|pay|subscri|change order)")
_GOES_ON = re.compile(r"(?i)\b(?:amend|modif|increas|change order|renew|exten[ds])")


@dataclass(frozen=True)
class Deal:
    signals: list[Signal]  # Oldest first.
    vendor: str | None
    ends_on: date | None
    maker: str | None = None
    vendor_keys: Sequence[str] = ()
    total_usd: float | None = None
    yearly_usd: float | None = None
    replaced_by: str | None = None
    closeness: int = 0

    @property
    def item(self) -> Signal:
        return self.signals[-1]

    @property
    def holder(self) -> str | None:
        return self.maker or self.vendor

    @property
    def priced(self) -> list[Signal]:
        """Newest first. One sum for several vendors is no one's price, and nor is a token dollar."""
        return [one for one in reversed(self.signals) if (one.amount_usd or 0) > 1 and len(one.vendors or ()) < 2]

    @property
    def end_item(self) -> Signal:
        return next((one for one in reversed(self.signals) if one.ends_on == self.ends_on), self.item)

    @property
    def is_end_counted(self) -> bool:
        """Its record gives a term and no date, so the end is counted from its start or from the meeting."""
        item = self.end_item
        if item.signal_type != "agenda_item" or not item.term_months:
            return False
        firsts = [item.starts_on] if item.starts_on else [item.day, acted_on(item)]
        return self.ends_on in (day + relativedelta(months=item.term_months) for day in firsts)

    def is_current(self, day: date) -> bool:
        if self.replaced_by:
            return False
        return self.ends_on >= day if self.ends_on else day - acted_on(self.item) <= HELD_WITHOUT_END

    def is_with(self, name: str) -> bool:
        named = re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", f"{self.vendor or ''}; {self.maker or ''}")
        return bool(named) or vendor_key(name) in self.vendor_keys


def with_facts(matcher: Matcher, signals: Sequence[Signal]) -> list[Signal]:
    """Only relevant agenda items have stored facts. Those of the first others are read here, by the same rules."""
    unread = [one.id for one in signals if one.signal_type == "agenda_item" and not one.action][:MOST_READ]
    view = matcher.signal.c
    query = select(view.id, view.text, view.extra["outcome"].astext.label("action")).where(view.id.in_(unread))
    records = {row.id: row for row in matcher.conn.execute(query)} if unread else {}
    return [_read(one, records[one.id]) if one.id in records else one for one in signals]


def deals_in(matcher: Matcher, found: Found, until: date = date.max) -> list[Deal]:
    """In the order of `found`, each as it stood on `until`."""
    signals = with_facts(matcher, found.signals)
    by_id, rank = {one.id: one for one in signals}, {one.id: at for at, one in enumerate(signals)}
    its = contracts.c.buyer_id.in_({one.buyer_id for one in signals}), contracts.c.signal_ids.overlap(list(by_id))
    rows = matcher.conn.execute(select(contracts).where(*its).order_by(contracts.c.id)).all() if signals else []
    grouped = {one for row in rows for one in row.signal_ids}
    by_id |= {one.id: one for one in matcher.load(sorted(grouped - by_id.keys()))}
    deals = [
        _of_contract(row, known)
        for row in rows
        if (known := [by_id[one] for one in row.signal_ids if one in by_id and by_id[one].day <= until])
    ]
    deals += [_of_signal(one, vendor) for one in signals if one.id not in grouped for vendor in _paid(one)]
    deals.sort(key=lambda deal: min(rank.get(one.id, len(rank)) for one in deal.signals))
    return [replace(deal, closeness=max(found.closeness.get(one.id, 0) for one in deal.signals)) for deal in deals]


def _read(signal: Signal, record: Row) -> Signal:
    words = wording(signal.title, record.text)
    outcome = read_outcome(record.action or "", words, signal.stage == "cancelled")
    signal = replace(signal, outcome=signal.outcome or (outcome.value if outcome else None))
    if not (vendors := read_vendors(words)):
        return signal
    amount, term = agenda_amount(words), read_term(words, signal.cited_on)
    if not amount and not _BUYS.search(f"{signal.title} {record.text}"):
        return signal  # A permit or a letter names a company too.
    return replace(
        signal,
        action="renew" if _GOES_ON.search(signal.title) else "award",
        vendor=vendors.value[0],
        vendors=vendors.value,
        amount_usd=float(amount.value.usd) if amount else None,
        ends_on=term.end.value if term.end and term.is_end_written else None,
    )


def _paid(signal: Signal) -> list[str | None]:
    if not signal.is_purchase or signal.stage == "cancelled" or signal.outcome not in (None, "pending", "approved"):
        return []
    unnamed: list[str | None] = [None] if signal.signal_type == "award" else []
    return [*(signal.vendors or filter(None, [signal.vendor]))] or unnamed


def _of_signal(signal: Signal, vendor: str | None) -> Deal:
    return Deal([signal], vendor, _stated(signal.ends_on), vendor_keys=[vendor_key(vendor)] if vendor else [])


def _of_contract(row: Row, signals: list[Signal]) -> Deal:
    """The contract's end and sums hold only if all its signals do."""
    deal = Deal(signals, row.vendor, _stated(signals[-1].ends_on), row.maker, row.vendor_keys)
    if len(signals) < len(row.signal_ids):
        return deal
    total, yearly = (float(usd) if usd else None for usd in (row.amount_usd, row.yearly_usd))
    return replace(deal, ends_on=_stated(row.ends_on), total_usd=total, yearly_usd=yearly, replaced_by=row.replaced_by)


def _stated(end: date | None) -> date | None:
    return end if end and end < _NO_END else None
