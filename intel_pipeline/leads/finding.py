"""Finds a startup's leads among the pursuits and contracts that were known on a day."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from sqlalchemy import Engine

from intel_pipeline.categorize.classifier import load_classifier
from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.demand import Signal
from intel_pipeline.insights.holdings import Holdings, purchases_of, read_holdings
from intel_pipeline.insights.needs.motions import comes_up_again, is_work
from intel_pipeline.leads import advice, peers, ranking, reach
from intel_pipeline.leads.fit import CLEAR, LIKELY, POSSIBLE, Fit, Matcher
from intel_pipeline.leads.meaning import Meanings, subjects_of
from intel_pipeline.leads.model import Citation, Lead
from intel_pipeline.leads.occasions import Occasion, is_settled, is_unrelated, occasions_on, runs_beside, settles
from intel_pipeline.leads.offer import Tree, read_offer
from intel_pipeline.leads.store import first_seen, read_marks, store_leads, with_marks
from intel_pipeline.market.model import Contract
from intel_pipeline.market.shares import is_held
from intel_pipeline.text.wording import capitalised, shortened
from intel_pipeline.vendors.identity import is_reseller, vendor_key
from intel_pipeline.vendors.startups import Startup

MOST_LEADS = 100
MOST_INFERENCES = 2
_MOST_CITATIONS = 5
_TITLE_CHARACTERS, _CITED_CHARACTERS = 110, 200


class Prospects:
    """All that a day's leads are chosen from, read once for every startup."""

    def __init__(self, db: Engine, day: date, holdings: Holdings | None = None) -> None:
        self.db, self.day, self.meanings = db, day, Meanings(db)
        with db.connect() as conn:
            self.holdings = holdings or read_holdings(conn, day)
            self.buyers = reach.read_buyers(conn)
            self.tree = Tree(load_taxonomy(conn), load_classifier(conn), self.meanings)
        self.occasions = list(occasions_on(self.holdings, day))
        self.settling: dict[str, list[Signal]] = defaultdict(list)
        for pursuit in self.holdings.pursuits:
            self.settling[pursuit.buyer_id] += (
                one for one in purchases_of(pursuit) if settles(one, self.holdings, day)
            )

    def leads_for(self, startup: Startup, closed: bool = False) -> list[Lead]:
        """Best first. `closed` adds those marked won, lost or not a fit."""
        with self.db.connect() as conn:
            markings, seen = read_marks(conn, startup.id), first_seen(conn, startup.id, self.day)
        found = ranking.ranked(_Search(self, startup).leads(), markings, self.meanings)
        dated = [replace(one, first_seen_on=seen.get((one.id, one.kind))) for one in with_marks(found, markings)]
        still_open = [one for one in dated if not one.is_closed]
        stated, inferred = ([one for one in still_open if one.is_inference == guess] for guess in (False, True))
        kept = {one.id for one in [*stated, *inferred[:MOST_INFERENCES]][:MOST_LEADS]}
        return [one for one in dated if one.id in kept or (closed and one.is_closed)]


def find_leads(db: Engine, startup: Startup, day: date, closed: bool = False) -> list[Lead]:
    """From what was known on `day`, best first. It needs no analysis, and stores no lead."""
    return Prospects(db, day).leads_for(startup, closed)


def refresh_leads(db: Engine, startup: Startup, day: date, prospects: Prospects | None = None) -> list[Lead]:
    """Finds and stores that day's leads, and returns the open ones."""
    found = (prospects or Prospects(db, day)).leads_for(startup, closed=True)
    with db.begin() as conn:
        store_leads(conn, startup.id, day, found)
    return [one for one in found if not one.is_closed]


class _Search:
    """One startup's look at a day's prospects."""

    def __init__(self, prospects: Prospects, startup: Startup) -> None:
        self.prospects, self.startup, self.day, self.holdings = prospects, startup, prospects.day, prospects.holdings
        self.matcher = Matcher(read_offer(startup, prospects.tree), prospects.tree)
        self.named_rivals = {vendor_key(name) for name in startup.rivals}
        # Every buyer's contracts for what the startup sells.
        self.market = [one for one in self.holdings.contracts if self._is_for_the_offer(one)]
        self.rivals = self.named_rivals | self._specialists()
        with prospects.db.connect() as conn:
            self.customers = reach.customer_ids(conn, startup, prospects.buyers.values())
        self.customers |= {one.buyer_id for one in self.holdings.contracts if self._is_ours(one)}

    def leads(self) -> list[Lead]:
        within = [one for one in self.prospects.occasions if self._may_call(self._buyer(one))]
        self.prospects.meanings.of([subject for one in within for subject in subjects_of(one.signal)])
        best: dict[str, Lead] = {}
        for occasion in within:
            fit = self._fit(occasion)
            if fit and not is_settled(occasion, self._settling(occasion, fit)) and (lead := self._lead(occasion, fit)):
                best[lead.id] = max(best.get(lead.id, lead), lead, key=lambda one: (one.kind == "open_bid", one.score))
        return [*best.values(), *self._inferences({one.buyer_id for one in best.values()})]

    def _buyer(self, occasion: Occasion) -> reach.Body:
        pursuit = occasion.pursuit
        unlisted = reach.Body(pursuit.buyer_id, pursuit.buyer_name, None, occasion.signal.level, pursuit.state)
        return self.prospects.buyers.get(pursuit.buyer_id, unlisted)

    def _may_call(self, buyer: reach.Body) -> bool:
        return buyer.id not in self.customers and reach.serves(self.startup, buyer)

    def _is_ours(self, contract: Contract) -> bool:
        return self.startup.id in (contract.vendor_id, contract.maker_id) and is_held(contract, self.day)

    def _is_rivals(self, contract: Contract | None) -> bool:
        names = (contract.vendor, contract.maker) if contract else ()
        return any(name and vendor_key(name) in self.rivals for name in names)

    def _specialists(self) -> set[str]:
        """Rivals that nobody named: known makers for its needs, and holders that mostly sell the same."""
        makers = {vendor_key(product) for need in self.matcher.offer.needs for product in need.products}
        ours = Counter(one.holder for one in self.market)
        stated = Counter(one.holder for one in self.holdings.contracts if one.needs)
        mostly = (name for name in ours if name and not is_reseller(name) and 2 * ours[name] > stated[name])
        return makers | set(map(vendor_key, mostly))

    def _is_for_the_offer(self, contract: Contract) -> bool:
        signals = (self.holdings.signals[id] for id in contract.signal_ids)
        likely = (one for one in signals if self.matcher.shares_a_need(one) and not is_work(one))
        return any(self.matcher.fit(one) for one in likely)

    def _fit(self, occasion: Occasion) -> Fit | None:
        contract, signal = occasion.contract, occasion.signal
        if contract is None:
            return self.matcher.fit(signal, POSSIBLE)
        # A renewal often names only its vendor, and an amendment only some work, so earlier items speak too.
        items = [self.holdings.signals[id] for id in reversed(contract.signal_ids)]
        if is_reseller(contract.holder or ""):  # Its earlier orders were of other things.
            items = items[:1]
        is_rivals = self._is_rivals(contract)
        if not is_rivals:  # Another's project ends with nothing to renew.
            items = list(filter(comes_up_again, items))
        is_estimate = occasion.decision and occasion.decision.is_estimate
        least = CLEAR if is_estimate else POSSIBLE if is_rivals else LIKELY
        for item in items:
            if fit := self._fit_of_purchase(item, least):
                return fit
            if item.needs and not self.matcher.shares_a_need(item):
                break
        return None

    def _fit_of_purchase(self, purchase: Signal, least: float) -> Fit | None:
        """What a named rival sells is taken for the same thing, unless the record says that it is another."""
        contract = self.holdings.contract_of(purchase.id)
        names = (contract.vendor, contract.maker) if contract else ()
        is_named = any(name and vendor_key(name) in self.named_rivals for name in names)
        fit = self.matcher.fit(purchase, least)
        return fit or (Fit(LIKELY, None) if is_named and self.matcher.may_be_anything(purchase) else None)

    def _settling(self, occasion: Occasion, fit: Fit) -> list[Signal]:
        """The buyer's purchases of the same thing that leave nothing to win, in this pursuit or any other."""

        def is_the_same(purchase: Signal) -> bool:
            pursuit = self.holdings.pursuit_of(purchase.id)
            if runs_beside(purchase, occasion, self.day):
                return False
            if pursuit is occasion.pursuit:
                return True
            if pursuit and is_unrelated(purchase, pursuit, occasion, self.day):
                return False
            if fit.need and fit.need.slug in purchase.needs[:1] and fit.need.category == purchase.category:
                return True
            its = self._fit_of_purchase(purchase, LIKELY if purchase.action == "renew" else POSSIBLE)
            return its is not None and (its.need is None or fit.need is None or fit.need.slug in purchase.needs)

        return list(filter(is_the_same, self.prospects.settling[occasion.pursuit.buyer_id]))

    def _incumbent(self, occasion: Occasion, fit: Fit) -> Contract | None:
        own = (one for one in self.holdings.contracts if one.pursuit_id == occasion.pursuit.id)
        alike = (one for one in self._for_need(fit) if one.buyer_id == occasion.pursuit.buyer_id)
        held = [one for one in (*own, *alike) if one.holder and is_held(one, self.day)]
        newest = max(held, key=lambda one: (one.pursuit_id == occasion.pursuit.id, str(one.signed_on)), default=None)
        return occasion.contract or newest

    def _for_need(self, fit: Fit) -> list[Contract]:
        return [one for one in self.market if fit.need and fit.need.slug in one.needs]

    def _lead(self, occasion: Occasion, fit: Fit) -> Lead | None:
        signal, pursuit, buyer = occasion.signal, occasion.pursuit, self._buyer(occasion)
        held, ending = self._incumbent(occasion, fit), occasion.contract
        sums = (ending.amount_usd, ending.yearly_usd or ending.latest_usd) if ending else (signal.amount_usd, None)
        if not reach.suits_deal_size(self.startup, *sums):
            return None
        bought = [one for one in self.holdings.contracts if one.buyer_id == buyer.id]
        cooperative = advice.shared_cooperative(self.startup.cooperatives, bought)
        score = 100 / ranking.ADVANTAGE**2 * ranking.sureness(fit.chance) * ranking.promise(occasion, self.day)
        score *= ranking.ADVANTAGE ** (
            bool(cooperative) + (vendor_key(held.holder or "") in self.named_rivals if held else 0)
        )
        score *= 1 if reach.suits_deal_size(self.startup, *sums, slack=1) else ranking.DRAWBACK
        title = capitalised(shortened(self.matcher.title_of(signal, fit), _TITLE_CHARACTERS))
        department = signal.department or (ending.department if ending else None)
        story = [signal, *(self.holdings.signals[id] for id in (held.signal_ids[-1:] if held else ()))]
        return Lead(
            **self._common(pursuit.id, buyer, fit),
            kind=occasion.kind,
            pursuit_id=pursuit.id,
            title=title,
            why=advice.why_now(occasion, title),
            next_step=advice.next_step(occasion, department, cooperative),
            score=score,
            citations=_cited([*story, *reversed(pursuit.signals)]),
            department=department,
            incumbent=held.holder if held else None,
            price_usd=held.amount_usd if held else None,
            yearly_usd=held.yearly_usd if held else None,
            contract_end=held.ends_on if held else None,
            amount_usd=None if ending else signal.amount_usd,
            route=advice.route_in_words(signal, held),
            deadline=signal.due_on if signal.live else None,
            act_by=advice.act_by(occasion, self.day),
        )

    def _inferences(self, called: set[str]) -> Iterator[Lead]:
        """Governments like those that just bought. Those whose records we read come first, as we would know."""
        known = {one.buyer_id for one in self.holdings.pursuits}
        for need in self.matcher.offer.needs:
            fit = Fit(1.0, need)
            awards = peers.recent_awards(self._for_need(fit), self.day)
            if len(awards) < peers.FEWEST_EXAMPLES:
                continue
            states = {*self.startup.territory} or {one.state or "" for one in awards}
            with self.prospects.db.connect() as conn:
                neighbours = reach.read_neighbours(conn, states, {one.level or "" for one in awards})
                bodies = {one.id: one for one in (*neighbours, *map(self.prospects.buyers.get, known)) if one}
                self.customers |= reach.customer_ids(conn, self.startup, bodies.values())
            taken = called | {one.buyer_id for one in self.holdings.pursuits if need.slug in one.needs}
            for buyer in (one for one in bodies.values() if one.id not in taken and self._may_call(one)):
                if examples := peers.examples_for(buyer, awards):
                    called.add(buyer.id)
                    if reach.suits_deal_size(self.startup, peers.median_paid(examples), None):
                        yield self._inference(buyer, need.name, fit, examples, buyer.id in known)

    def _inference(self, buyer: reach.Body, thing: str, fit: Fit, examples: list[Contract], is_read: bool) -> Lead:
        advantages = is_read + (examples[0].state == buyer.state)
        weight = ranking.KIND_WEIGHTS["similar_buyer"] * ranking.ADVANTAGE**advantages
        return Lead(
            **self._common(f"{buyer.id} {thing}", buyer, fit),
            kind="similar_buyer",
            title=capitalised(thing),
            why=advice.why_inferred(buyer.name, thing, examples),
            next_step=f"Ask {buyer.name} what it uses today, and tell it what {examples[0].buyer_name} chose.",
            score=100 * weight / (1 + peers.size_gap(buyer, examples) / 10),
            citations=_cited([self.holdings.signals[one.signal_ids[0]] for one in examples]),
        )

    def _common(self, subject: str, buyer: reach.Body, fit: Fit) -> dict[str, Any]:
        paid = peers.comparable(buyer, self._for_need(fit), self.day)
        name = self.startup.name
        return {
            "id": hashlib.sha256(f"{self.startup.id} {subject}".encode()).hexdigest()[:16],
            "startup_id": self.startup.id,
            "day": self.day,
            "buyer_id": buyer.id,
            "buyer_name": buyer.name,
            "state": buyer.state,
            "buyer_kind": buyer.kind,
            "population": buyer.population,
            "website": buyer.website,
            "needs": [fit.need.slug] if fit.need else [],
            "fit": f"{name} sells {fit.need.name}." if fit.need else f"It is close to what {name} sells.",
            "peers_paid": peers.paid_in_words(buyer, paid),
            "peers_median_usd": peers.median_paid(paid),
            "peer_citations": _cited([self.holdings.signals[one.signal_ids[-1]] for one in paid]),
        }


def _cited(signals: Sequence[Signal]) -> list[Citation]:
    return [
        Citation(one.id, shortened(one.title, _CITED_CHARACTERS), one.buyer or "", one.url, one.cited_on)
        for one in list(dict.fromkeys(signals))[:_MOST_CITATIONS]
    ]
