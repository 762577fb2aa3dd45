"""Reads the event, if any, that one sentence of a vendor's page or of the news announces."""

import re

from intel_pipeline.vendors.model import ChangeType

MONEY = re.compile(
    r"(?:US|CA|A)?[$€£] ?\d[\d,]{0,15}(?:\.\d{1,2})?(?: ?(?:k|m|mm|b|bn|million|billion)\b)?"
    r"|\b\d[\d,]{0,15}(?:\.\d\d)? ?(?:USD|EUR|GBP|dollars)\b|\b(?:USD|EUR|GBP) ?\d[\d,]{0,15}",
    re.IGNORECASE,
)
EXECUTIVE = re.compile(
    r"\b(?:C[EFOTRPMI]O|CISO|(?i:chief(?: \w+){1,2} officer|chief executive|(?:vice )?president|chair(?:man|woman)"
    r"|managing director|general manager|head of \w+|board of directors)|[SE]?VP(?: of \w+)?)\b"
)
_NAME = r"[A-Z][\w.'’-]{1,30}(?: [A-Z][\w.'’-]{1,30}){0,2}"
GOVERNMENT = re.compile(
    rf"\b(?:(?:City|Town|Village|County|Borough|Township|State|Commonwealth|Port|City and County) of {_NAME}"
    rf"|{_NAME} (?:County|Parish|Township|School District|(?:Housing|Transit|Water) (?:Authority|District)"
    rf"|Police Department|Department of {_NAME}))"
)


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})", re.IGNORECASE)


_INVITATION = _pattern(
    r"webinar|conference|booth|summit|register|podcast|episode|white ?paper|e-?book|guide\b|checklist|how to|tips\b"
    r"|\d+ ways|we['’]re hiring|careers|newsletter|cookies?\b|privacy policy|maintenance|holiday|new (?:look"
    r"|website|logo)"
)
_ACQUISITION = _pattern(
    r"acquires\b|(?:has|have|we|we['’]ve|was|been|to|will) acquired?\b|acquired by|acquisition (?:of|by)"
    r"|merge[sd]? with"
    r"|merger\b|(?:is|are|['’]re) (?:now part of|joining(?= [A-Z]))|now part of|joins? (?:forces|the \w+ family)|buys\b"
)
_FUNDING = _pattern(
    r"(?:rais(?:e[sd]|ing)|secure[sd]|close[sd]|lands|receive[sd]|announc\w+)\b.{0,60}\b"
    r"(?:funding|round|series [a-f]\b|seed\b|investment|financing)|series [a-f] (?:funding|round|led)"
    r"|rais(?:e[sd]) [$€£][\d.]+ ?(?:m|million|b)\b|[$€£][\d.]+ ?(?:m|million) (?:series [a-f]|seed)\b"
)
_APPOINTMENT = _pattern(
    r"appoint|name[sd]\b|hire[sd]\b|welcom|join(?:s|ed|ing)\b|promot|steps? down|stepping down|succeed|retir|resign"
    r"|takes? over|new (?:c[efotrpmi]o|chief|president)"
)
_LOSS = _pattern(
    r"(?:ends?|ended|cancel\w*|terminat\w+)\b.{0,30}\b(?:contract|deal|partnership)|drops?\b|ditch|not renew"
)
_WIN = _pattern(
    r"select(?:s|ed)\b|cho(?:oses|se|sen)\b|picks\b|go(?:es)? live|went live|now live|signs?\b|signed|welcom"
    r"|adopt(?:s|ed)"
    r"|partners? with|wins\b|awarded|now (?:serving|uses)|newest customer|deploys|switche[sd] to"
)
_LAUNCH = _pattern(
    r"introduc(?:ing|es)\b|launch(?:es|ed|ing)\b|unveil|debuts|releases\b|rolls out|now available|new product"
    r"|(?:our|a) new(?:est)?\b.{0,40}\b(?:product|module|tool|app|platform|assistant|solution)|^new[:!]"
    r"|(?:excited|proud|pleased) to (?:launch|introduce)"
)


def announced(sentence: str) -> ChangeType | None:
    if _ACQUISITION.search(sentence):
        return "acquisition"
    if _FUNDING.search(sentence):
        return "funding"
    if _INVITATION.search(sentence):
        return None
    if EXECUTIVE.search(sentence) and _APPOINTMENT.search(sentence):
        return "leadership"
    if GOVERNMENT.search(sentence) and _LOSS.search(sentence):
        return "lost_customer"
    if GOVERNMENT.search(sentence) and _WIN.search(sentence):
        return "new_customer"
    return "new_product" if _LAUNCH.search(sentence) else None
