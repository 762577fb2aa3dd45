"""Takes the form out of an ordinance, resolution or staff report, and leaves what it is about."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_FORM = _any(
    r"^\W*to (?:authorize|amend|appropriate|accept|approve|establish|waive|direct)\b",
    r"^.{0,40}\b(?:ordinance|resolution|local law|motion)\b.{0,80}\b(?:authoriz|approv|amend|call|accept|award|relat)",
    r"^[\W\d]*(?:authoriz(?:e|es|ing|ation)|approv(?:e|ing|al of)|consider(?:ation)?|recommendation to|adopt|ratify)\b",
    r"^[\W\d]*(?:\w+ amendment to )?(?:an? |the )?(?:agreement|contract|purchase order) (?:with|to) ",
    r"\b(?:reports?|communications?|motion|resolution)\b.{0,80}\brelative to\b",
    r"\((?:ordinance|resolution) [\w .-]{1,20}\)",
    r"\bto declare an emergency\b",
)
_BILL = _any(r"\b(?:local law|this bill)\b", r"^resolution (?:calling|urging|supporting)\b")
_STAFF_REPORT = _any(r"\brecommended action\b", r"\bthis (?:ordinance|legislation|resolution|bill) (?:would|will|auth)")

_PREAMBLE = _any(
    r"^.{0,100}?\b(?:local law|ordinance|reports?|communications?|motion|resolution)\b"
    r".{0,120}?\b(?:in relation|relative) to\b"
)

# A clause that only moves money or suspends a rule. It is kept where it goes on to say what for.
_CLAUSES = re.compile(r";|,? and (?=to (?:authorize|declare|waive)\b)", re.IGNORECASE)
_FORMAL_CLAUSE = _any(
    r"\b(?:declar\w+ an emergency|waiv\w+ .{0,40}(?:bidding|provisions?|reading)|capital improvements? budget)",
    r"\b(?:authoriz\w+|and) (?:the |an? )?(?:\w+ )?(?:expenditure|transfer|appropriation)s?\b",
    r"\b(?:to (?:appropriate|expend|transfer|waive)|environmental quality act|ceqa)\b",
)
_PURPOSE = re.compile(r"\b(?:for|to (?:purchase|provide|fund|support)) (?!the (?:above|same|contract)|a total)(.+)")

_NAME = r"(?-i:(?:[A-Z][\w’'-]*,? (?:(?:and|&) )?){1,7})"
# The office that buys technology for all the others tells that an item is technology, but not what it is for.
TECHNOLOGY_OFFICE = _any(
    r"\b(?:the )?(?:director of (?:the )?)?(?:department|office|director|commissioner|bureau) of "
    r"(?:information |innovation and )?technology(?: and (?:innovation|telecommunications))?(?: \(\w+\))?",
    r"\binformation (?:services|technology(?: services)?) (?:division|department|agency|bureau)",
    r"\bdepartment\(s\): information technology",
)
_WORDING = _any(
    r"^.{0,80}\bpulled for separate discussion(?: and consideration)?",
    r"^\W*\d+\s?\.",
    r"^title\b",
    r"\b(?:explanation|background|recommended action|action proposed|department\(s\)|whereas)\b:?",
    r"\bthis (?:ordinance|legislation|resolution|bill|contract|item)(?: would| will| is| seeks)?(?: to)?",
    r"\bcalling (?:up)?on .{0,120}?\bto (?:pass|sign|introduce)(?:,? and the [\w ]{1,30} to sign)?",
    rf"\b(?:from|within|in|using) the {_NAME}(?:operating |bond |sub)?(?:fund|budget)s?\b",
    r"\((?:non ?-? ?)?general fund[^()]{0,40}\)",
    r"\((?:ordinance|resolution|spec\w*|project|agreement)\b[^()]{0,30}\)",
    r"\b(?:in accordance with|pursuant to|under) (?:the )?[^;.]{0,70}?\b(?:codes?|charter)\b",
    r"\b(?:in (?:an|the) amount )?(?:of |not to exceed |up to )*\$ ?[\d,.]*\d",
    r"\b(?:department of )?finance and management(?: department)?",
    r"\b(?:to )?associate (?:\w+ ){0,4}budget reservations?"
    r"(?: resulting from this ordinance)?(?: with the appropriate)?",
    r"\b(?:to )?(?:authoriz(?:e[sd]?|ing|ation)|approv(?:e|ing|al of))(?: and directs?)?(?: the)?\b",
    r"\b(?:the )?(?:directors?|city manager|city administrator|commissioner)(?: of)?(?: the)?\b",
    r"\b(?:the )?(?:department|division) of\b",
    r"\b(?:on behalf of|an? (?:ordinance|resolution)|request for award|letter of agreement)\b",
    r"\b(?:to )?(?:enter into|execute|modify(?: and \w+)?|renew|extend|(?:establish|issue) (?:a )?purchase orders?)\b",
    r"\b(?:an? |the )?(?:(?:existing|proposed|universal|state|term|purchase|professional services?) )*"
    r"(?:contract|agreement)s?(?: modification| renewal)?(?: with)?\b",
    r"\b(?:for )?the option to purchase\b",
    r"\b(?:inc|llc|ltd|corp)\b\.?",
)
_JOIN = r"(?:the|of|to|an?|and|for|with|from)\b[\s,]+"
_STRANDED = re.compile(rf"^[\s,]*(?:{_JOIN})+|\b((?!the|an?\b){_JOIN})(?:{_JOIN})+", re.IGNORECASE)


def is_legislative(title: str, text: str) -> bool:
    return bool(_FORM.search(" ".join(title.split())) or _STAFF_REPORT.search(text[:300]))


def is_bill(wording: str) -> bool:
    """Whether it makes or urges a rule. Such an item mentions technology far more often than it is about it."""
    return bool(_BILL.search(wording))


def subject_of_title(title: str) -> str:
    """The clauses that say what is bought or decided, without their form."""
    clauses = _CLAUSES.split(_PREAMBLE.sub("", " ".join(title.split())))
    telling = [clause for clause in clauses if not _FORMAL_CLAUSE.search(clause[:70])]
    purposes = [found[1] for clause in clauses if clause not in telling and (found := _PURPOSE.search(clause))]
    kept = [bare for clause in (*telling, *purposes) if (bare := without_form(clause))]
    return ", ".join(kept) or without_form(title) or title


def without_form(text: str) -> str:
    """The text with no officers, funds, amounts or words of enactment."""
    bare = _STRANDED.sub(r"\1", _WORDING.sub(" ", TECHNOLOGY_OFFICE.sub(" ", " ".join(text.split()))))
    return " ".join(bare.split()).strip(" ,.;:-()")
