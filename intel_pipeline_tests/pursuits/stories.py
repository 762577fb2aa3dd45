"""Invented signals of one buyer, for the pure functions."""

from dataclasses import MISSING, fields
from datetime import date

from intel_pipeline.demand import Signal

_REQUIRED = {one.name: None for one in fields(Signal) if one.default is one.default_factory is MISSING}


def item(on, action="renew", product="Zephyr", **facts):
    """An agenda item. Days may be written as text."""
    day = date.fromisoformat(on) if isinstance(on, str) else on
    vendor = f"{product} Systems" if action in ("award", "renew") else None
    values = dict.fromkeys(("as_of", "published_on", "version_on", "known_from"), day) | {
        "id": f"{product}-{day}-{action}",
        "title": f"To authorize a contract for {product} support",
        "text": "",
        "source": "council",
        "side": "demand",
        "buyer": "City of Alder Falls",
        "buyer_id": "alder-falls",
        "signal_type": "agenda_item",
        "categories": [],
        "needs": [],
        "action": action,
        "product": product,
        "vendor": vendor,
    }
    days = {
        name: date.fromisoformat(text) for name, text in facts.items() if name.endswith("_on") and type(text) is str
    }
    return Signal(**_REQUIRED | values | facts | days)
