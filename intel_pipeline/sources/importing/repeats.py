"""Ids that a file uses more than once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from intel_pipeline.records import RawNotice
from intel_pipeline.sources.hashing import digest
from intel_pipeline.sources.importing.cells import plain
from intel_pipeline.sources.importing.result import ImportResult, Record
from intel_pipeline.sources.importing.rows import MADE_ID_PREFIX

COPY = "an exact copy of an earlier row"
SAME_NOTICE = "repeats an id and differs only in columns that are not imported (the file itself is kept)"
VERSION = "repeats an id with different content, and is stored as a version of that notice"
OTHER_NOTICE = "repeats an id with another title, buyer, vendor or meeting, and is stored as a notice of its own"


def part_shared_ids(records: list[Record], result: ImportResult) -> None:
    """Where one id names different things, the oldest keeps it and the others get a suffix, in any order of rows."""
    sharing: dict[str, list[tuple[str, RawNotice]]] = defaultdict(list)
    for record in records:
        if record.notice:
            sharing[record.notice.native_id].append((record.place, record.notice))
    for native_id, found in sharing.items():
        # Rows that each have a time of change of their own are the history of one notice.
        if len(found) == 1 or len({notice.updated_at for _, notice in found} - {None}) == len(found):
            continue
        _, oldest = min(
            (notice.published_at.timestamp() if notice.published_at else 0, _thing(notice)) for _, notice in found
        )
        for place, notice in found:
            if (thing := _thing(notice)) != oldest:
                notice.native_id = f"{native_id}~{thing}"
                if not native_id.startswith(MADE_ID_PREFIX):
                    result.warnings[OTHER_NOTICE].append(f"{place} {native_id[:40]!r}")


def _thing(notice: RawNotice) -> str:
    facts = [notice.title, notice.buyer, notice.vendor]
    if notice.native_id.startswith(MADE_ID_PREFIX):  # Nothing but a title says that these rows are one notice.
        facts += [notice.text, notice.amount, notice.deadline.isoformat() if notice.deadline else None]
    if notice.signal_type == "agenda_item":  # A matter has an item at each meeting.
        facts += filter(None, [notice.extra.get("matter"), notice.extra.get("meeting_at")])
    return digest(*(plain(fact or "").casefold() for fact in facts))[:8]


def without_copies(records: Iterable[Record], result: ImportResult) -> Iterator[Record]:
    """Only hashes are remembered, so a streamed file stays streamed."""
    ids: set[str] = set()
    row_of_content: dict[int, int] = {}
    for record in records:
        if notice := record.notice:
            content, row = hash(repr(notice)), hash(repr(record.row))
            record.place += f" {notice.native_id[:40]!r}" if notice.native_id in ids else ""
            if content in row_of_content:
                record.notice, record.reason = None, COPY if row_of_content[content] == row else SAME_NOTICE
            elif notice.native_id in ids and not notice.id_traits:  # Those are told apart when they are stored.
                result.warnings[VERSION].append(record.place)
            ids.add(notice.native_id)
            row_of_content.setdefault(content, row)
        yield record
