"""Titles that say nothing about what is wanted."""

import re

_PAGE_WORDS = re.compile(
    r"(?:search|bid|your search) results?(?: for .*| page.*| \d.*)?|search|home(?: ?page)?|(?:main )?menu|welcome"
    r"|log ?(?:in|out)|sign (?:in|up|out)|register|(?:next|previous|prev|first|last)(?: page)?|page \d+(?: of \d+)?"
    r"|(?:read|learn|view|see|show|load) (?:more|all|details?)|(?:more )?(?:details?|info(?:rmation)?)|more|view"
    r"|click here.*|download(?: pdf| file| documents?)?|print|back(?: to (?:top|list|(?:search )?results))?"
    r"|untitled(?: document| page)?|no title|title|subject|description|n a|none|null|nan|undefined|unknown|tbd|test"
    r"|(?:error )?(?:40[134]|50[023])(?: error)?|(?:error )?(?:404 )?(?:(?:page|file) )?not found|error|access denied"
    r"|(?:403 )?forbidden|(?:500 )?internal server error|(?:503 )?service unavailable|session (?:expired|timed out)"
    r"|loading|please wait|just a moment|attention required.*|skip to (?:main )?(?:content|navigation)"
    r"|no (?:\w+ )?(?:results?|records?|bids|items|opportunities|solicitations)(?: (?:were )?found| available)?"
    r"|contact us|about us|privacy policy|terms of (?:use|service)|cookie (?:policy|settings)|site ?map"
    r"|(?:open |current |all )?(?:bids|bid opportunities|opportunities|solicitations|tenders|bid postings)"
    r"|(?:bid|solicitation|opportunity|tender|event|notice) details?"
)
_REFERENCE_WORD = re.compile(r"\b(?:rf[pqib]|ifb|itb|bid|solicitation|tender|notice|ref|no|number|id)\b", re.I)
# A prefix glued to its digits, as in PROC-00219387, is part of the number. "COVID-19" is a word.
_REFERENCE = re.compile(r"(?=(?:\D*\d){4})[A-Za-z]{0,6}(?:[-_/#.][A-Za-z]{1,4}){0,3}[-_/#.]?\d[\w./#-]*")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_JUNK = 200


def is_junk_title(title: str) -> bool:
    """True for page furniture ("Search results") and for a bare reference number ("PROC-00219387")."""
    if len(title) > _LONGEST_JUNK:
        return False
    words = " ".join(re.findall(r"[^\W_]+", title.lower()))
    return not words or bool(_PAGE_WORDS.fullmatch(words)) or is_bare_reference(title)


def is_bare_reference(title: str) -> bool:
    if len(title) > _LONGEST_JUNK or not any(character.isdigit() for character in title):
        return False
    tokens = (token.strip("()[],;:#") for token in title.split())
    rest = " ".join(token for token in tokens if not _is_reference(token))
    return not _WORD.search(_REFERENCE_WORD.sub("", rest))


def _is_reference(token: str) -> bool:
    return bool(_REFERENCE.fullmatch(token)) and not re.search(r"\d.*[A-Za-z]{6}", token)
