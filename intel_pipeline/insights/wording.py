"""How insights spell buyers."""

from collections import Counter
from collections.abc import Sequence

from intel_pipeline.text.wording import counted, listed

_BUYER_NOUNS = {
    "city": ("city", "cities"),
    "county": ("county", "counties"),
    "district": ("district", "districts"),
    "state": ("state agency", "state agencies"),
    "federal": ("federal agency", "federal agencies"),
    "international": ("buyer abroad", "buyers abroad"),
    None: ("buyer", "buyers"),
}


def buyers_in_words(levels: Sequence[str | None], states: Sequence[str]) -> str:
    """ "5 cities in 4 states", from one level a buyer."""
    counts = Counter(levels)
    if len(counts) > 2 or None in counts:
        counts = Counter({None: len(levels)})
    who = listed([counted(counts[level], *nouns) for level, nouns in _BUYER_NOUNS.items() if level in counts])
    return f"{who} in {len(states)} states" if len(states) > 1 else who
