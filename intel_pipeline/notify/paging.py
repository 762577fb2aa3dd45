"""Spreads blocks over as many Slack messages as they need."""

import json
from itertools import takewhile

from intel_pipeline.notify.mrkdwn import MAX_BLOCKS, MAX_MESSAGE, MAX_SECTION_JSON, Block, context

_ROOM = MAX_MESSAGE - 200  # The rest is for the part's number.
_LONGEST_FOOTER = _ROOM - MAX_SECTION_JSON - 200  # Any section fits beside it.


def size(blocks: list[Block]) -> int:
    """Characters as they travel: JSON, with everything outside ASCII escaped."""
    return len(json.dumps(blocks))


def into_messages(blocks: list[Block]) -> list[list[Block]]:
    """Each block once, in order. The footer stays on the first message, which is all that many readers open."""
    if _fit(blocks):
        return [blocks]
    footer = list(takewhile(lambda block: block["type"] == "context", reversed(blocks)))[::-1]
    if size(footer) > _LONGEST_FOOTER:
        footer = []
    parts: list[list[Block]] = [[]]
    for block in blocks[: len(blocks) - len(footer)]:
        if not _fit([*parts[-1], block, *(footer if len(parts) == 1 else [])]):
            # Buttons stay under what they act on.
            parts.append([parts[-1].pop()] if block["type"] == "actions" else [])
        parts[-1].append(block)
    first, *rest = parts
    return [
        [*first, context(f"Part 1 of {len(parts)}. The rest follows."), *footer],
        *([context(f"Part {number} of {len(parts)}"), *part] for number, part in enumerate(rest, 2)),
    ]


def _fit(blocks: list[Block]) -> bool:
    return len(blocks) < MAX_BLOCKS and size(blocks) <= _ROOM
