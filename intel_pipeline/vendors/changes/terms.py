"""How a vendor's page writes sums of money, executives' roles and governments' names."""

import re
from decimal import Decimal

from price_parser import Price

_NUMBER = r"\d(?:[\d,.]{0,18}\d)?"
_SIZES = {"k": 10**3, "m": 10**6, "b": 10**9}

MONEY = re.compile(
    rf"(?:US|CA|A)?[$€£] ?{_NUMBER}(?: ?(?:k|m|mm|b|bn|million|billion)\b)?"
    rf"|\b{_NUMBER} ?(?:(?:USD|EUR|GBP|dollars)\b|[$€£](?! ?\d))|\b(?:USD|EUR|GBP) ?{_NUMBER}",
    re.IGNORECASE,
)
EXECUTIVE = re.compile(
    r"\b(?:C[EFOTRPMI]O|CISO|(?i:chief(?: \w+){1,2} officer|chief executive|(?:vice )?president|chair(?:man|woman)"
    r"|managing director|general manager|head of \w+|board of directors)|[SE]?VP(?: of \w+)?)\b"
)
# In a headline, the verb after a name has a capital too.
_VERB = r"(?:Selects|Chooses|Picks|Taps|Goes|Signs|Adopts|Partners|Deploys|Implements|Switches|Launches|Wins|Is)\b"
_WORD = rf"(?!{_VERB}|Welcome\b)[A-Z][\w.'’-]{{1,30}}"
_NAME = rf"{_WORD}(?: {_WORD}){{0,2}}"
GOVERNMENT = re.compile(
    rf"\b(?:(?:City|Town|Village|County|Borough|Township|State|Commonwealth|Port|City and County) of {_NAME}"
    rf"|{_NAME} (?:County|Parish|Township|School District|(?:Housing|Transit|Water) (?:Authority|District)"
    rf"|Police Department|Department of {_NAME}))"
)


def amount_of(money: str) -> Decimal:
    size = re.search(r"(?<![a-z])([kmb])[a-z]*$", money.lower())
    # A dollar amount with three decimals is a fraction of a cent, not thousands.
    amount = Price.fromstring(money.rstrip("%"), decimal_separator="." if "$" in money else None).amount or Decimal(0)
    return amount * (_SIZES[size[1]] if size else 1)
