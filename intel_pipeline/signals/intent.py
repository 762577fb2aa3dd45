"""Why a buyer is buying: something new, a replacement, or routine.

The words name the reason. Whether it is routine is for the fitted models to say, where they judged the record.
"""

import re

from intel_pipeline.facts.deriver import ASSUMED, Deriver, Draft, Fact, Found, one_by_one
from intel_pipeline.purchases.linear import any_of
from intel_pipeline.records import ROUTINE_INTENTS, Intent
from intel_pipeline.signals.products import find_products

_OPENING = 700
_NOT_ROUTINE: tuple[Intent | None, ...] = ("new_capability", "replacement", "unknown", None)

_SOLE_SOURCE = any_of(
    r"sole[- ]?source\w*|single[- ]source|limited[- ]sources?|justification|j ?& ?a"
    r"|intent(?:ion)? to (?:award|negotiate)"
    r"|notice of intent|noi|direct award|non-?competitive|negotiated acquisition|exception to fair opportunity"
)
_SOLE_SOURCE_TEXT = any_of(
    r"sole[- ]?source\w*|single[- ]source|only one responsible source|not a request for competitive"
    r"|without (?:prior )?competition|other than full and open"
)
_RENEWAL = any_of(
    r"renew(?:al|als|ing|s|ed)?|option (?:year|period)|bridge (?:contract|order)|true[- ]up|smartnet|sustainment"
    r"|(?:contract|licen[cs]e|term|warranty) extension|extension of|extended warranty|follow[- ]on"
    r"|(?:software|hardware|licen[cs]e|annual|system|equipment) (?:maintenance|support|maint)"
    r"|maintenance (?:and|&|/) (?:\w+ )?support|support (?:and|&|/) maintenance|(?:maintenance|support"
    r"|service) agreements?"
    r"|operations? (?:and|&) maintenance"
)
_RENEWAL_TEXT = any_of(
    r"(?:annual|licen[cs]es?|subscription|maintenance|software|support) renewals?|(?:to renew|renewal of) (?:\w+ ){0,6}"
    r"(?:licen[cs]es?|subscriptions?|maintenance|support)|continued (?:access|use|maintenance|support)"
)
# "Business license system" is no purchase of licences.
_SEATS = re.compile(
    r"\b(?:subscriptions?|seats|(?<!business )(?<!driver )(?<!professional )(?<!and )licen[cs]es?"
    r"(?! (?:plate|manage|system|portal|application|software|platform))|(?:software|enterprise|user) licensing)\b",
    re.IGNORECASE,
)
_LICENSING_OFFICE = any_of(r"(?:business|professional|pet|dog|liquor|occupational|driver'?s?) licen[cs]\w+|permit\w*")
_COMMODITY = any_of(
    r"laptops?|desktops?|notebooks?|tablets?|ipads?|chromebooks?|workstations?|computers|monitors|printers?|copiers?"
    r"|scanners?|toner|cartridges?|servers?|switch(?:es)?|routers?|cables?|cabling|wiring|ups|batteries|headsets?"
    r"|projectors?|televisions?|displays|hard drives?|peripherals?|accessories|hardware|equipment|supplies"
    r"|parts|spares?"
    r"|radios|phones|handsets?|circuits?|ethernet|\d+ ?[mg]b(?:ps|/s)?|t-?1|ds-?3|pots|leased lines?|long distance"
    r"|(?:internet|telephone|phone|cellular|wireless|cable|tv|television|telecom\w*|satellite) (?:services?"
    r"|access|lines?)"
    r"|local exchange|dark fiber|tech(?:nology)? refresh|brand[- ](?:name|specific)|qty|nsn|p/n"
)
_CIRCUIT_TEXT = any_of(
    r"(?:provide|provision|install)\W+(?:\w+\W+){0,8}\d+(?:\.\d+)? ?[mg]b(?:ps|/s)?|commercial lease"
)
_STOCK_ITEM = re.compile(r"\d{2,4}--[A-Z /-]+,")  # As federal supply catalogues name a part.
_SOLUTION = any_of(r"software|platform|solutions?|portal|saas|apps?|applications?|(?:management|information) systems?")
_SYSTEM = any_of(rf"{_SOLUTION.pattern}|systems?")
_REPLACEMENT = any_of(
    r"replac\w+|moderni[sz]\w+|migrat\w+|upgrad\w+|legacy|end[- ]of[- ]life|outdated|obsolete|redesign|successor"
)
_UPKEEP = any_of(r"renew\w*|maintenance|support|upgrad\w+|licen[cs]\w+|subscriptions?")
_NEW = any_of(r"new|implement\w*|pilot|develop\w*|deploy\w*|establish\w*|launch\w*|seek\w*|design")


def infer_intent(title: str, text: str, notice_type: str | None) -> Intent:
    """The title decides where it can: descriptions hold stock clauses on renewals and sole sources."""
    opening = text[:_OPENING]
    if _SOLE_SOURCE.search(f"{notice_type or ''} . {title}") or _SOLE_SOURCE_TEXT.search(opening):
        return "sole_source"
    changes = bool(_REPLACEMENT.search(title))
    builds = changes or bool(_NEW.search(title))
    is_licensing_system = _is_licensing_system(title)
    if not (builds or is_licensing_system) and _is_renewal(title, opening, notice_type):
        return "renewal"
    if _STOCK_ITEM.match(title):
        return "commodity"
    if not _SOLUTION.search(title) and (_COMMODITY.search(title) or _CIRCUIT_TEXT.search(opening)):
        return "commodity"
    if changes or _REPLACEMENT.search(opening):
        return "replacement"
    if find_products(title) and not builds:
        return "commodity"  # The product is chosen already; only a reseller is sought.
    is_new = builds or is_licensing_system or _SOLUTION.search(title) or _NEW.search(opening)
    return "new_capability" if is_new else "unknown"


def _is_licensing_system(title: str) -> bool:
    """The last noun is what is bought: a "Business License Renewal System", but a "Permit Software Renewal"."""
    solutions = list(_SYSTEM.finditer(title))
    if not (solutions and _LICENSING_OFFICE.search(title)):
        return False
    ending = title[solutions[-1].start() :]
    return not (_RENEWAL.search(ending) or _SEATS.search(ending))


def _is_renewal(title: str, opening: str, notice_type: str | None) -> bool:
    return bool(
        _RENEWAL.search(f"{notice_type or ''} . {title}") or _SEATS.search(title) or _RENEWAL_TEXT.search(opening)
    )


def _derive(draft: Draft) -> Found:
    record = draft.record
    if record.source.side not in ("demand", "internal"):
        return {}
    intent = infer_intent(record.title, record.text, record.notice_type)
    found = draft.by_llm(draft.answer.get("intent")) if intent == "unknown" else Fact(intent)
    judged = "action" if draft.facts.get("action") else "opening"
    if draft.facts.get(judged) is None or found.value in (allowed := _agreeing(draft.facts[judged])):
        return {"intent": found}
    origin = draft.facts["origins"].get(judged, {})
    return {"intent": Fact(_likeliest(record.title, allowed), "model", origin.get("confidence", ASSUMED))}


def _agreeing(judgement: str | bool) -> tuple[Intent | None, ...]:
    """The intents that go with an action, or with being an opening or not."""
    if judgement is False:
        return ROUTINE_INTENTS
    if judgement == "renew":
        return ("renewal", "sole_source")
    return (*_NOT_ROUTINE, "commodity", "sole_source") if judgement == "award" else _NOT_ROUTINE


def _likeliest(title: str, allowed: tuple[Intent | None, ...]) -> Intent:
    if "new_capability" in allowed:
        return "replacement" if _REPLACEMENT.search(title) else "new_capability"
    return "commodity" if "commodity" in allowed and not _UPKEEP.search(title) else "renewal"


INTENT = Deriver("intent", one_by_one(_derive), writes=("intent",), reads=("action", "opening"))
