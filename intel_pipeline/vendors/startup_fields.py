"""A startup's fields as people type them, in a spreadsheet, an option or a form."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.spans import Span, read_span
from intel_pipeline.governments.model import LEVELS, MUNICIPAL_KINDS
from intel_pipeline.governments.places import REGIONS, state_code
from intel_pipeline.sources.importing.cells import plain
from intel_pipeline.text.organisations import LEGAL_FORM
from intel_pipeline.vendors.startups import Startup, WrongProfile

LABELS = {
    "name": "Name",
    "sells": "What it sells",
    "does_not_sell": "What it does not sell",
    "territory": "Territory",
    "kinds": "Kinds of government",
    "population": "Population",
    "population_min": "Smallest population",
    "population_max": "Largest population",
    "deal_size": "Deal size",
    "deal_min_usd": "Smallest deal",
    "deal_max_usd": "Largest deal",
    "rivals": "Rivals",
    "customers": "Customers",
    "cooperatives": "Cooperative contracts",
    "founder_email": "Founder's address",
}
_ENDS = {"population": ("population_min", "population_max"), "deal_size": ("deal_min_usd", "deal_max_usd")}
SHOWN = [field for field in LABELS if not any(field in ends for ends in _ENDS.values())]
_ANY = re.compile(r"(?i)|\*|all|any|all sizes|any size|no limit")
_EVERYWHERE = re.compile(
    r"(?i)\*|all|any(where)?|everywhere|nation(al|ally|wide)|(all )?(50 )?(us )?states|(all )?(usa?|united states)"
)
_SEPARATOR = re.compile(r"[;,|/&+\n]| and ", re.IGNORECASE)
_CAPITAL = re.compile(r"(?i)\bwashington,? d\.? ?c\b\.?")
_KINDS: dict[str, tuple[str, ...]] = {kind.replace("_", " "): (kind,) for kind in LEVELS} | {
    **dict.fromkeys(("city", "municipality", "municipal"), MUNICIPAL_KINDS),
    **dict.fromkeys(("school", "k12", "k 12"), ("school_district",)),
    **dict.fromkeys(("college", "higher ed", "higher education"), ("university",)),
    **dict.fromkeys(("utility", "water district", "transit", "transit agency"), ("special_district", "authority")),
    "state": ("state", "state_agency"),
    "local": (*MUNICIPAL_KINDS, "county"),
    "district": ("school_district", "special_district", "authority"),
    "parish": ("county",),
    "tribal": ("tribe",),
    "federal": ("federal_agency",),
}
_MOST_PEOPLE = 1_000_000_000
_SMALLEST_BARE_DEAL = 1000


class Unreadable(WrongProfile):
    """A field cannot be read. The message starts with its label."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(f"{LABELS[field]}: {reason}")
        self.field = field


def read_startup(base: Startup, typed: Mapping[str, str]) -> Startup:
    """`base` with the fields of `LABELS` that `typed` holds. An empty text clears its field."""
    changes: dict[str, Any] = {}
    for field in (field for field in LABELS if field in typed):
        text = typed[field].strip()
        try:
            if field in _ENDS:
                changes |= dict(zip(_ENDS[field], _READERS[field](text), strict=True))
            elif text or field not in changes:
                changes[field] = _READERS[field](text)
        except UserError as error:
            raise Unreadable(field, str(error)) from None
    return replace(base, **changes)


def as_typed(startup: Startup) -> dict[str, str]:
    """Each field of `LABELS`, in words that `read_startup` reads back."""
    typed = {field: _typed(field, getattr(startup, field)) for field in LABELS if field not in _ENDS}
    for field, ends in _ENDS.items():
        low, high = (typed[end] for end in ends)
        if low and high:
            typed[field] = low if low == high else f"{low} to {high}"
        else:
            typed[field] = f"at least {low}" if low else high and f"up to {high}"
    return typed


def _typed(field: str, value: Any) -> str:
    if isinstance(value, tuple):
        text = "; ".join(one.replace("_", " ") if field == "kinds" else one for one in value)
        return text if field in ("kinds", "territory") or _names(text) == value else f"{text};"
    if isinstance(value, Decimal):
        return f"${value:,.2f}".removesuffix(".00")
    return f"{value:,}" if isinstance(value, int) else value or ""


def _parts(text: str) -> list[str]:
    return [part for one in _SEPARATOR.split(text) if (part := plain(one).strip(" ."))]


def _territory(text: str) -> tuple[str, ...]:
    if _EVERYWHERE.fullmatch(plain(text).replace(".", "")):
        return ()
    states: list[str | None] = []
    for part in _parts(_CAPITAL.sub("DC", text)):
        whole = state_code(part)
        codes = [state_code(word) if len(word) == 2 else None for word in part.split()]
        states += [whole] if whole else REGIONS.get(part.lower()) or codes
        if None in states:
            raise UserError(f"{part[:60]!r} is not a state. Write names or two-letter codes, with ; or , between them.")
    return tuple(sorted(set(filter(None, states))))


def _kinds(text: str) -> tuple[str, ...]:
    kinds: set[str] = set()
    for part in () if _ANY.fullmatch(text) else _parts(text):
        words = re.sub(r" (governments?|govts?|gov)$", "", re.sub(r"[-_]", " ", part.lower()))
        singular = re.sub(r"(?<=sh)es$|s$", "", re.sub(r"ies$", "y", words))
        if singular not in _KINDS:
            raise UserError(
                f"{part[:60]!r} is not one. Use cities, counties, states, school districts, special districts, "
                "authorities, universities, tribes or federal agencies."
            )
        kinds.update(_KINDS[singular])
    return tuple(kind for kind in LEVELS if kind in kinds)


def _names(text: str) -> tuple[str, ...]:
    """Commas part names only where nothing else does, and never "Salem, OR" or "Acme, Inc."."""
    names = re.split(r"[;|\n]", text)
    if len(names) == 1:
        names = []
        for part in map(plain, text.split(",")):
            follows_a_place = names and "," not in names[-1] and (len(part) == 2 or not state_code(names[-1]))
            if names and (LEGAL_FORM.fullmatch(f", {part}") or (follows_a_place and state_code(part))):
                names[-1] += f", {part}"
            else:
                names.append(part)
    return tuple(dict.fromkeys(filter(None, map(plain, names))))


def _span(text: str, examples: str) -> Span:
    if _ANY.fullmatch(text):
        return None, None
    if (span := read_span(text)) is None:
        raise UserError(f"{text[:60]!r} cannot be read. Write it like {examples}.")
    return span


def _deals(text: str) -> Span:
    span = _span(text, "$50,000, 25k-150k or up to 1m")
    if "$" not in text and 0 < (span[1] or span[0] or 0) < _SMALLEST_BARE_DEAL:
        raise UserError(f"{text!r} may be dollars or thousands. Put $ before it, or k after it.")
    return span


def _people(text: str) -> tuple[int | None, int | None]:
    low, high = _span(text, "10,000-250,000, under 50k or 100k+")
    if max(low or 0, high or 0) > _MOST_PEOPLE:
        raise UserError(f"{text!r} is more people than a government has.")
    return int(low) if low else None, int(high) if high else None


def _population(text: str) -> tuple[int | None, int | None]:
    low, high = _people(text)
    if low and low == high:
        raise UserError(f"{text!r} is one size. Write a range, such as 10,000-250,000, under 50k or 100k+.")
    return low, high


def _one_end(read: Callable[[str], tuple[Any, Any]]) -> Callable[[str], Any]:
    def figure(text: str) -> Any:
        low, high = read(text)
        if low and high and low != high:
            raise UserError(f"{text!r} is a range, where one figure belongs.")
        return low or high

    return figure


def _address(text: str) -> str | None:
    """Also "Ana Ruiz <ana@example.org>" and a mailto: link."""
    found = set(re.findall(r"[\w.+'%-]+@[\w-]+(?:\.[\w-]+)+", text[:500].lower()))
    if text and len(found) != 1:
        raise UserError(f"{text[:60]!r} is not one e-mail address.")
    return found.pop() if found else None


_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("name", "sells", "does_not_sell"), str),
    **dict.fromkeys(("rivals", "customers", "cooperatives"), _names),
    **dict.fromkeys(_ENDS["population"], _one_end(_people)),
    **dict.fromkeys(_ENDS["deal_size"], _one_end(_deals)),
    "territory": _territory,
    "kinds": _kinds,
    "population": _population,
    "deal_size": _deals,
    "founder_email": _address,
}
