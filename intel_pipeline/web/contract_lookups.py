"""What the console shows of contracts."""

from functools import partial

from sqlalchemy import Connection

from intel_pipeline.exports.contracts import ContractFilter, contract_records, count_contracts
from intel_pipeline.text.wording import counted
from intel_pipeline.web.paging import Listed, fetch_page


def first_contracts(conn: Connection, wanted: ContractFilter, size: int = 25, page: int = 1) -> Listed:
    return fetch_page(partial(contract_records, conn, wanted), count_contracts(conn, wanted), page, size)


def scope_of(conn: Connection, wanted: ContractFilter) -> str:
    """What a link narrowed the list to, and no field of the form shows."""
    said = []
    if wanted.ids is not None:
        gone = len(wanted.ids) - count_contracts(conn, ContractFilter(ids=wanted.ids))
        said.append(f"Only the {counted(len(wanted.ids), 'contract')} that a report counted, as they stand now.")
        said += [f"Since then, {gone} of them went: corrected, or joined to another."] * bool(gone)
    if wanted.local:
        said.append("Only state and local governments.")
    if wanted.vendor_id or wanted.buyer_id:
        said.append(f"Only one {'vendor' if wanted.vendor_id else 'buyer'}'s contracts.")
    return " ".join(said)
