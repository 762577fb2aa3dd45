"""How a purchase is made: by bids, on another body's contract, or without competition."""

import re
from typing import NamedTuple

from intel_pipeline.purchases.said import Said, before, said

# The usual name of each, and its spellings. Initials count only in capitals.
_COOPERATIVES = {
    "Sourcewell": r"(?i:source ?well|national joint powers alliance)|NJPA",
    "OMNIA Partners": r"(?i:omnia|u\.? ?s\.? communities|national ipa|national cooperative purchasing alliance)|NCPA"
    r"|TCPN",
    "NASPO ValuePoint": r"(?i:naspo|value ?point|national association of state procurement"
    r"|western states contracting)|WSCA",
    "BuyBoard": r"(?i:buy ?board)",
    "Texas DIR": r"DIR|(?i:department of information resources)",
    "GSA": r"(?i:(?:gsa|general services administration)\W{1,3}(?:\w+ ){0,3}(?:schedule|contract|pricing|advantage)"
    r"|federal supply schedule)",
    "TIPS": r"TIPS(?=[- /)](?:USA|[Cc]o|CO|#|\d|[Pp]urch))|(?i:the interlocal purchasing system)",
    "HGACBuy": r"H-?GAC(?:Buy)?|(?i:houston[- ]galveston area council)",
    "CMAS": r"CMAS|(?i:california multiple award schedules?)",
    "PEPPM": r"PEPPM",
    "COSTARS": r"COSTARS",
    "E&I Cooperative Services": r"E&I Coop\w+",
    "Mohave": r"(?i:mohave (?:educational|cooperative|contract))",
    "1GPA": r"1GPA",
    "Choice Partners": r"(?i:choice partners)",
    "Equalis Group": r"(?i:equalis)",
    "NPPGov": r"(?i:nppgov|national purchasing partners)",
    "MiDEAL": r"(?i:mideal)",
    "New York OGS": r"OGS",
    "KCDA": r"KCDA",
    "MHEC": r"MHEC|(?i:midwestern higher education compact)",
    "CalNet": r"(?i:calnet)",
    "State contract": r"(?i:state(?:wide)?(?: of \w+(?: \w+)?)?,? (?:term|cooperative|master|price|purchasing)"
    r" (?:contract|schedule|agreement|purchas\w+)s?|state (?:bid )?contracts?|statewide contract"
    r"|(?:via|through|under|using|utilizing) (?:the |an? )?state (?:of|master) (?:[\w’']+,? ){1,9}(?:contract"
    r"|agreement))"
    r"|STS[- ]?\d+",
}
_NAMED = re.compile("|".join(rf"\b({pattern})\b" for pattern in _COOPERATIVES.values()))
_COOPERATIVE = re.compile(
    r"(?i)\b(?:piggy[- ]?back\w*|co-?op(?:erative)?(?:ly)? (?:purchas|procure|contract|bid|buying|master)\w*"
    r"|purchasing co-?op\w*|(?:linking|participating|bridge) (?:agreement|addendum)|leveraged procurement"
    r"|joint purchas\w+"
    r"|(?:interlocal|intergovernmental) (?:purchas|procure)\w+|rid(?:e|ing|er) (?:\w+ ){0,5}contract"
    r"|(?:utiliz\w+|using|under|off(?: of)?) (?:the |an? )?(?:(?:city|county) of (?:\w+ ){1,2}"
    r"|(?:\w+ ){1,2}county(?:'s)? )"
    r"(?:contract|agreement|bid))\b"
)
_SOLE_SOURCE = re.compile(
    r"(?i)\b(?:(?:sole|single)[- ](?:source[d]?(?! of)|provider|supplier|vendor|brand)|non-?competitive"
    r"|no[- ]bid contract"
    r"|(?:waiv\w+|dispens\w+ with|exempt\w* (?:from|to)|exception to|forgo\w*)(?: \S+){0,12}? (?:competiti\w+"
    r"|bid(?:s|ding)?|rfp)"
    r"|(?:competition|bidding|bid (?:process|requirements?))(?: \w+){0,3} (?:waived|waiver)|bid (?:waiver|exemption)"
    r"|without (?:\w+ )?(?:competition|(?:competitive )?bid(?:s|ding))"
    r"|only (?:known |available )?(?:vendor|source|provider)"
    r"|emergency procurement|special procurement|other than full and open)\b"
)
_COMPETITIVE = re.compile(
    r"\b(?:(?:RF[PQB]|IFB|IT[BN]|RFSQ|RFQu?al|CSP)s?(?![a-zA-Z])"
    r"|(?i:requests? for (?:\w+ )?(?:proposal|bid|quot|qualif|statement)\w*"
    r"|invitations? (?:for|to) (?:bid|negotiate)s?|competitive(?:ly)?[- ](?:bid|sealed|solicit|procure|process"
    r"|select|propos|award)\w*"
    r"|(?:low(?:est)?|best|responsive|responsible|successful) (?:\w+ )?(?:bid(?:der)?|proposer|offeror)\b"
    r"|(?:bids|proposals|quotes|responses) (?:were|was) (?:received|opened|solicited|submitted|evaluated)"
    r"|(?:solicit\w*|advertis\w+|received|submitted|reject\w*)(?: \S+){0,3} (?:bids|proposals|quotes)\b"
    r"|formal(?:ly)? (?:bid|advertised)"
    r"|(?:bid|solicitation) (?:no\.?|number|#) ?\w*\d|(?:bid award|award of bid)"
    r"|sealed (?:bid|proposal)"
    r"|(?<!than )full and open competition))"
)
_DENIED = re.compile(
    r"(?i)\b(?:not(?! to exceed|-to)|nor|no longer|in lieu of|instead of|rather than)\b(?: \S+){0,4} $"
)
_OPEN_TO_OTHERS = re.compile(r"(?i)\b(?:other|any) (?:\w+ ){0,2}(?:agencies|entities|governments|jurisdictions)\b")


class Routed(NamedTuple):
    route: Said
    cooperative: Said | None = None


def read_route(words: str) -> Routed | None:
    """The title speaks first. A cooperative's contract was itself bid, and using one may need a waiver, so it wins."""
    for end in (words.find("\n"), len(words)):
        named = _first(_NAMED, words, end)
        if found := named or _first(_COOPERATIVE, words, end):
            return Routed(said("cooperative", words, *found.span()), _cooperative(words))
        if found := _first(_SOLE_SOURCE, words, end):
            return Routed(said("sole_source", words, *found.span()))
    found = _first(_COMPETITIVE, words, len(words))
    return Routed(said("competitive", words, *found.span())) if found else None


def _cooperative(words: str) -> Said | None:
    found = _first(_NAMED, words, len(words))
    return said(list(_COOPERATIVES)[(found.lastindex or 1) - 1], words, *found.span()) if found else None


def _first(pattern: re.Pattern[str], words: str, end: int) -> re.Match[str] | None:
    for found in pattern.finditer(words, 0, end):
        lead = before(words, found.start(), 100)
        if not _DENIED.search(lead) and not _OPEN_TO_OTHERS.search(lead):
            return found
    return None
