"""Where a company's name ends in running text, which may be in title case or in capitals."""

import re
from dataclasses import dataclass

from intel_pipeline.text.organisations import LEGAL_FORM

_MOST_WORDS = 10
_WORD = re.compile(r"[^\W_][\w&+'’/!-]*(?:\.[\w&+/-]+)*|&")
_FORM = re.compile(
    rf"(?:{LEGAL_FORM.pattern}(?: partnership)?|,(?:inc|llc)\b\.?|,? (?:n\.a|p\.a|ulc|apc|s\.a|b\.v|pty|lllp)\b\.?)+",
    re.I,
)
_ALIAS = re.compile(r"(?i),? \(?(?:d[./]?b[./]?a\.?:?|doing business as|a[./]?k[./]?a\.?|also known as) ")
_JOINERS = frozenset("and & of the de".split())
# In title case these begin with a capital too, and still end a name.
_STOPS = frozenset(
    """a an as at by for from in into is on or per that to under using utilizing via was which who will with through
    not shall has have relative regarding related pursuant effective beginning commencing increasing extending totaling
    dba d/b/a aka formerly authorize authorizing approve approving declaring amending providing waiving contract
    contracts agreement agreements amendment ordinance resolution rfp rfq ifb bid fy""".split()
)
_GOVERNMENT = re.compile(r"(?i)\b(?:city|county|town|township|village|state|district|board|department|office)\b")
_PARTNERS = re.compile(r",(?= [A-Z]\w+,? (?:&|and) [A-Z]\w+,? (?:LLP|P\.?C|APC|Inc)\b)")
_PLACE_AFTER = re.compile(r",? (?:of|in) [A-Z][\w. ]{2,25}, (?:[A-Z]{2}|[A-Z][a-z]+)\b")


@dataclass(frozen=True)
class Company:
    name: str
    start: int
    end: int
    has_form: bool


def company_at(words: str, start: int) -> Company | None:
    """The name that begins here, with its legal form and the name that it trades under."""
    found = _name_at(words, start)
    if found and (alias := _ALIAS.match(words, found.end)) and (other := _name_at(words, alias.end())):
        end = other.end + ("(" in alias[0] and words.startswith(")", other.end))
        return Company(words[start:end], start, end, True)
    return found


def _name_at(words: str, start: int) -> Company | None:
    at, end, parts, plain_end = start, start, list[str](), None
    while len(parts) < _MOST_WORDS and (found := _WORD.match(words, at)):
        word, lower = found[0], found[0].lower()
        is_initial = word in ("A", "AT") and words.startswith((".", " &"), found.end())
        if lower in _JOINERS and parts:
            if lower == "of" and _PLACE_AFTER.match(words, end):
                break
            if lower == "and" and _GOVERNMENT.search(words, start, end) and "Association" not in words[start:end]:
                break
            if lower == "and" and "Association" not in words[start:end]:
                plain_end = plain_end or end  # The rest is part of the name only if a legal form closes it.
        elif (lower in _STOPS and not is_initial) or not _is_proper(word, is_first=not parts):
            break
        else:
            end = found.end()
            if form := _FORM.match(words, end):
                name = words[start : form.end()]
                return Company(re.sub(r"(?i)(llc|lp|ration|pany|ted)\.$", r"\1", name), start, form.end(), True)
        parts.append(word)
        at = found.end()
        if words.startswith(". ", at) and (len(word) == 1 or "." in word[-2:] or word in ("St", "Bros")):
            at += 1
        if len(parts) == 1 and _PARTNERS.match(words, at):
            at += 1
        if not words.startswith(" ", at):
            break
        at += 1
    end = plain_end or end
    name = words[start:end].rstrip("-/")
    return Company(name, start, end, False) if re.search(r"[^\W\d]", name) and len(name) > 1 else None


def _is_proper(word: str, is_first: bool) -> bool:
    return word != word.lower() or bool(re.fullmatch(r"[a-z]\d+" if is_first else r"\d{1,3}[a-z]?", word))
