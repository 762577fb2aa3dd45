"""Single cells: blanks, statuses, ids, codes and links."""

import re
import unicodedata
from decimal import Decimal

from intel_pipeline.records import Stage
from intel_pipeline.sources.importing.grid import Linked

_BLANK = re.compile(
    r"(?i)[-–—?]*|n/?a|none|null|nan|nat|-?inf(inity)?|tb[ad]|unknown|not (set|specified|available)|#\S{3,6}[!?]|#n/a"
)
_STAGES: dict[Stage, str] = {
    "cancelled": r"cancel|withdrawn|rejected|rescinded|not awarded|no award|terminated|void"
    r"|unsuccessful|supersed|postponed|abandoned|discontinued|no bids",
    "closed": r"closed|expired|evaluation|under review|pending|archived|inactive|re-?bid|intent to award|bids opened",
    "awarded": r"award|executed|bid to po",
    "standing": r"continuous|on-?going|rolling|until (filled|further)|open[- ]ended|standing",
    "open": r"open|active|posted|published|amended|addend|new$|issued|released",
}
_SPREADSHEET_NUMBER = re.compile(r"\d{1,30}\.0+|\d(\.\d{1,30})?[eE]\+\d\d?|\d{1,3}(,\d{3})+")
# Portals leave the spaces in a file's name as they are.
_FILE_ADDRESS = re.compile(
    r"(?i)https?://[^\s/]+/(?!\S*\.(?:html?|pdf|aspx?) )[^\n;\"<>]*\.(?:html?|pdf|aspx?|docx?|xlsx?|zip)"
)


def is_blank(cell: str) -> bool:
    return len(cell) < 20 and bool(_BLANK.fullmatch(cell))


def plain(cell: str) -> str:
    """Full-width characters and no-break spaces as their ordinary selves."""
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def stage_of(status: str) -> Stage | None:
    words = plain(status[:100]).casefold()
    return next((stage for stage, pattern in _STAGES.items() if re.search(rf"\b({pattern})", words)), None)


def identifier(cell: str) -> str:
    """Undo what a spreadsheet does to an id made of digits: 541511.0, 5.41511E+05 or 541,511."""
    text = plain(cell)
    if _SPREADSHEET_NUMBER.fullmatch(text) and (number := Decimal(text.replace(",", ""))) == int(number):
        return str(int(number))
    return text


def codes(cell: str, scheme: str) -> list[str]:
    text = identifier(cell)
    if re.fullmatch(r"\d{1,3}([. ]\d{3})+", text) and scheme != "nigp":
        text = re.sub(r"\D", "", text)
    # A code is often followed by its name, as in "541511 - Custom Computer Programming".
    parts = (re.match(r"(?:[a-z]+:)?[A-Za-z]{0,3}\d[\w-]*", identifier(part)) for part in re.split(r"[;,|\n]", text))
    return [f"{scheme}:{part[0]}" if scheme and ":" not in part[0] else part[0] for part in parts if part]


def link(cell: str) -> str | None:
    if isinstance(cell, Linked):
        cell = cell.url.replace(" ", "%20")
    elif cell.count("://") == 1 and _FILE_ADDRESS.fullmatch(cell):
        cell = cell.replace(" ", "%20")
    if found := re.search(r"(?i)https?://[^\s\"<>]+", cell):
        return found[0].rstrip(";")
    return f"https://{cell}" if re.fullmatch(r"(?i)www\.\S+|[a-z\d.-]+\.(gov|us|org|com)/\S*", cell) else None
