"""The usual names of each field's column, best first."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz, process

_THINGS = (
    "notice opportunity solicitation bid tender rfp rfq event procurement request project posting ad contract award"
)


def _names(words: str, of: str = "", ending: str = "") -> list[str]:
    """`words`, then each of `of` joined with each `ending`."""
    return [*words.split(), *(start + end for end in ending.split() for start in of.split())]


_BUYERS = "buyer agency issuingagency entity organization subtier department dept government customer account"
_PUBLISHED = "published publication publish posted post posting issue issued release released advertised advertisement"
_DUE = "due response responsedue submission proposal proposaldue biddue bidclose bidclosing close closing offersdue"

NAMES: dict[str, list[str]] = {
    "id": _names("id nativeid", f"{_THINGS} ticket record case session unique external reference", "id")
    + _names("uuid guid identifier ocid", f"{_THINGS} ticket case reference ref sol", "number")
    + _names("reference ref number"),
    "title": _names("title shorttitle", _THINGS, "title name")
    + _names("subject name headline topic titel titre titulo"),
    "description": _names("description", f"{_THINGS} full long detailed", "description")
    + _names("desc text body summary synopsis abstract details scope scopeofwork content additionaldescription")
    + _names("additionaldescription1 purpose shortdescription beschreibung descripcion"),
    "notes": _names("notes note comments comment otherinfo otherinfo1", "meeting call session discovery", "notes"),
    "buyer": _names("buyer", _BUYERS, "name")
    + _names(f"{_BUYERS} departmentindagency contractingauthority procuringentity issuingorganization awardingagency")
    + _names("governmententity jurisdiction municipality authority issuer issuedby purchaser org client city county"),
    "url": _names("url link", f"{_THINGS} detail details source web ui portal document", "url link")
    + _names("permalink hyperlink href webpage website"),
    "published_at": _names(f"publishedat {_PUBLISHED}", _PUBLISHED, "date at on")
    + _names("pubdate dateposted datepublished dateissued datereleased dateadvertised dateofpublication bidpost")
    + _names("opendate opened opens noticedate date createdat created createddate datecreated sessiondate meetingdate")
    + _names("calldate submitted submittedat awarddate dateawarded startdate openingdate timestamp"),
    "updated_at": _names("", "updated lastupdated modified lastmodified amended", "at date on")
    + _names("updated lastupdated modified lastmodified"),
    "deadline": _names("deadline deadlinedate deadlineat", _DUE, "deadline date datetime at")
    + _names("due dueby dueon datedue closes closeson closing close responsedue responsesdue bidsdue proposalsdue")
    + _names(
        "eventenddate bidenddate adenddate bidopeningdate bidopening openingdate enddate expirationdate expirydate"
    ),
    "amount": _names("amount amountusd value valueusd", "estimated est contract award awarded total", "amount value")
    + _names("estimate estimatedcost budget estimatedbudget budgetamount price cost"),
    "currency": _names("currency currencycode"),
    "type": _names("typeofnoticedescription typeofnotice", _THINGS, "type")
    + _names("type documenttype procurementmethod selectionmethod method"),
    "method": _names("selectionmethoddescription selectionmethod procurementmethod"),
    "status": _names("status", _THINGS, "status") + _names("stage stagename outcome"),
    "solicitation_number": _names("", "solicitation sol bid rfp rfq tender reference", "number")
    + _names("pin epin solicitation solicitationid bidid eventid contractnumber"),
    "vendor": _names("vendor supplier awardee contractor", "vendor supplier awardee contractor recipient", "name")
    + _names("awardedto awardedvendor winner incumbent recipient"),
    "contract_end": _names("contractend", "contractend contractexpiration contractexpiry termend currentend", "date")
    + _names("contractexpiration contractexpiry termend periodofperformanceenddate"),
    "state": _names("popstate placeofperformancestate state statecode buyerstate agencystate"),
    "country": _names("country buyercountry popcountry countrycode"),
}
# In a table of contracts these mean the contract's end, not a closing date.
END_NAMES = _names("enddate expirationdate expirydate expiration expiry expires ends")
CODE_SCHEMES = {
    "naics": "naics",
    "psc": "psc|classificationcode$|productservicecode$",
    "cpv": "cpv|classificationcpv",
    "unspsc": "unspsc",
    "nigp": "nigp",
    "": "(commodity)?codes?$",
}
_CONTACT = re.compile(r"contact|e?mail$|emailaddress|phone|fax$|^poc|officer|requestedby|requester$|attendees|reporter")
_SPELLINGS = {"no": "number", "num": "number", "nbr": "number", "nr": "number", "organisation": "organization"}
_ALL_NAMES = sorted({name for names in NAMES.values() for name in names} | set(END_NAMES))


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """One spelling for "Bid No.", "bid_number" and "BID # (required)"."""
    text = (
        unicodedata.normalize("NFKD", header[:200]).casefold().replace("#", " number ").replace("award$", "awardamount")
    )
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]|(?<=.)(\(.*\)|\[.*\])", "", text))
    joined = "".join(_SPELLINGS.get(word, word) for word in words)
    return (
        re.sub(r"(?<=.)(date)?(and)?time$|(?<=date)utc$", lambda match: match[1] or "", joined)
        if "date" in joined
        else joined
    )


@lru_cache(maxsize=4096)
def spellings(header: str) -> tuple[str, ...]:
    """The names that a header may stand for, surest first: itself, the end of a dotted path, a near misspelling."""
    found = [key(header)]
    parents, _, leaf = header.rpartition(".")
    # "Details.Event ID" is the event's id, but "Agency.Name" is no title and "Attachments.URL" no link.
    parent = key(parents.rpartition(".")[2])
    if parents and key(leaf) and (parent in _WRAPPERS or key(leaf) not in _VAGUE_LEAVES) and not is_contact(header):
        found += [parent + key(leaf), key(leaf)]
    if found[0] not in _ALL_NAMES and len(found[0]) >= 9:
        near = process.extractOne(found[0], _ALL_NAMES, scorer=fuzz.ratio, score_cutoff=94)
        found += [near[0]] if near else []
    return tuple(found)


_WRAPPERS = {*_THINGS.split(), "details", "detail", "data", "attributes", "fields", "properties", "node", "source"}
_VAGUE_LEAVES = set(_names("id name title url link type description status date number value text state city country"))


def is_contact(header: str) -> bool:
    return bool(_CONTACT.search(key(header)))


def code_scheme(header: str) -> str | None:
    """The scheme of a column of codes: "" if it names none, None if the column holds something else."""
    name = key(header.rpartition(".")[2]) or key(header)
    if re.search("desc|title|name", name):
        return None
    return next((scheme for scheme, pattern in CODE_SCHEMES.items() if re.match(pattern, name)), None)


def known_fields(headers: list[str]) -> int:
    """How many fields these headers name: the measure by which a header row is found."""
    names = {name for header in headers if 0 < len(header) < 200 for name in spellings(header)}
    return sum(not names.isdisjoint(usual) for usual in NAMES.values())
