"""What an agenda item, an award or a register's row does: a fitted model weighs general cues and words."""

import re
from collections.abc import Collection
from pathlib import Path

from intel_pipeline.facts.deriver import Fact
from intel_pipeline.purchases.linear import Features, LinearModel, any_of, cues_in, load_model, word_features
from intel_pipeline.purchases.payees import read_vendors

MODEL_FILE = Path(__file__).parent / "data" / "action.json"
TITLE_CHARACTERS, TEXT_CHARACTERS, LEAD_CHARACTERS, PASSAGE_CHARACTERS = 900, 3000, 600, 200

_DEAL = r"(?:contracts?|agreements?|purchase orders?|task orders?|subscriptions?|leases?)"
_BIDS = r"(?:rf[pqi]s?|ifb|itb|requests? for (?:propos|qualif|inform|bid|quot)\w+|invitations? (?:for|to) bids?)"
_CUES = {
    "talk": any_of(
        r"briefing|presentation|discuss\w*|update (?:on|regarding)|(?:study|work) session|workshop|hearing|oversight"
        r"|receive and file|report (?:back|on)|status report|feasibility|(?:strategic|master) plan|roadmap|overview"
    ),
    "law": any_of(
        r"local law|bill would|(?:municipal|administrative|county) code|polic(?:y|ies)|requiring|prohibit\w*"
        r"|calling (?:up)?on|urging|(?:amend|add|adding|amending) (?:chapter|section|title)s?"
    ),
    "grant": any_of(r"(?:sub)?grants?|grantee|donat\w+|gift|apply for|accept(?:ing|ance)?"),
    "money": any_of(
        r"appropriat(?:e|ing|ions?)|transfer\w*|allocat\w+|set(?:ting)? aside|earmark\w*|funding for|bonds?"
        r"|budget (?:amendment|adjustment)|amend\w* the (?:\S+ ){0,4}budget"
    ),
    "seek": any_of(
        rf"(?:issue|issuing|issuance of|release|releasing|release of|publish|prepare|advertise) (?:\w+ ){{0,3}}{_BIDS}"
        r"|(?:to|and) (?:solicit|advertise)|(?:seek|invite|call for|calling for|go out (?:to|for)|advertising for"
        r"|solicitation of|advertisement (?:of|for)) (?:\w+ )?(?:bids?|proposals|quotes|qualifications)"
    ),
    "again": any_of(
        r"reject\w* (?:of )?(?:all|the) (?:\w+ )?(?:bids?|proposals?|responses)|re-?(?:bid|advertise|solicit)"
    ),
    "bids": any_of(_BIDS),
    "deal": any_of(rf"{_DEAL}|piggyback\w*"),
    "party": re.compile(
        rf"\b(?i:inc|llc|l\.l\.c|llp|ltd|corp|corporation|company|l\.?p|dba)\b|\b(?i:{_DEAL}|awarded|payment)"
        r"(?: \S+){0,3}? (?i:with|to) (?!The\b|the\b)[A-Z]"
    ),
    "buy": any_of(r"purchas(?:e|ing)|acqui(?:re|sition)|procure|buy"),
    "award": any_of(r"award(?:ing)?|lowest|highest[- ](?:ranked|scor\w+)|selected|selection"),
    "new": any_of(r"new|replac\w+|pilot|implement\w*|install\w*|deploy\w*|design|develop"),
    "hardware": any_of(r"hardware|equipment|computers|laptops|radios|cameras|servers|devices|drones|tablets"),
    "renew": any_of(
        r"(?<!urban )(?<!to )(?<!-year )renewals?(?! (?:option|term|period))"
        r"|(?<!option to )(?<!options to )renew(?:ing|s)?"
    ),
    "amend": any_of(
        rf"(?:amend|modif|exten[ds]|increas)\w* (?:(?!budget|enter)[\w.#-]+ ){{0,6}}(?:{_DEAL}|term)|change order"
        rf"|{_DEAL} (?:\S+ ){{0,3}}(?:amendment|modification|extension)|(?:first|second|third|\w+th) amendment"
        r"|(?:amendment|modification) (?:no\.? ?|#)?\d+|additional (?:expenditures?|fund\w+|licenses)|exercis\w+"
        r"|(?<=- )(?:amendment|extension)"
    ),
    "goes_on": any_of(
        r"continue[sd]?(?! from)|continuation|continuing|continuity|(?:has|have) (?:been )?(?:us|utiliz)(?:ed|ing)"
        r"|currently (?:us|utiliz)\w+|original (?:contract|agreement)|(?:is|are) used|(?:second|third|\w+th|final) year"
        r"|most recent\w*|since \d{4}"
    ),
    "upkeep": any_of(
        r"maintenance|(?:software|technical|annual|ongoing|and) support|support (?:services|and)|licens(?:es|ing)"
        r"|subscriptions?|hosting|upgrades?"
    ),
    "annual": any_of(r"annual|yearly|existing"),
}
# Where an action's passage is looked for, best first.
_SAID_BY = {
    "discuss": ("talk", "law"),
    "fund": ("grant", "money"),
    "solicit": ("again", "seek", "bids"),
    "award": ("award", "new", "buy", "deal"),
    "renew": ("renew", "amend", "goes_on", "upkeep", "annual"),
}


def read_action(title: str, text: str, among: Collection[str] = (), model: LinearModel | None = None) -> Fact:
    """The likeliest action, with its chance. `among` holds the actions that this kind of record can have."""
    chances = (model or load_model(MODEL_FILE)).chances(action_features(title, text), among)
    action = max(chances, key=chances.__getitem__)
    return Fact(action, "model", round(chances[action], 3), _passage(action, title, text))


def action_features(title: str, text: str) -> Features:
    """A cue counts by where it stands. Some councils' titles are only a heading, so the text's lead counts too."""
    title, text = " ".join(title[:TITLE_CHARACTERS].split()), " ".join(text[:TEXT_CHARACTERS].split())
    in_title, in_lead, in_text = (cues_in(part, _CUES.items()) for part in (title, text[:LEAD_CHARACTERS], text))
    said = in_title | in_lead | ({"party"} if read_vendors(f"{title}\n{text}") else set())
    has_party = "party" if "party" in said else "deal" if "deal" in said else "nobody"
    features = {f"title:{cue}": 0.7 for cue in in_title} | {f"said:{cue}": 0.7 for cue in said}
    features |= {f"text:{cue}": 0.5 for cue in in_title | in_text} | {f"{has_party}+{cue}": 0.5 for cue in said}
    features[has_party] = 1.5
    if has_party != "nobody" and (said & {"renew", "amend"} or "goes_on" in in_title):
        features["changes a contract"] = 1.0
    elif "upkeep" in said and "new" not in said:
        features["upkeep of nothing new"] = 1.0
    if not said & {"talk", "law", "grant", "money", "seek", "again", "bids"}:
        features["no early cue"] = 1.0
    return features | word_features(f"{title} {text[:LEAD_CHARACTERS]}", 2.0)


def _passage(action: str, title: str, text: str) -> str:
    """From the first cue of this action onwards, with a few words before it. Failing that, the title."""
    parts = (title[:TITLE_CHARACTERS], text[:TEXT_CHARACTERS])
    for part in parts:
        for cue in _SAID_BY[action]:
            if found := _CUES[cue].search(part):
                return _whole_words(part, max(found.start() - PASSAGE_CHARACTERS // 4, 0))
    return _whole_words(title, 0)


def _whole_words(text: str, start: int) -> str:
    piece = text[start : start + PASSAGE_CHARACTERS]
    if start + PASSAGE_CHARACTERS < len(text):
        piece = piece.rpartition(" ")[0] or piece
    return (piece.partition(" ")[2] or piece if start else piece).strip()
