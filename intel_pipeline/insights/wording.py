"""How insights spell counts, lists and buyers."""

from collections import Counter
from collections.abc import Sequence

_BUYER_NOUNS = {
    "city": ("city", "cities"),
    "county": ("county", "counties"),
    "district": ("district", "districts"),
    "state": ("state agency", "state agencies"),
    "federal": ("federal agency", "federal agencies"),
    "international": ("buyer abroad", "buyers abroad"),
    None: ("buyer", "buyers"),
}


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


def buyers_in_words(levels: Sequence[str | None], states: Sequence[str]) -> str:
    """ "5 cities in 4 states", from one level a buyer."""
    counts = Counter(levels)
    if len(counts) > 2 or None in counts:
        counts = Counter({None: len(levels)})
    who = listed([counted(counts[level], *nouns) for level, nouns in _BUYER_NOUNS.items() if level in counts])
    return f"{who} in {len(states)} states" if len(states) > 1 else who
