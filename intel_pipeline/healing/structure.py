"""The shape of a reply: the tags that a page repeats, or the keys that every record has."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from intel_pipeline.sources.connectors.listing import read_page
from intel_pipeline.sources.messages import Reply, WrongShape

FEWEST_ROWS = 3
KEPT_SHARE = 0.5
_HEAD_BYTES = 4096


def describe_change(before: Reply, after: Reply) -> str | None:
    """None for the same shape. More rows, a banner or an added key are no change."""
    head = before.stream().read(_HEAD_BYTES).lstrip(b"\xef\xbb\xbf \t\r\n")
    try:
        if head.startswith((b"{", b"[")):
            return _key_change(*(record_list(reply.json())[1] for reply in (before, after)))
        if head.startswith(b"<"):
            return _tag_change(_tags(before), _tags(after))
    except WrongShape:
        return "it is no longer in the same format"
    if head.startswith(b"%PDF"):
        return None
    old, new = ([dict.fromkeys(_header(reply))] * FEWEST_ROWS for reply in (before, after))
    return _key_change(old, new)


def record_list(document: Any) -> tuple[str, list[dict[str, Any]]]:
    """The longest list of objects in a JSON reply, with its dotted path."""
    return max(_lists(document, ()), key=lambda found: len(found[1]), default=("", []))


def _lists(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    if isinstance(value, list):
        yield ".".join(path), [row for row in value if isinstance(row, dict)]
    elif isinstance(value, dict) and len(path) < 5:
        for key, inner in value.items():
            yield from _lists(inner, (*path, key))


def _key_change(before: list[dict[str, Any]], after: list[dict[str, Any]]) -> str | None:
    if min(len(before), len(after)) < FEWEST_ROWS:
        return None
    always_before, always_after = (set.intersection(*map(set, rows)) for rows in (before, after))
    lost, gained = always_before - set().union(*after), always_after - set().union(*before)
    # Some services leave empty cells out, so a few lost keys count only beside new ones.
    if not (lost and gained) and len(lost) <= 0.3 * len(always_before):
        return None
    return f"the keys {', '.join(sorted(lost)[:5])} are gone" + (
        f", and {', '.join(sorted(gained)[:5])} are new" if gained else ""
    )


def _header(reply: Reply) -> list[str]:
    return [name.strip('" \r\n') for name in reply.stream().readline(_HEAD_BYTES).decode(errors="replace").split(",")]


def _tags(reply: Reply) -> Counter[str]:
    def name(element: Any) -> str:
        return ".".join([element.tag, *re.sub(r"\d", "", element.get("class", "")).split()[:1]])

    return Counter(f"{name(parent)} > {name(child)}" for parent in read_page(reply).root.iter() for child in parent)


def _tag_change(before: Counter[str], after: Counter[str]) -> str | None:
    repeated = {tag: count for tag, count in before.items() if count >= FEWEST_ROWS}
    kept = sum(count for tag, count in repeated.items() if tag in after) / max(sum(repeated.values()), 1)
    return f"only {kept:.0%} of its repeated tags remain" if repeated and kept < KEPT_SHARE else None
