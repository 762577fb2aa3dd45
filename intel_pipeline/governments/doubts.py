"""Asks a person which body a written name means, once for each name."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from intel_pipeline.facts.fingerprints import fingerprint
from intel_pipeline.governments.decided import written_key
from intel_pipeline.governments.model import Government
from intel_pipeline.governments.resolve import Buyer, Setting
from intel_pipeline.review.queue import propose, withdraw
from intel_pipeline.store.tables.review import review_items

MOST_CHOICES = 30


def raise_doubts(conn: Connection, found: Iterable[tuple[str, Setting, Buyer]]) -> None:
    for key, (written, setting, buyer) in {_key(*one): one for one in found}.items():
        choices = {one.id: _described(one) for one in buyer.candidates[:MOST_CHOICES]}
        place = f" ({buyer.state})" if buyer.state else ""
        evidence = {"source": setting.source, "candidates": [f"{label} [{id}]" for id, label in choices.items()]}
        payload = {"written": written, "buyer_id": buyer.id, "choices": list(choices.items()), **_scope(setting, buyer)}
        propose(conn, "buyer", key, f"Which government is “{written}”{place}?", evidence, payload)


def withdraw_settled(conn: Connection, emptied: Iterable[str]) -> None:
    """Nobody need place a buyer that has no notice left."""
    about = review_items.c.payload["buyer_id"].astext.in_(emptied)
    withdraw(conn, "buyer", conn.scalars(select(review_items.c.key).where(review_items.c.kind == "buyer", about)).all())


def _scope(setting: Setting, buyer: Buyer) -> dict[str, str | None]:
    """How far an answer reaches. A department alone, or a name with no state, means one body only in its source."""
    is_general = buyer.state and buyer.government and not setting.owner
    return {"state": buyer.state or setting.state, "source": None if is_general else setting.source}


def _key(written: str, setting: Setting, buyer: Buyer) -> str:
    return fingerprint(written_key(written), _scope(setting, buyer))[:24]


def _described(body: Government) -> str:
    size = f"{body.population:,} people" if body.population else None
    return f"{body.name} ({', '.join(filter(None, (body.kind.replace('_', ' '), size, body.website or body.id)))})"
