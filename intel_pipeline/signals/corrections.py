"""The facts of a purchase as a person sees them, with their passages, and corrects them in their own spelling."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, get_args
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, Engine, select

from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.extraction.dates import END_OF_DAY, parse_instant
from intel_pipeline.extraction.money import parse_money
from intel_pipeline.purchases.terms import LONGEST_MONTHS, months_in
from intel_pipeline.records import Action, Outcome, Route
from intel_pipeline.signals.history import written
from intel_pipeline.signals.lookup import resolve_signal_id
from intel_pipeline.signals.rederive import correct_fact
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS
from intel_pipeline.store.tables.facts import facts, versions
from intel_pipeline.store.tables.signals import notices
from intel_pipeline.store.views import current_signals

LONGEST_VALUE = 1000
_UNKNOWN = ("", "unknown", "none", "null")
_YES = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


@dataclass(frozen=True)
class Field:
    label: str
    parse: Callable[[str], Any] = str  # Gives None for what is no value.
    example: str = ""
    choices: tuple[str, ...] = ()


def _one_of(label: str, words: Any) -> Field:
    known = {re.sub(r"\W|_", "", word): word for word in get_args(words)}
    return Field(label, lambda typed: known.get(re.sub(r"\W|_", "", typed.lower())), choices=get_args(words))


def _day(typed: str) -> date | None:
    instant = parse_instant(typed, day_first=False)
    return instant.date() if instant else None


def _months(typed: str) -> int | None:
    return months_in(f"{typed} months" if typed.isdecimal() else typed)


def _dollars(typed: str) -> Decimal | None:
    if re.fullmatch(r"\$?0+(?:\.0+)?", typed):
        return Decimal(0)
    return money.usd if (money := parse_money(typed)) else None


FIELDS = {
    "action": _one_of("action", Action),
    "opening": Field("opening", lambda typed: _YES.get(typed.lower()), choices=("yes", "no")),
    "vendors": Field("vendors", lambda typed: re.findall(r"[^; ](?:[^;]*[^; ])?", typed) or None, "One, Inc.; Two LLC"),
    "product": Field("product"),
    "amount_usd": Field("amount", _dollars, "$85,000"),
    "term_months": Field("term", _months, f"3 years, or a number of months up to {LONGEST_MONTHS}"),
    "starts_on": Field("start", _day, "2026-07-01"),
    "contract_end": Field("end", _day, "2029-06-30"),
    "route": _one_of("route", Route),
    "cooperative": Field("cooperative"),
    "department": Field("department"),
    "funding": Field("funding"),
    "outcome": _one_of("outcome", Outcome),
}
_NAMES = {name: column for column, field in FIELDS.items() for name in (column, field.label)}
_NAMES |= {"vendor": "vendors", "ends_on": "contract_end"}


@dataclass(frozen=True)
class ShownFact:
    column: str
    field: Field
    value: str  # Empty if unknown. Typed back, it gives the same value.
    origin: str | None
    passage: str | None


def correct_as_typed(db: Engine, signal_id: str, name: str, typed: str, by: str) -> str:
    """Returns a sentence that says what is now stored."""
    column, typed = _NAMES.get(name.lower().replace("-", "_")), " ".join(typed.split())
    if column is None:
        raise NotFound(f"There is no fact {name!r}. Choose from: {', '.join(one.label for one in FIELDS.values())}.")
    if len(typed) > LONGEST_VALUE:
        raise UserError(f"A value may have at most {LONGEST_VALUE:,} characters.")
    field, value = FIELDS[column], None
    if typed.lower() not in _UNKNOWN and (value := field.parse(typed)) is None:
        hint = f"one of {', '.join(field.choices)}" if field.choices else f"such as {field.example}"
        raise UserError(f"{typed!r} is no {field.label}. Give {'' if field.choices else 'one '}{hint}, or unknown.")
    if column == "contract_end" and value:
        with db.connect() as conn:
            signal = current_signals()
            zone = conn.scalar(select(signal.c.timezone).where(signal.c.id == resolve_signal_id(conn, signal_id)))
        value = datetime.combine(value, END_OF_DAY, ZoneInfo(str(zone)))
    correct_fact(db, signal_id, column, value, by)
    return f"Signal {signal_id} now has the {field.label}: {written(column, value) or 'unknown'}. {ANALYSIS_FOLLOWS}"


def purchase_facts(conn: Connection, signal: Mapping[str, Any]) -> list[ShownFact]:
    """For an exported signal. Each fact's origin is that of the newest version which gives its value."""
    query = select(*facts.c[*FIELDS, "origins"]).select_from(versions.join(notices))
    rows = conn.execute(query.where(notices.c.signal_id == signal["id"]).order_by(facts.c.version_id.desc())).all()
    shown = []
    for column, field in FIELDS.items():
        value = None if signal[column] == [] else signal[column]
        made: dict[str, Any] = next(
            (row.origins[column] for row in rows if column in row.origins and row._mapping[column] == value), {}
        )
        shown.append(ShownFact(column, field, written(column, value), made.get("origin"), made.get("passage")))
    return shown
