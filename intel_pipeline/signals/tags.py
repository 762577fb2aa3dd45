"""Urgency, sentiment, geography, buyer size and budget range."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, select

from intel_pipeline.facts.deriver import Deriver, Draft, Fact, Found
from intel_pipeline.governments.places import region_of
from intel_pipeline.store.tables.signals import buyers

_OPENING = 1500
_URBAN_FROM = 50_000  # The Census Bureau's line for an urbanised area.
_BUDGET_RANGES = ((100_000, "under_100k"), (1_000_000, "100k_to_1m"), (10_000_000, "1m_to_10m"))
_URGENT = re.compile(
    r"\b(?:urgent\w*|asap|as soon as possible|expedited|emergency (?:procurement|purchase|contract|repair)"
    r"|ransomware)\b"
)
_NEGATIVE = re.compile(
    r"\b(?:outdated|obsolete|antiquated|broken|frustrat\w+|complain\w*|backlogs?|delays?|outages?|breach\w*|slow"
    r"|fail(?:s|ed|ing)|crash\w*|terrible|awful|unusable|useless|unreliable|inefficient|nightmare|struggl\w+|hate)\b"
)
_POSITIVE = re.compile(r"\b(?:success\w*|improved|faster|saved|praised?|pleased|love[sd]?|great|easier|excellent)\b")


def _derive(conn: Connection, drafts: Sequence[Draft]) -> Iterator[Found]:
    named = buyers.c.id.in_({draft.facts["buyer_id"] for draft in drafts})
    populations = dict(conn.execute(select(buyers.c.id, buyers.c.population).where(named)).all())
    return ({"tags": Fact(_tags(draft, populations.get(draft.facts["buyer_id"])))} for draft in drafts)


def _tags(draft: Draft, population: int | None) -> dict[str, Any]:
    """A tag that cannot be told is left out."""
    opening, amount_usd = draft.record.words[:_OPENING].lower(), draft.facts["amount_usd"]
    deadline, published_at = draft.facts["deadline"], draft.record.published_at and draft.facts["published_at"]
    tags = {
        "urgency": _urgency(opening, _between(published_at, deadline) if deadline and published_at else None),
        "sentiment": _sentiment(opening),
        "region": region_of(draft.facts["state"]),
        "setting": population and ("urban" if population >= _URBAN_FROM else "rural"),
        "buyer_size": population
        and ("small" if population < 50_000 else "medium" if population <= 500_000 else "large"),
        "budget_range": amount_usd and next((name for top, name in _BUDGET_RANGES if amount_usd < top), "over_10m"),
    }
    return {name: value for name, value in tags.items() if value is not None}


def _between(first: datetime, last: datetime) -> timedelta:
    return last.astimezone(UTC) - first.astimezone(UTC)


def _urgency(opening: str, notice_period: timedelta | None) -> str | None:
    if _URGENT.search(opening):
        return "high"
    if notice_period is None:
        return None
    return "high" if notice_period.days <= 7 else "medium" if notice_period.days <= 30 else "low"


def _sentiment(opening: str) -> float:
    """From -1 to 1."""
    good, bad = len(_POSITIVE.findall(opening)), len(_NEGATIVE.findall(opening))
    return round((good - bad) / (good + bad + 1), 2)


TAGS = Deriver(
    "tags",
    _derive,
    ("tags",),
    reads=("buyer_id", "state", "amount_usd", "published_at", "deadline"),
    registry=lambda governments, source: (source.side, governments),
)
