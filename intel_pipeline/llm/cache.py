"""Validated answers, kept by a hash of the model and the whole prompt."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from sqlalchemy import Connection, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.llm.prompts import Prompt
from intel_pipeline.llm.routes import Route
from intel_pipeline.store.tables.llm import llm_cache

KEPT_FOR = timedelta(days=90)

_EXPIRED = llm_cache.c.created_at < func.now() - KEPT_FOR


@dataclass(frozen=True)
class CachedAnswer:
    answer: str
    cost_usd: Decimal


def find_answer(conn: Connection, route: Route, prompt: Prompt) -> CachedAnswer | None:
    query = select(llm_cache.c.answer, llm_cache.c.cost_usd).where(llm_cache.c.key == _key(route, prompt), ~_EXPIRED)
    row = conn.execute(query).first()
    return CachedAnswer(*row) if row else None


def keep_answer(conn: Connection, route: Route, prompt: Prompt, answer: str, cost_usd: Decimal) -> None:
    row = {"key": _key(route, prompt), "answer": answer, "cost_usd": cost_usd}
    conn.execute(insert(llm_cache).values(row).on_conflict_do_update(index_elements=["key"], set_=row))


def prune_cache(conn: Connection) -> int:
    """Delete the expired answers, and return how many there were."""
    return conn.execute(delete(llm_cache).where(_EXPIRED)).rowcount


def _key(route: Route, prompt: Prompt) -> str:
    return hashlib.sha256(f"{route}\n{prompt.text()}".encode()).hexdigest()
