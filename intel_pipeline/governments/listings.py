"""What one row of a directory says about a body."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from intel_pipeline.governments.model import Kind

_HOST = re.compile(r"(?:[a-z0-9-]{1,63}\.)+[a-z]{2,24}")
_FRONT_PAGE = re.compile(r"(?i)/*(?:(?:home|index|default)(?:\.\w+)?/?)?")


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    state: str
    kind: Kind | None = None  # As the directory files it. The name may say better.
    county: str | None = None  # Its name.
    post_town: str | None = None
    census_id: str | None = None
    nces_id: str | None = None
    population: int | None = None
    alias: str | None = None
    website: str | None = None
    platform: str | None = None  # Where it keeps its agendas, bids or data,
    address: str | None = None  # and its address there.


def web_address(written: str | None) -> str | None:
    """With its scheme, or None if it is no address on the web."""
    address = (written or "").strip()
    address = address if "://" in address else f"https://{address}"
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and _HOST.fullmatch(parts.netloc.lower()) and " " not in address
    return address if is_web else None


def own_domain(website: str | None) -> str | None:
    """None for a page on a host that may serve many bodies."""
    parts = urlsplit(website or "")
    return parts.netloc.lower().removeprefix("www.") if website and _FRONT_PAGE.fullmatch(parts.path) else None
