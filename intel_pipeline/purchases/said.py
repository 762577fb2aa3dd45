"""A value with the passage that says so, and the wording that the readers search."""

import re
from typing import Any, NamedTuple

READ_CHARACTERS = 6000
_REACH = 110
_FULL_LINE = 55  # Text from a PDF is wrapped at about this many characters or more.
_NEW_PART = re.compile(r"(?:\d{1,2}|[A-Za-z])[.)] ?[A-Z]|[^\w\s$(\"“]|[A-Z][\w() ]{2,30}:")
_FOOTER = re.compile(r"^(?:\D+ )?(?:PAGE \d|\d{1,3} [A-Z]+ \d\d?, \d{4}$)")
_LOOSE_HYPHEN = re.compile(r"(?<=[a-z]) -(?=[A-Za-z])")
_CLAUSE_END = re.compile(r"\n|; |(?<=[a-z\d)]{2}\.)(?<!Inc\.)(?<!Corp\.)(?<!Ltd\.)(?<! no\.) (?=[A-Z][a-z ])")


class Said(NamedTuple):
    value: Any
    passage: str


def wording(title: str, text: str = "") -> str:
    """The title on the first line, then a paragraph a line, with single spaces."""
    parts, last = [" ".join(title[:READ_CHARACTERS].split()), "\n"], ""
    for line in filter(None, (" ".join(line.split()) for line in text[:READ_CHARACTERS].splitlines())):
        is_unfinished = len(last) >= _FULL_LINE and last[-1] not in ".:;"
        if is_unfinished and line.isupper() and _FOOTER.search(line):
            continue
        goes_on = line[0].islower() or (is_unfinished and not _NEW_PART.match(line))
        parts += [" " if goes_on else "\n", line] if last else [line]
        last = line
    return _LOOSE_HYPHEN.sub("-", "".join(parts))


def before(words: str, at: int, reach: int = 200) -> str:
    """The clause so far."""
    return _CLAUSE_END.split(words[max(0, at - reach) : at + 2])[-1].removesuffix(words[at : at + 2])


def after(words: str, at: int, reach: int = 200) -> str:
    """The rest of the clause."""
    end = _CLAUSE_END.search(words, at, at + reach)
    return words[at : end.start() if end else at + reach]


def said(value: Any, words: str, start: int, end: int) -> Said:
    """The passage is the clause around those words, cut between two words where it is long."""
    lead, rest = before(words, start, _REACH), after(words, end, _REACH)
    lead = lead.partition(" ")[2] if len(lead) >= _REACH else lead
    rest = rest.rpartition(" ")[0] if len(rest) >= _REACH else rest
    return Said(value, f"{lead}{words[start:end]}{rest}".strip())
