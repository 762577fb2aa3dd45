"""What a question asks for, and the limits that it sets."""

import re
from dataclasses import dataclass

from intel_pipeline.questions.model import Ask
from intel_pipeline.questions.periods import GAP

# The first that fits decides. Every answer about a contract gives its holder, amount and end, so a slip costs little.
_CUES: dict[Ask, str] = {
    "leads": r"\b(?:who|whom|which|what|where)\b.*\b(?:should|could|can|to|worth)\b(?: \S+){0,3} "
    r"(?:call|contact|pitch|approach|target|reach|sell|talk)|\bleads\b|\bprospects?\b|\bopportunit"
    r"|\bin the market\b|\bshopping\b|\b(?:might|likely to|about to|looking to|planning to) (?:buy|need|want|replace)",
    "call": r"\bprep(?:are|ping)?\b|\bbrief(?:ing)?\b|\b(?:call|meeting|demo|visit|talking) (?:with|to)\b"
    r"|\brundown\b|\blay of the land|(?:['’]m|\bam|\bare|['’]re) (?:meeting|calling|visiting|seeing|pitching)"
    r"|\bshould \w+ know|\bup to speed|\b(?:background|overview|profile) (?:on|of)\b|\bbefore (?:my|our|i|we)\b",
    "outcome": r"\bbec[ao]me of\b|\bhappened\b|\bc[ao]me of\b|\boutcome|\bfate\b"
    r"|\bstatus\b|\b(?:end|ended|wind|wound) up\b"
    r"|\b(?:did|was|were|has|have|is)\b.*\b(?:pass(?:ed)?|approved?|adopt(?:ed)?|reject(?:ed)?|enacted|go through"
    r"|get through|sign(?:ed)? off|go ahead|voted?|ban(?:ned)?)\b"
    r"|\bwhere\b.*\bstand|\bturn(?:ed)? out|\b(?:latest|update) on\b"
    r"|\bhistory|\btimeline",
    "ending": r"\bexpir|\bend(?:s|ing|ed)?\b(?![- ](?:user|point|to))"
    r"|\b(?:runs?|running|ran) (?:out|through|until|to)\b"
    r"|\blapse|\bup for\b|\bcom(?:es?|ing) (?:up|due)\b|\bhow long\b|\b(?:until|till) when\b|\brecompete"
    r"|\brenewals\b|\bwhen\b.*\b(?:renew|up\b|over\b|finish)|\brenewal date|\b(?:left|remain\w*) on\b",
    "price": r"\bhow (?:much|big|large|expensive)\b|\bpric(?:e|es|ed|ing)\b|\bcost(?:s|ing)?\b"
    r"|\bpa(?:y|ys|ying|id)\b(?!-)"
    r"|\bspen[dt]|\bworth\b|\bcharg(?:e|es|ed)\b|\b(?:value|amount|size) of\b|\bgoing rate|\bdollar",
    "bids": r"\b(?:bids?|rf[pqi]s?|solicit\w+|tender(?:s|ing)?"
    r"|requests? for (?:proposal|information|qualification|quote)s?)\b"
    r"|\b(?:taking|accepting|seeking|inviting) (?:proposals|quotes|offers)\b",
    "customers": r"\b(?:buys?|bought|buying|purchas\w+) from\b"
    r"|\bcustomers?\b(?! (?:service|relation|portal|information))"
    r"|\bclients?\b|\bfootprint|\bs(?:old|ells?) to\b|\bwhere\b.*\b(?:won|wins?|used|deployed|sold|sell)"
    r"|\b(?:who|which \w+(?: \w+)?)(?: else)? (?:uses?|(?:is|are) using)\b",
    "holder": r"\bwho(?:m|se)?\b|\bincumbent|\bvendors?\b|\bsuppliers?\b|\bproviders?\b|\bus(?:e|es|ing)\b|\bcompany\b"
    r"|\bcontracts?\b|\bb(?:uy|ought)\b|\baward|\bdoes\b.*\b(?:have|run)\b",
}
_HOW_IT_WENT = re.compile(r"(?i)\b((?:where|how) did\b.*) (?:land|fare|go|(?:shake|pan|play|work) out)\W*$")
_ASKS_FOR_A_SUM = re.compile(r"(?i)\bhow much\b")
_ASKS_FOR_A_WINNER = re.compile(r"(?i)\bwho\b.*\b(?:won|got|awarded)\b")
_STILL_OPEN = re.compile(
    r"(?i)\b(?:open|current(?:ly)?|at the moment|live|active|now|today|due|clos(?:e|es|ing))\b(?! data)"
)
_LARGEST = re.compile(r"(?i)\b(?:largest|biggest|most expensive|the most(?! recent)|highest|top)\b")
_TOTAL = re.compile(r"(?i)\b(?:total|in all|altogether|so far|to date|over the years|spent)\b")
_SUM = re.compile(
    r"(?i)\b(?:(?P<above>over|above|more than|at least|exceeding)|under|below|less than|up to) "
    r"(?=\$|[\d.]+ ?(?:[kmb]|thousand|million|billion)\b)\$?(?P<number>\d[\d,]{0,15}(?:\.\d+)?)"
    r"(?: ?(?P<unit>[kmb]|thousand|million|billion)\b)?"
)
_UNITS = {"k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9}
_ROUTES = {
    "sole_source": re.compile(r"(?i)\b(?:sole[- ]sourced?|no[- ]bid)\b"),
    "cooperative": re.compile(r"(?i)\b(?:co-?op(?:erative)?s?|piggyback\w*)\b"),
}


@dataclass(frozen=True)
class Limits:
    least_usd: float | None = None
    most_usd: float | None = None
    route: str | None = None
    only_open: bool = False
    largest_first: bool = False
    wants_total: bool = False


def without_idiom(question: str) -> str:
    """ "Where did it land?" is not about land."""
    return _HOW_IT_WENT.sub(r"\1 turn out", question)


def what_is_asked(question: str) -> Ask:
    asked: Ask = next((ask for ask, cue in _CUES.items() if re.search(cue, question, re.IGNORECASE)), "general")
    if asked == "outcome" and _ASKS_FOR_A_SUM.search(question):
        return "price"
    return "holder" if asked == "bids" and _ASKS_FOR_A_WINNER.search(question) else asked


def take_limits(question: str) -> tuple[str, Limits]:
    """The question without its sums and its route, and what they say."""
    sums = {
        bool(match["above"]): float(match["number"].replace(",", "")) * _UNITS.get((match["unit"] or " ")[0].lower(), 1)
        for match in _SUM.finditer(question)
    }
    route = next((name for name, cue in _ROUTES.items() if cue.search(question)), None)
    rest = _SUM.sub(GAP, _ROUTES[route].sub(GAP, question) if route else question)
    only_open, largest_first = bool(_STILL_OPEN.search(rest)), bool(_LARGEST.search(rest))
    return rest, Limits(sums.get(True), sums.get(False), route, only_open, largest_first, bool(_TOTAL.search(rest)))
