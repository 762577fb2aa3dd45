"""Rows and notices from the records of a listing, on a page or in an e-mail."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from urllib.parse import parse_qsl, urlsplit

from intel_pipeline.clock import today
from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.extraction.learner.vocabulary import MEETING, PROCUREMENT, is_wording
from intel_pipeline.extraction.rules import Record
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.hashing import digest

_PASSING_PARAMETER = re.compile(r"utm_.*|.*(sess(ion)?|request|click|tracking)_?id|sid|_|cf(id|token)", re.IGNORECASE)


def to_rows(records: Sequence[Record], known_ids: Mapping[str, str], trust_links: bool = True) -> list[Row]:
    """Each row has `marks`, the things that no other record of this list shares. The first one names it.

    `known_ids` leads from a mark to the id that the record had before a redesign.
    """
    marks = [_marks(record, trust_links) for record in records]
    counts = Counter(mark for some in marks for mark in some)
    rows, taken = [], set()
    for record, candidates in zip(records, marks, strict=True):
        own = [mark for mark in candidates if counts[mark] == 1] or [_mark(record.text, record.url)]
        known = (known_ids[mark] for mark in own if mark in known_ids and known_ids[mark] not in taken)
        native_id = next(known, None) or (record.id if record.id and counts[candidates[0]] == 1 else own[0])
        taken.add(native_id)
        values = {name: value and str(value) for name, value in asdict(record).items()}
        rows.append(values | {"native_id": native_id, "marks": own})
    return rows


def _marks(record: Record, trust_links: bool) -> list[str]:
    by_id = [_mark("id", record.id)] if record.id else []
    by_link = [_mark("link", lasting_address(record.url))] if record.url and trust_links else []
    by_title = [_mark("title", re.findall(r"\w+", record.title.casefold()), str(record.main_date))]
    # A meeting's link changes when its agenda is posted; a bid's date changes when it is extended.
    return by_id + (by_title + by_link if record.day else by_link + by_title)


def _mark(*parts: object) -> str:
    return digest(*parts)[:16]


def lasting_address(url: str) -> list[object]:
    """What stays of a link when its site moves, or its tracking and session parameters change."""
    parts = urlsplit(url)
    query = sorted(pair for pair in parse_qsl(parts.query, True) if not _PASSING_PARAMETER.fullmatch(pair[0]))
    return [parts.path.partition(";")[0], query, parts.fragment]


def listed_notice(source: Source, row: Row) -> RawNotice:
    title, day = row["title"], row["day"]
    is_meeting = bool(day and MEETING.search(title) and not PROCUREMENT.search(title))
    if not is_wording(title):
        title = f"{source.name or source.buyer or source.slug}: {title}"
    return RawNotice(
        native_id=row["native_id"],
        title=title,
        text=row["text"],
        url=row["url"],
        buyer=row["buyer"] or source.buyer,
        published_at=parse_instant(row["published"] or (day if day and day <= str(today()) else None), source.timezone),
        deadline=parse_instant(row["deadline"], source.timezone, end_of_day=True),
        solicitation_number=row["id"],
        signal_type="agenda_item" if is_meeting else None,
        extra={"date": day} if day else {},
    )
