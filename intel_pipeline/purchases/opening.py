"""The chance that a vendor which the buyer does not use yet could win a bid with its own product or service."""

import re
from functools import cache
from pathlib import Path

from intel_pipeline.purchases.linear import Features, LinearModel, any_of, cues_in, load_model, word_features

MODEL_FILE = Path(__file__).parent / "data" / "opening.json"
WORDS_FILE = Path(__file__).parent / "data" / "plain_words.txt"
OPENING_FROM = 0.5
TITLE_CHARACTERS, TEXT_CHARACTERS = 400, 700

_CUES = {
    "sole": any_of(
        r"(?:sole|single|limited)[- ]?sourc\w+(?! of)|only (?:one )?(?:responsible |known )?(?:source|vendor|provider)"
        r"|justification|j ?& ?a|inten(?:t|ds?|tion) to (?:award|negotiate|enter|contract|extend|renew)|direct award"
        r"|non-?competitive|negotiated acquisition|without (?:prior )?competition|other than full and open|proprietary"
    ),
    "brand": any_of(r"brand|no substitut\w+|authori[sz]ed (?:reseller|dealer|partner)s?|oem|part numbers?|p/n|qty|nsn"),
    "company": any_of(r"inc|incorporated|llc|ltd|corp|lp"),
    "decided": any_of(r"award(?:ed)?(?! (?:a|of|one|will))|(?:call|task|delivery|purchase) order|modifications?"),
    "renews": any_of(
        r"(?<!to )renew(?:ing|s)?|renewals?(?! (?:option|term|period|system|portal|software))|extension|true[- ]up"
        r"|follow[- ]on|continu(?:ed|ation)|option year|co-?term\w*"
    ),
    "upkeep": any_of(r"maint(?:enance)?(?! manage)|support|warranty|repairs?|sustainment|annual"),
    "seats": any_of(r"subscriptions?|seats|licen[cs](?:es?|ing)(?! (?:plate|manage|system|portal|and permit))"),
    "upgrade": any_of(r"upgrad\w+|additional|add(?:ing|ition)|expansion|refresh|existing"),
    "hardware": any_of(
        r"laptops?|desktops?|notebooks?|tablets?|ipads?|chromebooks?|workstations?|computers|monitors|printers?|copiers?"
        r"|scanners?|toner|servers?|switch(?:es)?|routers?|cabl(?:es?|ing)|wiring|batteries|headsets?|projectors?"
        r"|displays|drives|peripherals?|accessories|hardware|equipment|supplies|parts|radios|(?:tele)?phones|units?"
    ),
    "lines": any_of(
        r"circuits?|ethernet|\d+ ?[mg]b(?:ps)?|leased lines?|long distance|dark fiber|telecom\w*"
        r"|(?:internet|telephone|phone|cellular|wireless|voice|satellite) (?:services?|access|lines?)"
    ),
    "solution": any_of(r"software|platform|solutions?|portal|saas|apps?|applications?|website|on-?line|database"),
    "system": any_of(r"systems?"),
    "function": any_of(r"management|tracking|reporting|billing|scheduling|permitting|analytics|automated|electronic"),
    "service": any_of(r"consult\w+|staffing|assessment|study|audit|design|develop\w*|services|implement\w*|integrator"),
    "change": any_of(r"new|replac\w+|moderni[sz]\w+|pilot|redesign"),
    "asks": any_of(
        r"rf[pi]|requests? for (?:proposals?|information|qualifications)|sources?[ -]sought|proposals|market engagement"
        r"|qualified (?:firms?|vendors?)|seek(?:s|ing)|invites|soliciting|expressions? of interest"
    ),
    "quotes": any_of(r"rfq|ifb|itb|quot(?:es?|ations?)|invitation (?:for|to) bid"),
}
_CODES = re.compile(r"\(\w+\)|\b(?:[A-Z]{1,6}-){1,3}\d+")  # An acronym in brackets, or a bid's number.
_ENGLISH_ENDING = re.compile(r"...(?:ing|[st]ion|ment|ity|[ae]nce|ical|ial|ary|ory|ology|graphy|able|ous|ized?|ed)s?$")
# Words that name the buyer or a term of the coming contract, and say nothing of what is bought.
_BESIDE_THE_POINT = re.compile(
    r"\b(?i:city|town|village|county|borough|township) (?i:of) [A-Z][a-z]+"
    r"(?: (?:Valley|Park|Beach|Springs|Hills|Falls))?"
    r"|(?i:\b(?:urban|community) renewal\b|\b(?:and|&|with) (?:related|associated) \w+|\[\w+\])"
)


def opening_chance(
    title: str, text: str, notice_type: str | None = None, buyer: str | None = None, model: LinearModel | None = None
) -> float:
    features = opening_features(title, text, notice_type, buyer)
    return round((model or load_model(MODEL_FILE)).chances(features)["opening"], 3)


def opening_features(title: str, text: str, notice_type: str | None = None, buyer: str | None = None) -> Features:
    """A description holds stock clauses on renewals and sole sources, so its cues are weighed apart."""
    text = "" if text.strip() == title.strip() else _BESIDE_THE_POINT.sub(" ", text[:TEXT_CHARACTERS])
    title = _BESIDE_THE_POINT.sub(" ", title[:TITLE_CHARACTERS])
    in_title = cues_in(title, _CUES.items()) | cues_in(notice_type or "", _CUES.items()) & {"sole", "renews", "asks"}
    features = {f"title:{cue}": 1.0 for cue in in_title}
    features |= {f"text:{cue}": 0.7 for cue in cues_in(text, _CUES.items())}
    # The last noun is what is bought: a "License Renewal System", but a "Permit System Renewal".
    last = re.findall(r"[A-Za-z]{3,}", re.sub(r"\([^()]*\)", " ", title))[-1:]
    features |= {f"last:{cue}": 0.7 for cue in cues_in("".join(last), _CUES.items())}
    if _names_something(title, buyer or ""):
        features |= {"name": 1.0} | {f"name+{cue}": 0.5 for cue in in_title}
    return features | word_features(f"{title} {text[:200]}", 1.0) | word_features(title, 2.0)


def _names_something(title: str, buyer: str) -> bool:
    """A word that is neither plain English, a short acronym nor the buyer's is most often a product or its maker."""
    capitalised = re.findall(r"\b[a-z]?[A-Z][A-Za-z]{3,}\b", _CODES.sub(" ", title))
    words = {word for word in map(str.lower, capitalised) if not _ENGLISH_ENDING.search(word)}
    unknown = words - plain_words() - set(re.findall(r"[a-z]+", buyer.lower()))
    return any(word.removesuffix("s") not in plain_words() and f"{word}s" not in plain_words() for word in unknown)


@cache
def plain_words() -> frozenset[str]:
    return frozenset(WORDS_FILE.read_text(encoding="utf-8").split())
