"""The list of reads, and how a front door offers one as a function of its own."""

import inspect
from collections.abc import Callable
from typing import Any

from intel_pipeline.reads import advice, records
from intel_pipeline.reads.pages import Record

Read = Callable[..., Record]

READS: tuple[Read, ...] = (
    records.search,
    advice.ask,
    records.buyer,
    records.vendor,
    records.contracts,
    records.pursuit,
    advice.leads,
)


def offered(read: Read, through: Callable[..., Any]) -> Callable[..., Any]:
    """Gives `through` the read's name, description and arguments, which its `**arguments` then receives.

    FastAPI and the MCP SDK both build their schemas from a function's signature.
    """
    its_own = [one for one in inspect.signature(through).parameters.values() if one.kind != one.VAR_KEYWORD]
    _db, _reader, *arguments = inspect.signature(read).parameters.values()
    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*its_own, *arguments)]
    through.__signature__ = inspect.Signature(parameters, return_annotation=Record)  # type: ignore[attr-defined]
    through.__name__, through.__doc__ = read.__name__, inspect.getdoc(read)
    return through
