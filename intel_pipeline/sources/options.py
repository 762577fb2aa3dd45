"""The names of the options that a source understands."""

from collections.abc import Iterable
from difflib import get_close_matches

from intel_pipeline.errors import FieldError
from intel_pipeline.records import Source
from intel_pipeline.sources import reshaping
from intel_pipeline.sources.connectors import declared_by, listing
from intel_pipeline.sources.connectors.fallback import FixedSelectors

SHARED = ("delay_seconds", "first_lookback_days", "lookback_days", "own_pace", "page_size", "render", "kind")
LEARNED = ("rules", reshaping.OPTION, listing.KNOWN_IDS)  # Written by self-repair, and so not shown in a form.


def option_names(source: Source) -> list[str]:
    connector = declared_by(source)
    selectors = listing.RULE_OPTIONS if issubclass(connector, listing.Listing | FixedSelectors) else ()
    return sorted({*SHARED, *(connector.option_names or ()), *selectors} - {*LEARNED})


def require_known(source: Source, names: Iterable[str]) -> None:
    """A misspelt option would be stored and do nothing."""
    if declared_by(source).option_names is None:
        return
    known = option_names(source)
    for name in sorted({*names} - {*known, *LEARNED}):
        close = get_close_matches(name.lower(), known, 1)
        advice = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(known)}."
        raise FieldError(options=f"A {source.connector} source has no option {name[:60]!r}. {advice}")
