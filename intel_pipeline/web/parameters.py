"""Query parameters that the console and the API share. A form sends an empty string for what was left blank."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from fastapi import Depends, Query
from pydantic import BeforeValidator

from intel_pipeline.exports.contracts import ContractFilter
from intel_pipeline.exports.search import Search
from intel_pipeline.exports.signals import SignalFilter
from intel_pipeline.records import Route


def _blank_is_none(value: Any) -> Any:
    return None if value == "" else value


def _typed_amount(value: Any) -> Any:
    return _blank_is_none(value.replace("$", "").replace(",", "").strip()) if isinstance(value, str) else value


Blank = BeforeValidator(_blank_is_none)
Day = Annotated[date | None, Blank]
Amount = Annotated[Decimal | None, BeforeValidator(_typed_amount)]
Text = Annotated[str, Query(max_length=300)]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


def signal_search(
    q: Annotated[str, Query(max_length=300, description="Words, with quotes, `or` and `-` as in a web search.")] = "",
    mode: Literal["words", "meaning"] = "words",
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


def wanted_contracts(
    category: Text = "",
    need: Text = "",
    state: Text = "",
    vendor: Text = "",
    buyer: Text = "",
    route: Annotated[Route | None, Blank] = None,
    ends_from: Day = None,
    ends_to: Day = None,
) -> ContractFilter:
    return ContractFilter(category, need, state.strip(), vendor, buyer, route, ends_from, ends_to)


WantedContracts = Annotated[ContractFilter, Depends(wanted_contracts)]
SignalSearch = Annotated[Search, Depends(signal_search)]
