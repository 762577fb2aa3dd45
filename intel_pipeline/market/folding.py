"""Folds one pursuit's purchases into agreements: each award with its amendments, renewals and repeats."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from intel_pipeline.demand import Signal
from intel_pipeline.market.rhythm import RENEWAL_LEAD
from intel_pipeline.market.standing import acted_on
from intel_pipeline.vendors.identity import Company

# A purchase comes back under a new number, or reaches the register, within this. A yearly renewal takes longer.
_REPEATS_WITHIN = timedelta(days=183)
_FOLLOWS_WITHIN = timedelta(days=31)
_AMENDS = re.compile(r"\b(?:amend(?!\w* (?:to )?the (?:\S+ ){0,4}budget)|modif|increas|change order)", re.IGNORECASE)
_GOES_ON = re.compile(r"\b(?:renew|exten[ds]|annual)", re.IGNORECASE)
_OPTIONS = re.compile(r"\boption(?:s|al)?\b[^.;]{0,40}?\b(?:renew|exten[ds])|\b(?:renewal|extension) options?\b", re.I)
_WHOLE_SUM = re.compile(r"\b(?:aggregate|cumulative|(?:entire|full) (?:\S+ )?term|including (?:\w+ )?options?)\b", re.I)
_YEAR_DAYS = 365.25
_ABOUT_A_YEAR = range(300, 430)


@dataclass
class _Term:
    start: date
    end: date | None
    amount: float | None


@dataclass
class Agreement:
    vendor: Company | None
    signals: list[Signal] = field(default_factory=list)
    amount: float | None = None
    latest_amount: float | None = None
    ends_on: date | None = None
    _terms: list[_Term] = field(default_factory=list)

    @property
    def yearly(self) -> float | None:
        """Of the newest priced term that is about a year or more. A shorter one is no guide to a year's price."""
        following = [*(term.start for term in self._terms[1:]), None]
        for term, renewed_on in reversed(list(zip(self._terms, following, strict=True))):
            end = term.end or renewed_on
            days = (end - term.start).days + 1 if end and term.start > date.min else 0
            if term.amount and days in _ABOUT_A_YEAR:
                return term.amount
            if term.amount and term.end and days >= _ABOUT_A_YEAR.stop:
                return round(term.amount / (round(12 * days / _YEAR_DAYS) / 12), 2)
        return None

    def add(self, signal: Signal, amount: float | None) -> None:
        if not self.signals or signal.signal_type != "agenda_item" or self.is_repeated_by(signal):
            self._restate(signal, amount)
        else:
            self._amend(signal, amount)
        self.signals.append(signal)

    def is_repeated_by(self, signal: Signal) -> bool:
        return any(_is_repeat(signal, earlier) for earlier in self.signals)

    def _restate(self, signal: Signal, amount: float | None) -> None:
        """A first item, a register and an award notice each give the whole. A repeat only fills in the end."""
        is_new_term = _follows_on(signal, self)
        self.ends_on = signal.ends_on or self.ends_on
        if self.signals and amount in (None, self.latest_amount) and not is_new_term:
            self._terms[-1].end = self.ends_on
        elif not self.signals or signal.signal_type != "agenda_item":
            self.amount = self.latest_amount = amount
            self._terms = [_Term(signal.starts_on or acted_on(signal), self.ends_on, _price(signal, amount))]

    def _amend(self, signal: Signal, amount: float | None) -> None:
        """A council's item gives the increase. It opens a new term if it moves the end, or comes near the end."""
        term, day = self._terms[-1], acted_on(signal)
        self.latest_amount = amount
        self.amount = (self.amount or 0) + amount if amount else self.amount
        if signal.ends_on and term.end:
            is_new_term = signal.ends_on - term.end > timedelta(days=62)
        elif term.end:
            is_new_term = term.end - day <= RENEWAL_LEAD
        else:
            is_new_term = (day - term.start).days >= _ABOUT_A_YEAR.start
        if is_new_term:
            follows_on = term.end and signal.ends_on and not signal.term_months and day - term.end <= _REPEATS_WITHIN
            start = term.end + timedelta(days=1) if term.end and follows_on else day
            if signal.starts_on and signal.starts_on > term.start:
                start = signal.starts_on
            self._terms.append(_Term(start, signal.ends_on, _price(signal, amount)))
        else:
            term.end = max(filter(None, (term.end, signal.ends_on)), default=None)
            term.amount = term.amount + amount if term.amount and amount else term.amount
        self.ends_on = self._terms[-1].end


def fold(purchases: Iterable[tuple[Signal, Sequence[Company]]]) -> list[Agreement]:
    """`purchases` come oldest first, each with the companies that it pays."""
    agreements: list[Agreement] = []
    for signal, paid in purchases:
        # One sum for several vendors is no one's price, and nor is the token dollar that opens a term contract.
        amount = signal.amount_usd if len(paid) < 2 and (signal.amount_usd or 0) > 1 else None
        payees: Sequence[Company | None] = paid or [None]
        for vendor in payees:
            if not (agreement := _continued(agreements, signal, vendor)):
                agreements.append(agreement := Agreement(vendor))
            agreement.vendor = agreement.vendor or vendor
            agreement.add(signal, amount)
    return agreements


def _price(signal: Signal, amount: float | None) -> float | None:
    """Of the term. An increase that neither renews nor extends is less than that, and a sum with options is more."""
    words = f"{signal.title}. {signal.text}"
    if signal.term_months and _OPTIONS.search(words) and _WHOLE_SUM.search(words):
        return None
    return None if is_increase(signal) else amount


def is_increase(signal: Signal) -> bool:
    """A council's amendment that neither renews nor extends."""
    amends = signal.signal_type == "agenda_item" and signal.action == "renew" and _AMENDS.search(signal.title)
    return bool(amends and not _GOES_ON.search(signal.title))


def _continued(agreements: Sequence[Agreement], signal: Signal, vendor: Company | None) -> Agreement | None:
    candidates = [one for one in reversed(agreements) if None in (vendor, one.vendor) or one.vendor == vendor]
    for one in candidates:
        numbers = {earlier.solicitation_number for earlier in one.signals} - {None}
        is_numbered = signal.solicitation_number in numbers and one.vendor == vendor
        if one.is_repeated_by(signal) or (is_numbered and signal.signal_type != "agenda_item"):
            return one
    if signal.signal_type != "agenda_item":
        followed = [one for one in candidates if vendor and one.vendor == vendor and _follows_on(signal, one)]
        return followed[0] if len(followed) == 1 else None
    if signal.action != "renew":
        return None
    # A renewal that names nobody goes with the contract only where there is no choice.
    return candidates[0] if candidates and (vendor or len({one.vendor for one in candidates}) == 1) else None


def _follows_on(signal: Signal, agreement: Agreement) -> bool:
    """A register may enter a renewal under a new number and title. It starts as the last term ends."""
    if not (signal.starts_on and signal.ends_on and agreement.ends_on):
        return False
    is_registered = agreement.signals[-1].signal_type == signal.signal_type
    return is_registered and timedelta(0) <= signal.starts_on - agreement.ends_on <= _FOLLOWS_WITHIN


def _is_repeat(signal: Signal, earlier: Signal) -> bool:
    """The same purchase, told again."""
    if signal.signal_type == earlier.signal_type != "agenda_item":
        facts = ("title", "department", "solicitation_number", "starts_on", "ends_on", "amount_usd")
        is_same_row = all(getattr(signal, name) == getattr(earlier, name) for name in facts)
        return is_same_row and (signal.ends_on is not None or signal.day == earlier.day)
    is_same_sum = signal.amount_usd is not None and signal.amount_usd == earlier.amount_usd
    is_same_act = signal.action == earlier.action or signal.signal_type != earlier.signal_type
    is_same_item = is_same_sum or (signal.title == earlier.title and signal.amount_usd == earlier.amount_usd)
    return is_same_item and is_same_act and abs(acted_on(signal) - acted_on(earlier)) <= _REPEATS_WITHIN
