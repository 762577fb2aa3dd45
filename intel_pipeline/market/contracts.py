"""Contracts from agenda items, awards and registers, as known on a day."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date
from itertools import chain
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from intel_pipeline.demand import Signal, load_signals
from intel_pipeline.market.folding import Agreement, fold
from intel_pipeline.market.model import Contract
from intel_pipeline.market.pursuits import group_on, pursuit_signals_on, regroup
from intel_pipeline.market.shares import is_held
from intel_pipeline.market.standing import acted_on
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.contracts import contracts as contracts_table
from intel_pipeline.store.tables.signals import buyers
from intel_pipeline.store.views import current_signals
from intel_pipeline.vendors.identity import Companies, Company, all_names, is_reseller, short_and_long_names, vendor_key
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.registry import bundled_vendors, install_vendors, list_vendors

_STANDING = (None, "pending", "approved")  # Many sources never give the vote.
_REPLACES = re.compile(r"\breplac|\bmigrat\w+ from|\btransition\w* from", re.IGNORECASE)
_LICENCES = re.compile(r"licen[sc]|subscription", re.IGNORECASE)

Groups = Mapping[str, Sequence[Signal]]


def read_contracts(conn: Connection, day: date) -> list[Contract]:
    """Those of state and local buyers, from what was known on `day`."""
    return contracts_in(conn, group_on(conn, day))


def contracts_in(conn: Connection, pursuits: Groups) -> list[Contract]:
    """`pursuits` holds each pursuit's signals by its id."""
    return build_contracts(pursuits, _companies(conn, pursuits), _populations(conn))


def store_contracts(conn: Connection) -> int:
    """Replaces the stored contracts with today's, federal and foreign ones included, and returns their number."""
    lock_transaction(conn, "contracts")
    install_vendors(conn)
    pursuits, others = regroup(conn, pursuit_signals_on(conn, None)).groups, _awards_outside_pursuits(conn)
    companies, populations = _companies(conn, pursuits | others), _populations(conn)
    found = build_contracts(pursuits, companies, populations)
    found += [replace(one, pursuit_id=None) for one in build_contracts(others, companies, populations)]
    keys = companies.keys_by_id()
    rows = [asdict(one) | {"vendor_keys": sorted({*keys[one.vendor_id], *keys[one.maker_id]})} for one in found]
    conn.execute(delete(contracts_table))
    if rows:
        conn.execute(insert(contracts_table), rows)
    return len(rows)


def build_contracts(pursuits: Groups, companies: Companies, populations: Mapping[str, int]) -> list[Contract]:
    found = []
    for pursuit_id, signals in pursuits.items():
        paid = ((one, list(dict.fromkeys(map(companies.named, _payees(one))))) for one in _purchases(signals))
        agreements = [one for one in fold(paid) if one.vendor or one.amount or one.ends_on]
        its = [_contract(one, pursuit_id, companies, populations) for one in agreements]
        found += _with_replacements(its, agreements)
    return found


def companies_in(pursuits: Groups, registry: Iterable[Vendor]) -> Companies:
    signals = sorted(chain(*pursuits.values()), key=lambda one: (one.day, one.id))
    stated = {one.id: [all_names(name, _words(one)) for name in _payees(one)] for one in signals}
    in_each = ([name for one in its for names in stated[one.id] for name in names] for its in pursuits.values())
    return Companies(registry, chain(*stated.values(), *map(short_and_long_names, in_each)))


def _companies(conn: Connection, pursuits: Groups) -> Companies:
    return companies_in(pursuits, list_vendors(conn) or bundled_vendors())


def _populations(conn: Connection) -> dict[str, int]:
    known = select(buyers.c.id, buyers.c.population).where(buyers.c.population.is_not(None))
    return {row.id: row.population for row in conn.execute(known)}


def _awards_outside_pursuits(conn: Connection) -> dict[str, list[Signal]]:
    signal = current_signals()
    is_award = signal.c.relevant & (signal.c.side == "demand") & (signal.c.signal_type == "award")
    is_outside = signal.c.level.in_(("federal", "international")) & signal.c.buyer_id.is_not(None)
    groups = defaultdict(list)
    for one in load_signals(conn, signal, is_award & is_outside, None, characters=0):
        groups[f"{one.buyer_id} {one.title}"].append(one)
    return groups


def _purchases(signals: Sequence[Signal]) -> list[Signal]:
    """A bid's own amount is an estimate, so one that was awarded counts only if it names the winner."""
    made = (one for one in signals if one.is_purchase and one.stage != "cancelled" and one.outcome in _STANDING)
    return sorted(
        (one for one in made if one.signal_type != "rfp" or (one.stage == "awarded" and one.vendor)), key=acted_on
    )


def _payees(signal: Signal) -> list[str]:
    """A bracket marks a redacted person, who cannot be told from another."""
    return [name for name in signal.vendors or [signal.vendor or ""] if "[" not in name and re.search(r"\w", name)]


def _words(signal: Signal) -> str:
    return f"{signal.title}. {signal.text}"


def _contract(agreement: Agreement, pursuit_id: str, companies: Companies, populations: Mapping[str, int]) -> Contract:
    signals, vendor = agreement.signals, agreement.vendor
    first, newest = signals[0], signals[-1]

    def latest(fact: str) -> Any:
        return next(filter(None, (getattr(one, fact) for one in reversed(signals))), None)

    def commonest(fact: str) -> list[str]:
        """Not what one item of several names in passing."""
        ranked = Counter(slug for one in reversed(signals) for slug in getattr(one, fact)).most_common()
        return [slug for slug, count in ranked if 2 * count > ranked[0][1]]

    maker = vendor and _maker(vendor, signals, companies)
    written = next((name for name in _payees(first) if companies.named(name) == vendor), "")
    is_award = first.action != "renew" and first.published_on is not None
    awarded_on = (acted_on(first) if first.signal_type == "agenda_item" else first.day) if is_award else None
    route = latest("route")
    return Contract(
        id=hashlib.sha256(f"{first.id} {vendor_key(written)}".encode()).hexdigest()[:16],
        buyer_id=newest.buyer_id or "",
        buyer_name=newest.buyer or "",
        state=newest.state,
        level=newest.level,
        population=populations.get(newest.buyer_id or ""),
        department=latest("department"),
        pursuit_id=pursuit_id,
        vendor_id=vendor.id if vendor else None,
        vendor=vendor.name if vendor else None,
        maker_id=maker.id if maker else None,
        maker=maker.name if maker else None,
        product=latest("product"),
        title=newest.title,
        url=latest("url"),
        needs=commonest("needs"),
        categories=commonest("categories"),
        amount_usd=agreement.amount and round(agreement.amount, 2),
        latest_usd=agreement.latest_amount,
        yearly_usd=agreement.yearly,
        # A council's "not to exceed" is the sum that it approves.
        is_ceiling=newest.is_ceiling and newest.signal_type != "agenda_item",
        awarded_on=awarded_on,
        signed_on=acted_on(newest) if newest.published_on else None,
        starts_on=first.starts_on or awarded_on,
        ends_on=agreement.ends_on,
        route=route,
        cooperative=latest("cooperative") if route == "cooperative" else None,
        signal_ids=[one.id for one in signals],
    )


def _maker(vendor: Company, signals: Sequence[Signal], companies: Companies) -> Company | None:
    """Another vendor whose product is bought. A maker's own contract may name the systems that it connects to."""
    resells = is_reseller(vendor.name)
    if not resells and companies.makers.resolve(vendor.name):
        return None
    for signal in reversed(signals):
        title = signal.title if resells or _LICENCES.search(signal.title) else ""
        payees = {companies.named(name).id for name in _payees(signal)}
        for named in companies.makers.mentioned_in(f"{signal.product or ''}, for {title}"):
            if named.id not in payees | {vendor.id} and not is_reseller(named.name):
                return Company(named.id, named.name)
    return None


def _with_replacements(contracts: Sequence[Contract], agreements: Sequence[Agreement]) -> list[Contract]:
    """A holder is replaced by a later award to another, if the buyer has paid it nothing since."""
    last_paid = {one.holder_id: one.signed_on or date.min for one in sorted(contracts, key=_signed)}
    awards = [(one, agreement.signals[0]) for one, agreement in zip(contracts, agreements, strict=True)]
    found = []
    for old in contracts:
        is_last = old.holder_id is not None and _signed(old) == last_paid[old.holder_id]
        later = (pair for pair in awards if is_last and (pair[0].awarded_on or date.min) > _signed(old))
        new = next((new for new, award in later if _replaces(new, award, old)), None)
        found.append(replace(old, replaced_by=new.holder, replaced_on=new.awarded_on) if new else old)
    return found


def _signed(contract: Contract) -> date:
    return contract.signed_on or date.min


def _replaces(new: Contract, award: Signal, old: Contract) -> bool:
    """A pursuit also holds a system's implementers and its next reseller, and they replace nobody."""
    if new.holder_id in (None, old.holder_id) or is_reseller(new.holder or "") or is_reseller(old.holder or ""):
        return False
    if not is_held(old, acted_on(award)):
        return False
    words = _words(award).casefold()
    names_the_old = any(name.split()[0].casefold() in words for name in (old.holder, old.product) if name)
    if award.intent == "replacement" or _REPLACES.search(words if names_the_old else award.title):
        return True
    has_run_out = old.ends_on is not None and (old.ends_on - (new.starts_on or date.min)).days <= 183
    return (
        award.signal_type == "agenda_item" and has_run_out and not names_the_old and bool({*new.needs} & {*old.needs})
    )
