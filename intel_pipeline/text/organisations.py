"""Companies' legal forms, and one spelling for a company's name.

cleanco, on 3,066 real vendor names, was 8 times slower, left one form of two ("Company, LP"), and cut endings that
are forms only abroad ("Sioux Falls SD").
"""

import re

from intel_pipeline.text.words import unaccented

# Stored ids and review keys are made by `company_key`, so a new form belongs in `LEGAL_FORM` alone.
LEGAL_FORMS = frozenset("inc incorporated llc llp lp pc pbc plc ltd limited corp corporation co company gmbh".split())

# Initials may have stops between them, as in "L.L.C.".
_ANY_FORM = "|".join(r"\.?".join(form) if len(form) <= 4 else form for form in sorted(LEGAL_FORMS))
# A form after a name, with the comma before it. "Co-op" holds none.
LEGAL_FORM = re.compile(rf",? (?:{_ANY_FORM}|pllc|jv|(?:&|and) (?:associates|sons|company|co))\b(?!(?<=co)-)\.?", re.I)
# What stands between two names of one company.
ALSO_CALLED = re.compile(
    r"(?<=[ ,(])(?:(?:d[./]?b|[fan][./]?k)[./]?a\b\.?|t/a\b"
    r"|(?:doing business|trading|(?:also|now|formerly|previously) known) as\b|formerly\b)",
    re.IGNORECASE,
)


def names_in(written: str) -> list[str]:
    """Each name of "Avertest, LLC (dba Averhealth)", in order."""
    return [name for part in ALSO_CALLED.split(written) if (name := part.strip(" ,:;()"))] or [written]


def company_words(name: str) -> list[str]:
    return re.findall(r"\w+", unaccented(name.casefold()).replace(".", "").replace("&", " and "))


def company_key(name: str) -> str:
    """One spelling for "TYLER TECHNOLOGIES, INC." and "Tyler Technologies"."""
    words = company_words(name)
    return " ".join([word for word in words if word not in LEGAL_FORMS and word != "the"] or words)
