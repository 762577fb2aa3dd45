"""What the console shows of contracts."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from intel_pipeline.exports.contracts import ContractFilter, contract_records, count_contracts


@dataclass(frozen=True)
class Listed:
    rows: list[dict[str, Any]]
    total: int


def first_contracts(conn: Connection, wanted: ContractFilter, limit: int = 25, offset: int = 0) -> Listed:
    return Listed(list(contract_records(conn, wanted, limit, offset)), count_contracts(conn, wanted))
