"""Lays what people decided over what the rules resolve."""

import re
from collections.abc import Callable
from dataclasses import astuple, fields, replace
from typing import Any

from sqlalchemy import Connection, Row, select

from intel_pipeline.facts.fingerprints import fingerprint
from intel_pipeline.governments.registry import read_government
from intel_pipeline.governments.resolve import Buyer, Setting, as_buyer
from intel_pipeline.store.tables.governments import buyer_decisions
from intel_pipeline.store.tables.signals import buyers

Resolve = Callable[[str | None, Setting], Buyer | None]
STANDING = select(buyer_decisions).where(buyer_decisions.c.undone_at.is_(None)).order_by(buyer_decisions.c.id)


def written_key(written: str | None) -> str:
    """Letter case, spacing and punctuation make no other name."""
    return " ".join(re.findall(r"\w+", (written or "").casefold()))


def spelling_key(written: str | None, setting: Setting) -> str:
    """A name in its place. Where a notice gives no name, its link stands for one."""
    return fingerprint(written_key(written) or setting.host, astuple(replace(setting, host=None)))[:16]


def known_body(conn: Connection, buyer_id: str) -> Buyer | None:
    """As the registry has it, else as it is stored."""
    if listed := read_government(conn, buyer_id):
        return as_buyer(listed)
    columns = [buyers.c[field.name] for field in fields(Buyer) if field.name in buyers.c]
    stored = conn.execute(select(*columns).where(buyers.c.id == buyer_id)).mappings().first()
    return replace(Buyer(**stored), kind=stored["kind"] or "other") if stored else None


class Decided:
    """The standing decisions, which apply in the order in which they were made.

    New rules or a new registry may give a body another id. So a decision keeps the `spellings` that it moved, and for
    each body that the registry lacks a `witness`: one spelling, which is resolved again to find that body's id today.
    """

    def __init__(self, conn: Connection, resolve: Resolve) -> None:
        self._conn = conn
        self._bodies: dict[str, Buyer | None] = {}
        self._ids: dict[str, str] = {}
        self._edits: dict[str, dict[str, Any]] = {}
        self._answers: dict[tuple[str | None, Setting], tuple[Buyer | None, bool]] = {}
        decisions = conn.execute(STANDING).all()
        for decision in decisions:
            for old_id, (written, setting) in decision.values.get("witnesses", {}).items():
                if (now := resolve(written, Setting(**setting))) and not now.candidates:
                    self._ids[old_id], self._bodies[now.id] = now.id, self._bodies.get(now.id) or now
        for decision in decisions:
            if decision.action == "edit":
                self._edits.setdefault(self._id(decision.buyer_id), {}).update(decision.values["set"])
        self._moves = [
            (one, written_key(one.written), set(one.values.get("spellings", ())))
            for one in decisions
            if one.action != "edit"
        ]

    def buyer_for(self, written: str | None, setting: Setting, resolved: Buyer | None) -> tuple[Buyer | None, bool]:
        """The buyer, and whether a person chose it."""
        if not (self._moves or self._edits):
            return resolved, False
        if (written, setting) not in self._answers:
            chosen = self._chosen(written, setting, resolved)
            buyer = self._body(chosen) if chosen else None
            found = replace(buyer, department=resolved.department if resolved else None) if buyer else resolved
            self._answers[written, setting] = found and self.edited(found), bool(buyer)
        return self._answers[written, setting]

    def edited(self, buyer: Buyer) -> Buyer:
        return replace(buyer, **self._edits.get(buyer.id, {}))

    def _chosen(self, written: str | None, setting: Setting, resolved: Buyer | None) -> str | None:
        key, spelling = written_key(written), spelling_key(written, setting)
        state, chosen = (resolved and resolved.state) or setting.state, None
        for decision, its_key, spellings in self._moves:
            if decision.action != "merge" and its_key != key:
                continue
            if decision.action == "assign":
                if _covers(decision, state, setting.source):
                    chosen = self._id(decision.buyer_id)
            elif (
                (chosen or (resolved and resolved.id)) == decision.buyer_id
                or (not chosen and spelling in spellings)
                or chosen == self._id(decision.buyer_id)
            ):
                chosen = self._id(decision.other_id)
        return chosen

    def _id(self, buyer_id: str) -> str:
        return self._ids.get(buyer_id, buyer_id)

    def _body(self, buyer_id: str) -> Buyer | None:
        if buyer_id not in self._bodies:
            self._bodies[buyer_id] = known_body(self._conn, buyer_id)
        return self._bodies[buyer_id]


def _covers(decision: Row, state: str | None, source: str) -> bool:
    """One state's "Springfield" says nothing of another's, or of one with no state."""
    if decision.source:
        return decision.source == source and decision.state in (None, state)
    return decision.state == state
