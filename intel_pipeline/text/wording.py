"""Counts, lists, dates, sums and cut text, spelt for a reader."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    parts = [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else list(names)
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def shortened(text: str, limit: int) -> str:
    words = " ".join(text.split())
    return words if len(words) <= limit else words[:limit].rsplit(" ", 1)[0].rstrip(" ,;:.-") + "…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def dollars(amount: float | Decimal | None, is_ceiling: bool = False) -> str | None:
    if not amount:
        return None
    size = float(amount)
    unit, name = next(((unit, name) for unit, name in ((1e9, "B"), (1e6, "M")) if size >= unit), (1, ""))
    text = f"${size / unit:,.1f}{name}" if name else f"${size:,.0f}"
    return f"ceiling of {text}" if is_ceiling else text
