"""How lists of agenda items and of contracts name their columns: patterns over a header's key, best first."""

import re
from functools import lru_cache

from intel_pipeline.sources.importing.headers import key

_ITEM = "(agenda|event)?(item|matter|legislation)?"
_CONTRACT = "(contract|agreement|award|po|purchaseorder|doc|document)"
_DATE = "(date|dt|on|at)"
_DEPARTMENT = r"(sponsoring|requesting|submitting|originating|responsible|lead|using|user)?(department|dept|division)s?"
_START = f"({_CONTRACT}|term|original|current)?(start|begin|beginning|effective|from){_DATE}?"

MEETING_DATE = f"(meeting|event|agenda|session|hearing)(start)?{_DATE}|dateofmeeting|meeting(time|start)?"

# Tried before the usual names in `headers.NAMES`.
PATTERNS: dict[str, dict[str, list[str]]] = {
    "agenda_item": {
        "matter": [
            "(eventitem)?(matter|council|legislative|legislation)?file(number)?",
            "(matter|legislation|bill|docket|record|ordinance|resolution|document|case)(number|id)|matter",
        ],
        "item_number": ["(eventitem)?(agenda|item|agendaitem)number|number"],
        "title": [f"{_ITEM}title", f"{_ITEM}(subject|name|caption|heading)", "(agenda)?item"],
        "description": [
            f"{_ITEM}(full|raw|long)?(description|desc|text|summary|details|content)",
            f"{_ITEM}(staff)?(recommendedaction|recommendation|purpose|background|name|agendanote)",
            "(budget|fiscal|financial)(impact|note)",
        ],
        "published_at": [
            MEETING_DATE,
            "date",
            f"{_ITEM}(intro|introduced|introduction|firstaction|file|filed|created){_DATE}|introduced|filecreated",
            f"{_ITEM}(agenda|action|vote|lastaction|finalaction|passed){_DATE}",
        ],
        "outcome": [
            f"{_ITEM}(council|board|final|last)?action(name|taken)?",
            f"{_ITEM}(vote)?(outcome|result|disposition|decision|passedflagname)",
            f"{_ITEM}status(name)?",
        ],
        "meeting_status": ["(meeting|event)(agenda)?status(name)?"],
        "type": [f"{_ITEM}type(name)?"],
        "department": [f"{_ITEM}{_DEPARTMENT}(name)?"],
        "body": [f"({_ITEM}|meeting)(bodyname|committee|committeename)|meetingbody|incontrol"],
    },
    "contract": {
        "id": [
            f"(original|orig|parent|master|base){_CONTRACT}(id|number)",
            "(source)?(record)?id",
            f"(purchaseorder)?{_CONTRACT}(id|number)",
        ],
        "revision": ["(revision|amendment|modification|mod|version)(id|number)?|current(item|contract)(id|number)"],
        "snapshot": [f"(snapshot|asof|report|reporting|extract)({_DATE}|period|quarter)?|(fiscal|fy)?(quarter|qtr)"],
        "title": [f"{_CONTRACT}?title", f"{_CONTRACT}(name|subject)", "(short|brief)desc(ription)?"],
        "description": [f"{_CONTRACT}?(long|full)?(description|desc|purpose|scope|summary)(ofwork|ofservices)?"],
        "vendor": ["(prime|current|awarded)?(vendor|supplier|contractor|awardee|payee|company|firm)(legal)?(name)?"],
        "amount": [
            f"(current|total|revised){_CONTRACT}?(amount|amt|value)",
            f"{_CONTRACT}?(total|max|maximum|awarded|nottoexceed)?(amount|amt|value)",
            f"(original|orig){_CONTRACT}?(amount|amt|value)|{_CONTRACT}(total|limit|max|maximum)",
        ],
        "contract_start": [_START],
        "contract_end": [
            f"(current|revised){_CONTRACT}?(end|expiration|expiry){_DATE}?",
            f"({_CONTRACT}|term|effective)?(end|ending|expiration|expiry|expire|expires|exp|to|through){_DATE}?",
        ],
        "published_at": [
            f"(published|posted){_DATE}?",
            f"(contract)?(execution|executed|signed|award|awarded|approval|approved){_DATE}|date(signed|awarded|executed)",
        ],
        "type": [f"{_CONTRACT}(record|structure)?type"],
        "department": [f"{_DEPARTMENT}(name)?"],
    },
}
ANY_KIND = {"department": [f"{_DEPARTMENT}(name)?"]}
# What the usual names would misread: an agenda has no deadline, and its "status" is the council's action.
ABSENT = {"agenda_item": ("deadline", "status", "solicitation_number"), "contract": ("deadline",)}


def matching(headers: list[str], patterns: list[str]) -> list[str]:
    """The headers that fit one of these patterns, best first."""
    found = (header for pattern in patterns for header in headers if re.fullmatch(pattern, key(header)))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def is_known(header: str) -> bool:
    return any(matching([header], patterns) for fields in PATTERNS.values() for patterns in fields.values())
