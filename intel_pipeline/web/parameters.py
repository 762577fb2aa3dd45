"""Query parameters that the console and the API share. A form sends an empty string for what was left blank."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from inspect import signature
from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import BeforeValidator, ValidationError, validate_call

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.exports.contracts import ContractFilter
from intel_pipeline.exports.search import Mode, Search
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.extraction.money import parse_money
from intel_pipeline.market.slices import Basis, Slice
from intel_pipeline.reads.arguments import Blank, Day
from intel_pipeline.records import Route
from intel_pipeline.reports.counts import kept_count
from intel_pipeline.web.access import Db, User


def _typed_amount(value: Any) -> Any:
    """As in "$100,000", "100k" or "1.5 million"."""
    if not isinstance(value, str):
        return value
    figure = value.replace("$", "").replace(",", "").strip()
    if re.fullmatch(r"[-+\d.]*", figure):
        return figure or None
    money = parse_money(value)
    if money is None or money.max_usd:
        raise ValueError("write one amount, such as 100000 or 100k")
    return money.usd


Amount = Annotated[Decimal | None, BeforeValidator(_typed_amount)]
Text = Annotated[str, Query(max_length=300)]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


def signal_search(
    q: Annotated[str, Query(max_length=300, description="Words, with quotes, `or` and `-` as in a web search.")] = "",
    mode: Mode = "words",
    category: Text = "",
    state: Text = "",
    buyer: Text = "",
    source: Text = "",
    type: Text = "",
    relevant: Annotated[bool | None, Blank] = None,
    since: Day = None,
    until: Day = None,
    min_amount: Amount = None,
    max_amount: Amount = None,
) -> Search:
    wanted = SignalFilter(
        category, state.strip(), buyer.strip(), source, type, relevant, since, until, min_amount, max_amount
    )
    return Search(q.strip(), mode, wanted)


def _as_visible(search: Annotated[Search, Depends(signal_search)], user: User) -> Search:
    return replace(search, wanted=replace(search.wanted, public_only=not user.sees_internal))


def search_in_form(fields: Mapping[str, Any]) -> Search:
    """The search that a posted form holds. Its other fields are left out."""
    names = signature(signal_search).parameters
    try:
        return validate_call(signal_search)(**{name: fields[name] for name in names if name in fields})
    except ValidationError as error:
        raise UserError("; ".join(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())) from error


def _wanted_slice(
    holder: Text = "",
    paid: Annotated[Basis | None, Blank] = None,
    size: Text = "",
    year: Annotated[int | None, Blank] = None,
    unreplaced: bool = False,
) -> Slice | None:
    wanted = Slice(clock.today(), holder, paid, size, year, unreplaced)
    return None if wanted == Slice(wanted.day) else wanted


def _counted_contracts(db: Db, count: Text = "") -> list[str] | None:
    """`count` is the mark of what a report counted."""
    if not count:
        return None
    with db.connect() as conn:
        if (ids := kept_count(conn, count, "contracts")) is None:
            raise NotFound("The report that counted these contracts has been written again. Open it for the new list.")
    return list(ids)


def wanted_contracts(
    ids: Annotated[list[str] | None, Depends(_counted_contracts)],
    slice: Annotated[Slice | None, Depends(_wanted_slice)],
    category: Text = "",
    need: Text = "",
    state: Text = "",
    vendor: Text = "",
    buyer: Text = "",
    route: Annotated[Route | None, Blank] = None,
    ends_from: Day = None,
    ends_to: Day = None,
    vendor_id: Text = "",
    buyer_id: Text = "",
    local: bool = False,
) -> ContractFilter:
    return ContractFilter(
        category, need, state.strip(), vendor, buyer, route, ends_from, ends_to, vendor_id, buyer_id, slice, local, ids
    )


WantedContracts = Annotated[ContractFilter, Depends(wanted_contracts)]
SignalSearch = Annotated[Search, Depends(_as_visible)]
