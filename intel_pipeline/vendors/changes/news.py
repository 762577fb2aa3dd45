"""Finds registered vendors' moves in news, launches and funding filings."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Row

from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.vendors.changes.events import announced
from intel_pipeline.vendors.changes.record import Sighting
from intel_pipeline.vendors.changes.terms import GOVERNMENT
from intel_pipeline.vendors.model import Change, Vendor
from intel_pipeline.vendors.names import VendorNames


def news_sightings(signals: Sequence[Row], vendors: Sequence[Vendor], model: str) -> Iterator[Sighting]:
    names, by_id = VendorNames(vendors), {vendor.id: vendor for vendor in vendors}
    for signal in signals:
        if signal.published_at is None or "not_news" in declared_by(signal).row_traits:
            continue
        named = names.resolve(signal.vendor, signal.extra.get("website")) if signal.vendor else None
        # A vendor's own feed need not name it. Elsewhere a headline is about the first vendor in it.
        vendor = named or by_id.get(signal.source_config.get("vendor"))
        if vendor is None and not signal.vendor:
            vendor = next(iter(names.mentioned_in(signal.title)), None)
        if vendor and (change := _change_in(signal, model)):
            yield Sighting(vendor, change, signal.url, signal.published_at, signal.id)


def _change_in(signal: Row, model: str) -> Change | None:
    traits = declared_by(signal).row_traits
    event = "new_product" if "launch" in traits and signal.vendor else announced(signal.title, model)
    if event is None:
        return None
    customer = GOVERNMENT.search(signal.title) if event.endswith("customer") else None
    amount = f", ${signal.amount_usd:,.0f} sold" if "funding" in traits and signal.amount_usd else ""
    return Change(event, customer[0] if customer else signal.title, None, signal.title + amount)
