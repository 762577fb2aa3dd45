"""What an agenda item's title is about, without the legal words around it."""

import re

from intel_pipeline.demand import Signal

_TITLE_CHARACTERS = 1000
_MOST_PHRASE_WORDS = 12
_FEWEST_PURPOSE_WORDS = 3
_PREAMBLE = re.compile(r"^.{0,300}?\b(?:in relation to|relative to|relating to|regarding)\s+", re.IGNORECASE)
_AUTHORITY = re.compile(
    r"^.{0,40}?\bauthoriz\w+ (?:and direct\w* )?(?:the|staff)\b.{0,200}?\bto (?=[a-z])", re.IGNORECASE
)
_LEADING_SUM = re.compile(r"^(?:in (?:an|the) amount [a-z ]{0,20})?\(?\$[\d,.]+\)? ")
_LAW = re.compile(
    r"\b(?:local law|ordinance|resolution|code(?! enforcement| compliance)|charter|bill)\b", re.IGNORECASE
)
_APPEAL = re.compile(r"\b(?:calling (?:up)?on|urging|position on|legislative program)\b", re.IGNORECASE)
_SYSTEM = (
    r"(?:software|systems?|platforms?|portals?|apps?|(?:mobile|web|online) applications?|databases?|websites?"
    r"|dashboards?|tools?|cameras?|sensors?|readers?|technology|chatbots?|drones?)"
)
_LINK = r"(?:a|an|the|of|to|for|on|in|and|with|by|from|that)\b"
_ACQUIRES = re.compile(
    r"(?:\b(?:creat|establish|develop|implement|procur|purchas|acquir|acquisit|pilot|replac|deploy|install|launch"
    r"|moderniz|upgrad|embed)\w*(?: and \w+)?(?: of)? |\b(?:requiring|use) (?=an? )|\b(?:proposals|bids|funding) for )"
    rf"(?:the )?(?P<what>(?:an? )?(?:(?!{_LINK})[\w()/-]+ ){{0,5}}{_SYSTEM})(?P<use> (?:for|to) [^,;.(]+)?(?![\w-])",
    re.IGNORECASE,
)
# "Technology" and "system" also start the names of offices and programmes.
_NAMES_A_BODY = re.compile(
    r"\s+(?:(?!for |to )\w+ ){0,3}(?:office|program|committee|commission|board|task force|fund)\b", re.IGNORECASE
)
_WORK = re.compile(
    r"\b(?:consult\w+|professional|migration|completion|study|assessment|training|staff augmentation|enhancements?"
    r"|configuration|implementation (?:support|services)|upgrades?)\b",
    re.IGNORECASE,
)
_PRODUCT = re.compile(
    r"\b(?:licen[cs]\w+|subscriptions?|maintenance|hosting|use of|purchase (?:of|an?))\b", re.IGNORECASE
)
_ONCE = re.compile(r"\bone[- ]time\b", re.IGNORECASE)


def operative_clause(title: str) -> str:
    """The first thing that it does: "enter into a contract with …", or what follows "in relation to"."""
    clause = " ".join(title[:_TITLE_CHARACTERS].split()).partition(";")[0]
    if opening := _PREAMBLE.match(clause) or _AUTHORITY.match(clause):
        return f"…{clause[opening.end() :]}"
    return clause


def names_a_system(words: str) -> bool:
    return bool(re.search(rf"\b{_SYSTEM}\b", words, re.IGNORECASE))


def purpose_of(purchase: Signal) -> str:
    """What its title says is bought: the words after the vendor's name or, where none follow, its product."""
    title = " ".join(purchase.title[:_TITLE_CHARACTERS].split())
    if purchase.signal_type != "agenda_item":
        return title
    vendor = (purchase.vendors or [purchase.vendor or ""])[0]
    before, found, after = title.partition(vendor) if vendor else (title, "", "")
    if not found:
        return operative_clause(next((part for part in title.split(";") if names_a_system(part)), title))
    after = _LEADING_SUM.sub("", after.partition(";")[0].lstrip(" ,."))
    if len(after.split()) >= _FEWEST_PURPOSE_WORDS and not after.startswith(tuple(purchase.vendors or ())):
        return f"…{after}"
    return purchase.product or operative_clause(before.rpartition(";")[2] + vendor)


def proposed_system(title: str) -> str | None:
    """The thing that it would have built or bought, such as "a portal to track street vending"."""
    title = " ".join(title[:_TITLE_CHARACTERS].split())
    for found in _ACQUIRES.finditer(title):
        if not _NAMES_A_BODY.match(title, found.end("what")):
            whole = found["what"] + (found["use"] or "").rstrip()
            return whole if len(whole.split()) <= _MOST_PHRASE_WORDS else found["what"]
    return None


def is_only_policy(signal: Signal) -> bool:
    """Talk that gives a vendor nothing to offer: an appeal to another body, or a rule that calls for no new system."""
    if signal.signal_type != "agenda_item" or signal.action != "discuss":
        return False
    title = signal.title[:_TITLE_CHARACTERS]
    return bool(_APPEAL.search(title)) or (bool(_LAW.search(title) or not signal.needs) and not proposed_system(title))


def comes_up_again(purchase: Signal) -> bool:
    """A project or a single order ends with nothing to renew."""
    return not (is_work(purchase) or _ONCE.search(f"{purchase.title} {purchase.text}"))


def is_work(purchase: Signal) -> bool:
    """It buys people's work on a system, and not the system."""
    purpose = purpose_of(purchase)
    return bool(_WORK.search(purpose)) and not _PRODUCT.search(purpose)
