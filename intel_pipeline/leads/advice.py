"""A lead's words: why now, how it is bought, by when to act and what to do."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from intel_pipeline.demand import Signal
from intel_pipeline.insights.needs.motions import operative_clause
from intel_pipeline.leads.occasions import Occasion
from intel_pipeline.market.model import Contract
from intel_pipeline.market.standing import acted_on
from intel_pipeline.text.organisations import company_key
from intel_pipeline.text.wording import listed, long_date, shortened

_A_BODY = re.compile(r"^(?![Tt]he )(?:\w+ of |.* (?:Department|Division|Office|Bureau|Commission|District)$)")
_QUOTE_CHARACTERS = 180
_BEFORE_AN_END = timedelta(days=120), timedelta(days=60), timedelta(days=30), timedelta(days=7)
_AFTER_A_SIGN = timedelta(days=30), timedelta(days=90), timedelta(days=180), timedelta(days=270), timedelta(days=365)
_ROUTES = {"competitive": "competitive bids", "cooperative": "a cooperative contract", "sole_source": "sole source"}
_SIGNS: dict[str | None, tuple[str, str]] = {
    "solicit": ("leave to seek bids", "Ask {} when the bid goes out, and get on its bidders' list."),
    "fund": ("money for it", "Ask {} how it will buy, and offer a demonstration before a bid is written."),
    "discuss": ("a proposal", "Offer {} a briefing, and ask whether money and a bid will follow."),
}


def why_now(occasion: Occasion, title: str) -> str:
    signal, buyer = occasion.signal, occasion.pursuit.buyer_name
    if (contract := occasion.contract) and (decision := occasion.decision):
        held = f"{title}: {buyer}'s contract with {contract.holder}"
        if decision.is_estimate:
            return f"{held} should come up around {decision.day:%B %Y}. That is an estimate: it was {decision.reason}."
        return f"{held} ends on {long_date(decision.day)}."
    if signal.signal_type == "rfp":
        asks = "asks for information on" if signal.stage == "rfi" else "is taking bids for"
        due = f"Responses are due on {long_date(signal.due_on)}." if signal.due_on else "It states no deadline."
        return f"{buyer} {asks} “{title}”. {due}"
    step, _ = _SIGNS.get(signal.action, _SIGNS["discuss"])
    said = shortened(operative_clause(signal.title), _QUOTE_CHARACTERS)
    return f"{buyer} took up {step} on {long_date(acted_on(signal))}: “{said}”. We have seen no vendor chosen since."


def why_inferred(buyer: str, thing: str, examples: Sequence[Contract]) -> str:
    names = listed([one.buyer_name for one in examples])
    return (
        f"This is an inference: we have seen no sign from {buyer} itself. "
        f"It is like {names}, which bought {thing} in the past year."
    )


def next_step(occasion: Occasion, department: str | None, cooperative: str | None) -> str:
    """`cooperative` is one of the startup's that this buyer has used."""
    signal, whom = occasion.signal, _with_article(department or occasion.pursuit.buyer_name)
    if contract := occasion.contract:
        step = f"Ask {whom} whether it will renew with {contract.holder} or seek bids, and offer a comparison."
    elif signal.stage == "rfi":
        return "Answer the request for information, as the answers shape the bid."
    elif signal.signal_type == "rfp":
        return "Read the solicitation and decide whether to bid. Put questions only to the contact that it names."
    else:
        step = _SIGNS.get(signal.action, _SIGNS["discuss"])[1].format(whom)
    return f"{step} It has bought through {cooperative}, where you hold a contract." if cooperative else step


def act_by(occasion: Occasion, day: date) -> date | None:
    """The deadline, or the next of a few fixed dates, so that it does not move from day to day."""
    signal = occasion.signal
    if occasion.decision:
        dates = [occasion.decision.day - before for before in _BEFORE_AN_END]
    elif signal.signal_type == "rfp":
        return signal.due_on
    else:
        dates = [acted_on(signal) + after for after in _AFTER_A_SIGN]
    return next((one for one in dates if one >= day), day)


def route_in_words(signal: Signal, contract: Contract | None) -> str | None:
    if signal.stage == "rfi":
        return "A request for information, which a bid may follow"
    if not signal.is_purchase and (signal.route or signal.signal_type == "rfp" or signal.action == "solicit"):
        return f"By {signal.cooperative or _ROUTES[signal.route or 'competitive']}"
    if contract and contract.route:
        return f"Last bought by {contract.cooperative or _ROUTES[contract.route]}"
    return None


def _with_article(name: str) -> str:
    return f"the {name}" if _A_BODY.search(name) else name


def shared_cooperative(held: Sequence[str], contracts: Sequence[Contract]) -> str | None:
    """One of `held` that these contracts were bought through. "NASPO" is "NASPO ValuePoint"."""
    used = [set(company_key(one.cooperative).split()) for one in contracts if one.cooperative]
    words = {name: set(company_key(name).split()) for name in held}
    return next((name for name, its in words.items() if its and any(its <= one or one <= its for one in used)), None)
