"""Works out where an API moved its fields, and puts the mapping before a person."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, Literal

from rapidfuzz import fuzz
from sqlalchemy import Engine

from intel_pipeline.healing import pages
from intel_pipeline.healing.structure import describe_change, record_list
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.review.queue import propose
from intel_pipeline.sources import reshaping
from intel_pipeline.sources.connectors import connector_for
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.messages import Reply, WrongShape
from intel_pipeline.sources.staging import SHAPE_ERRORS, read_notice, read_rows

LEAST_LIKENESS = 0.45
_ROWS_COMPARED = 50
_PAGES_SEARCHED = 30

Values = dict[str, list[str]]


def propose_mapping(db: Engine, source: Source) -> tuple[Literal["unchanged", "proposed", "refused"], str]:
    with db.begin() as conn:
        saved = pages.replies(conn, pages.saved_pages(source.slug).limit(_PAGES_SEARCHED))
        fetch, newest = next(saved, (None, None))
        if fetch is None or newest is None:
            return "unchanged", f"{source.slug} has no saved reply to learn from."
        newest = newest.in_memory()
        readable = _notices(source, newest)
        for _, reply in saved:
            known = reshaping.in_known_shape(source, reply)
            if not _notices(source, reply) or (readable and not describe_change(known, newest)):
                continue
            mapping = _mapping_between(known, newest)
            options = {reshaping.OPTION: mapping.model_dump()} if mapping else {}
            sample = _notices(replace(source, config=source.config | options), newest) if mapping else []
            if mapping and sample and options[reshaping.OPTION] != source.config.get(reshaping.OPTION):
                evidence = {
                    "fields": [f"{old} is now {new}" for old, new in (mapping.fields | mapping.envelope).items()],
                    "records_at": mapping.new_list or "the top of the reply",
                    "sample": [notice.title for notice in sample[:5]],
                }
                payload = {"source": source.slug, "options": options}
                item = propose(
                    conn,
                    "rule",
                    f"{source.slug}:{digest(options)[:12]}",
                    f"New field mapping for {source.slug}",
                    evidence,
                    payload,
                    0.95,
                )
                if item:
                    return (
                        "proposed",
                        f"The reply of {source.slug} changed shape. A new mapping waits as review item {item}.",
                    )
            break
    if fetch.outcome != "wrong_shape":
        return "unchanged", f"The replies of {source.slug} can still be read, so there is nothing to relearn."
    return "refused", f"The replies of {source.slug} cannot be read, and no new field mapping was found."


def infer_mapping(before: Any, after: Any) -> reshaping.FieldMapping | None:
    (known_list, old_rows), (new_list, new_rows) = record_list(before), record_list(after)
    if not old_rows or not new_rows:
        return None
    fields = _moved(_values(old_rows[:_ROWS_COMPARED]), _values(new_rows[:_ROWS_COMPARED]))
    envelope = _moved(_values([before]), _values([after])) if known_list and new_list else {}
    envelope = {old: new for old, new in envelope.items() if old != known_list and new != new_list}
    if not fields and not envelope and known_list == new_list:
        return None
    return reshaping.FieldMapping(known_list=known_list, new_list=new_list, fields=fields, envelope=envelope)


def _mapping_between(known: Reply, newest: Reply) -> reshaping.FieldMapping | None:
    try:
        return infer_mapping(known.json(), newest.json())
    except WrongShape:
        return None


def _notices(source: Source, reply: Reply) -> list[RawNotice]:
    """Empty unless every one of the first rows can be read."""
    connector = connector_for(source)
    try:
        rows = zip(range(_ROWS_COMPARED), read_rows(connector, reply), strict=False)
        return [notice for _, row in rows if (notice := read_notice(connector, row))]
    except (WrongShape, *SHAPE_ERRORS):
        return []


def _values(rows: list[dict[str, Any]]) -> Values:
    found: Values = defaultdict(list)
    waiting = [("", row) for row in rows]
    while waiting:
        prefix, row = waiting.pop()
        for key, value in row.items():
            if isinstance(value, dict) and prefix.count(".") < 4:
                waiting.append((f"{prefix}{key}.", value))
            elif value not in (None, ""):
                found[prefix + key].append(str(value)[:200])
    return found


def _moved(old: Values, new: Values) -> dict[str, str]:
    """Each lost field's likeliest new place. The surest pairs are settled first."""
    pairs = [(_likeness(a, old[a], b, new[b]), a, b) for a in old.keys() - new.keys() for b in new.keys() - old.keys()]
    moved: dict[str, str] = {}
    for likeness, lost, gained in sorted(pairs, reverse=True):
        if likeness >= LEAST_LIKENESS and lost not in moved and gained not in moved.values():
            moved[lost] = gained
    return moved


def _likeness(name: str, values: list[str], other_name: str, other_values: list[str]) -> float:
    """By shared values, then by the look of the values and of the names."""

    def looks(texts: list[str]) -> set[str]:
        return {
            "words" if len(re.findall(r"[A-Za-z]+ ", text)) else re.sub(r"[A-Za-z]+", "a", re.sub(r"\d+", "0", text))
            for text in texts
        }

    shared = len(set(values) & set(other_values)) / min(len(set(values)), len(set(other_values)))
    look, other_look = looks(values), looks(other_values)
    named = fuzz.partial_ratio(*(re.sub(r"[\W_]", "", one).lower() for one in (name, other_name))) / 100
    return shared + 0.35 * len(look & other_look) / len(look | other_look) + 0.35 * named
