"""How insights spell buyers, and how far they have come."""

from collections import Counter
from collections.abc import Sequence

from intel_pipeline.demand import Signal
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


def wanting(signals: Sequence[Signal], several: bool) -> str:
    """The verb for what these signals show. Talk alone is not yet a want."""
    actions = {
        signal.action if signal.signal_type == "agenda_item" and not signal.internal else None for signal in signals
    }
    if actions == {"discuss"}:
        return "are considering" if several else "is considering"
    if actions == {"fund"}:
        return "are finding money for" if several else "is finding money for"
    return "want" if several else "wants"


def buyers_in_words(levels: Sequence[str | None], states: Sequence[str]) -> str:
    """ "5 cities in 4 states", from one level a buyer."""
    counts = Counter(levels)
    if len(counts) > 2 or None in counts:
        counts = Counter({None: len(levels)})
    who = listed([counted(counts[level], *nouns) for level, nouns in _BUYER_NOUNS.items() if level in counts])
    return f"{who} in {len(states)} states" if len(states) > 1 else who
