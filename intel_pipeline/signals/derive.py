"""Runs the derivers that are due on a batch of versions, and stores their facts."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, text

from intel_pipeline.facts.deriver import Deriver, Draft, Fact
from intel_pipeline.facts.fingerprints import code_version, fingerprint
from intel_pipeline.governments.registry import registry_version
from intel_pipeline.records import Source
from intel_pipeline.signals.amounts import AMOUNT
from intel_pipeline.signals.buyer_facts import BUYER
from intel_pipeline.signals.entities import ENTITIES
from intel_pipeline.signals.intent import INTENT
from intel_pipeline.signals.judging import ACTION, OPENING
from intel_pipeline.signals.purchase_facts import PURCHASE
from intel_pipeline.signals.reported import with_reports
from intel_pipeline.signals.stage import STAGE
from intel_pipeline.signals.tags import TAGS
from intel_pipeline.signals.zones import DATES
from intel_pipeline.store.tables.facts import facts

# Each comes after those whose facts it reads.
DERIVERS: tuple[Deriver, ...] = (BUYER, STAGE, DATES, PURCHASE, ACTION, OPENING, INTENT, AMOUNT, TAGS, ENTITIES)
MERGING = "merging"  # Versioned like a deriver. What it makes is keys and merges.
STORED = [column for column in facts.c if column.computed is None]

_EMPTY = {"timezone": "UTC", "intent": "unknown", "is_ceiling": False, "tags": {}, "entities": {}}
_NAMES = ", ".join(column.name for column in STORED)
_STORE = text(
    f"""INSERT INTO facts ({_NAMES}) SELECT {_NAMES} FROM json_populate_recordset(NULL::facts, CAST(:rows AS json))
    ON CONFLICT (version_id) DO UPDATE SET ({_NAMES}) = ({", ".join(f"excluded.{column.name}" for column in STORED)})"""
)


def current_versions(conn: Connection, source: Source) -> dict[str, str]:
    """Of each deriver, for this source's records."""
    return _versions(registry_version(conn), source)


def current_bases(conn: Connection, sources: Iterable[Source]) -> set[str]:
    governments = registry_version(conn)
    return {basis_of(source, _versions(governments, source)) for source in sources}


def _versions(governments: str, source: Source) -> dict[str, str]:
    parts = {one.name: (code_version(one.derive.__module__), one.registry(governments, source)) for one in DERIVERS}
    parts[MERGING] = (code_version("signals.merge", "signals.matters"), source.side)
    return {name: fingerprint(*part)[:10] for name, part in parts.items()}


def basis_of(source: Source, versions: Mapping[str, str]) -> str:
    return fingerprint(source.slug, versions)


def derive(conn: Connection, source: Source, drafts: Mapping[int, Draft]) -> dict[int, set[str]]:
    """Brings up to date and stores the facts of one source's versions, by id. Returns the fields that changed.

    A deriver runs where another version of it made the facts, or where a fact that it reads has just changed.
    """
    versions = current_versions(conn, source)
    changed: dict[int, set[str]] = {version_id: set() for version_id in drafts}
    for deriver in DERIVERS:
        due = [
            version_id
            for version_id, draft in drafts.items()
            if draft.facts.get("derived_by", {}).get(deriver.name) != versions[deriver.name]
            or not changed[version_id].isdisjoint(deriver.reads)
        ]
        results = deriver.derive(conn, [drafts[version_id] for version_id in due]) if due else ()
        for version_id, found in zip(due, results, strict=True):
            draft = drafts[version_id]
            completed, given_by = with_reports(conn, deriver, draft, found) if draft.attachments else (found, {})
            changed[version_id].update(_apply(draft, deriver.writes, completed))
            for name in given_by.keys() & draft.facts["origins"].keys() - draft.corrections.keys():
                draft.facts["origins"][name]["attachment"] = given_by[name]
    basis = basis_of(source, versions)
    for version_id, draft in drafts.items():
        draft.facts.update(version_id=version_id, derived_by=versions, basis=basis)
    conn.execute(_STORE, {"rows": json.dumps([draft.facts for draft in drafts.values()], default=str)})
    return changed


def _apply(draft: Draft, fields: Sequence[str], found: Mapping[str, Any]) -> Collection[str]:
    origins, changed = draft.facts.setdefault("origins", {}), []
    for name in fields:
        value, empty = found.get(name), _EMPTY.get(name)
        if name in draft.corrections:
            value = Fact(draft.corrections[name], "person", 1.0)
        origins.pop(name, None)
        if isinstance(value, Fact):
            value, origin, confidence, passage = value
            if value not in (None, empty) or origin == "person":
                origins[name] = {"origin": origin, "confidence": confidence} | ({"passage": passage} if passage else {})
        value = empty if value is None else value
        if draft.facts.get(name) != value:
            changed.append(name)
        draft.facts[name] = value
    return changed
