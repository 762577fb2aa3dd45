"""What is bought, for which department, and with whose money."""

import re

from intel_pipeline.purchases.said import Said, after, said

LONGEST_NAME = 120
_CAPITALS = r"[A-Z][\w.'’/-]*(?: (?:(?:and|&) )?[A-Z][\w'’/-]*){0,5}"
_UNIT = r"(?:Department|Division|Bureau|Office|Agency)"
_NOT_ITS_NAME = r"(?!(?:The|For|To|And|With|Of|By|This|Authoriz\w+|Approv\w+)\b)"
_DEPARTMENT = (
    rf"(?P<name>{_UNIT} of (?:the )?[A-Z][\w'’-]*(?: (?:(?:and|&) )?{_NOT_ITS_NAME}[A-Z][\w'’-]*){{0,4}}"
    rf"|(?:{_NOT_ITS_NAME}[A-Z][\w'’-]* (?:(?:and|&) )?){{1,4}}{_UNIT}\b(?! of))"
)
# The one that it is for comes before the one that buys for it.
_DEPARTMENTS = [
    re.compile(r"(?m)^(?i:(?:\w+ )?department(?:s|\(s\))?): ?(?P<name>\S.{1,100})$"),
    re.compile(rf"(?i:on behalf of (?:the )?(?:director of (?:the )?)?){_DEPARTMENT}"),
    re.compile(rf"\b(?i:for (?:use by )?(?:the )?){_DEPARTMENT}"),
    re.compile(rf"\bDirector of (?:the )?(?P<name>{_CAPITALS}(?: of {_CAPITALS})?)"),
    re.compile(rf"\b{_DEPARTMENT}"),
]
_ANOTHER_GOVERNMENTS = re.compile(
    r"(?i)(?:u\.?s\.?|united states|federal|state(?: of \w+)?|from the|by the|with the)\W*$"
)
_FUNDS = [
    re.compile(
        r"(?im)\b(?:funding source|source of fund(?:s|ing)|funding)s?: ?(?P<name>[^\n;$)]{3,100}?)(?:\. |\.?$|[;)])"
    ),
    re.compile(
        r"\b(?P<name>(?i:american rescue plan(?: act)?|cares act|e-rate|urban areas? security initiative"
        r"|community development block grant)|ARPA|SLFRF|ESSER(?: I+)?|CDBG|UASI|SLCGP|SPLOST|Measure [A-Z]{1,3})\b"
    ),
    re.compile(
        rf"(?:\b(?i:from|within|using|through|by|in|to|with|accept|for) (?i:the |an? )?|\(|, )(?P<name>(?:\d{{4}} )?"
        rf"(?:{_NOT_ITS_NAME}[A-Z][\w.'’/-]* (?:(?:and|&) )?){{1,7}}?"
        r"(?:(?:operating )?(?:[Ff]unds?|[Ss]ubfund)|(?:Grants?|Bonds?)(?: Program| [Ff]unds?)?|operating budget))\b"
    ),
    re.compile(r"(?i)\bfunds are (?:available|budgeted) in (?:the )?(?P<name>[^.;\n]{3,80}?budgets?)\b"),
]
_NO_FUND = re.compile(r"(?i)^(?:additional|add|transfer|appropriate|accept|expend|disburse|no|n/a|none)\b")
_BOUGHT = re.compile(
    r"(?i)\b(?:(?:purchase|acquisition|procurement|provision|implementation|renewal|replacement|use) of"
    r"|to (?:provide|purchase|procure|acquire|implement|furnish|supply)|(?P<bare>for)) "
    r"(?!(?:the )?(?:purchase|provision|renewal|acquisition|implementation|option|use)\b)(?:(?:the|an?) )?"
)
_NOT_A_THING = re.compile(
    r"(?i)\W|\d{4}\b|(?:total|amount|term|period|not|up to|additional|award|fiscal|fy|this|these|said|use|which|each"
    r"|that"
    r"|purpose|new contract|separate|duration|approval|payment|cost|sum|initial|contract|agreement|proposals?|bids?"
    r"|city|county|one|two|three|four|five)\b"
    r"|.*\b(?:department|division|bureau|office|court|unit|years?|months?|funds?)\b"
)
_THING_END = re.compile(
    r"(?i)[;:$(]| [-–—] |\.+(?: |$)| contract$|,? (?:and )?(?:for|from|with|to|in (?:an?|the|accordance)|at|under"
    r"|through|by"
    r"|that|which"
    r"|not|between|associated|related|pursuant|utilizing|using|on behalf|as|used|effective|beginning|per|via"
    r"|authoriz\w+|declar\w+)\b"
)
_BUYS = re.compile(r"(?i)\$|\b(?:contract|agreement|purchas|procur|acqui|fund|grant|renew|award|bid|proposal)")
_HEADING = re.compile(r"(?P<name>[A-Z][^\n;$]{5,100}?)(?: (?:Contract|Agreement)s?)?(?: [-–—] | \(|\n)")
_IS_A_SENTENCE = re.compile(
    r"(?i)^(?:to|an?|(?:approv|authoriz|adopt|award|accept|amend|consider|request|recommend|receiv|discuss)\w*"
    r"|resolution|ordinance|motion|continued)\b|\b(?:with|to)\b|(?-i:\b[a-z]{5})"
)


def read_department(words: str) -> Said | None:
    for pattern in _DEPARTMENTS:
        for found in pattern.finditer(words):
            start = found.start("name")
            is_anothers = re.match(r"(?:United States|State|Federal)\b", found["name"])
            if not is_anothers and not _ANOTHER_GOVERNMENTS.search(words[max(0, start - 25) : start]):
                return said(re.sub(r"['’]s$|\..*", "", found["name"]), words, *found.span("name"))
    return None


def read_funding(words: str) -> Said | None:
    """The first fund, grant or bond that is named."""
    for pattern in _FUNDS:
        for found in pattern.finditer(words):
            if not _NO_FUND.search(found["name"]):
                return said(found["name"], words, *found.span("name"))
    return None


def read_product(words: str, vendors: list[str]) -> Said | None:
    """In the item's own words: what its title says is bought, else a title that is a name, else what the text says."""
    title_end = words.find("\n")
    named_at = max(0, words.find(vendors[0], 0, title_end)) if vendors else 0
    heading = _HEADING.match(words)
    is_a_name = heading and not _IS_A_SENTENCE.search(heading["name"]) and "relative to" not in words[:title_end]
    if heading and is_a_name and not any(name[:12] in heading["name"] for name in vendors):
        return said(heading["name"], words, *heading.span("name"))
    if not vendors and not _BUYS.search(words, 0, title_end):
        return None
    for start, end in ((named_at, title_end), (0, named_at), (title_end, len(words))):
        for cue in _BOUGHT.finditer(words, start, end):
            if cue["bare"] and cue.start() > title_end and not vendors:
                continue
            name = _THING_END.split(after(words, cue.end()), maxsplit=1)[0].strip(" ,")
            is_vendor = any(name.startswith(vendor) or vendor.startswith(name) for vendor in vendors)
            if 2 < len(name) <= LONGEST_NAME and not _NOT_A_THING.match(name) and not is_vendor:
                return said(name, words, cue.end(), cue.end() + len(name))
    return None
