"""Tells which registered vendor a name or a website means."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from intel_pipeline.errors import UserError
from intel_pipeline.text.organisations import company_key, company_words, names_in
from intel_pipeline.vendors.model import Vendor

# Words that a company adds to its name for one of its arms: "Esri Federal", "Tyler Technologies USA".
_ARMS = {
    *("federal", "government", "public", "sector", "usa", "us", "america", "americas", "north", "uk", "holdings"),
    *("international", "global", "group", "software", "technologies", "technology", "systems", "solutions"),
}
_LONGEST_NAME_WORDS = 5


def site_key(website: str | None) -> str | None:
    return urlsplit(website).netloc.lower().removeprefix("www.") if website else None


def _page(website: str | None) -> str:
    return urlsplit(website or "").path.strip("/").lower()


def full_address(website: str) -> str:
    """People type a site without its scheme."""
    address = website.strip() if "://" in website else f"https://{website.strip()}"
    try:
        parts = urlsplit(address)
        is_site = parts.scheme in ("http", "https") and parts.port != 0 and not parts.username
    except ValueError:
        is_site = False
    if not is_site or not re.fullmatch(r"localhost|[\w-]+([.:]+[\w-]+)+|::1", parts.hostname or ""):
        raise UserError(f"{website!r} is not a website. Write it like https://example.com.")
    return address


class VendorNames:
    def __init__(self, vendors: Iterable[Vendor]) -> None:
        self._by_name: dict[str, Vendor] = {}
        self._by_site: dict[str | None, dict[str, Vendor]] = {}
        for vendor in vendors:
            self.add(vendor)

    def add(self, vendor: Vendor) -> None:
        self._by_name[company_key(vendor.name)] = vendor
        for alias in vendor.aliases:
            self._by_name.setdefault(company_key(alias), vendor)
        if vendor.website:
            self._by_site.setdefault(site_key(vendor.website), {})[vendor.id] = vendor

    def resolve(self, name: str, website: str | None = None) -> Vendor | None:
        """A namesake with a website of its own is another company."""
        owners = (one for one in self.on_host(website) if _page(one.website) in ("", _page(website)))
        return self.entered(name, website) or next(owners, None)

    def entered(self, name: str, website: str | None = None) -> Vendor | None:
        """The vendor that a person means to change. A host alone does not tell, as companies share hosts."""
        neighbours = self.on_host(website)
        if neighbours and (found := VendorNames(neighbours).entered(name)):
            return found
        words = set(company_key(name).split())
        for one in neighbours:
            its = set(company_key(one.name).split())
            if words and (words <= its or its <= words) and _page(one.website) == _page(website):
                return one
        found = next(filter(None, map(self._named, names_in(name))), None)
        return None if found and found.website and website else found

    def on_host(self, website: str | None) -> list[Vendor]:
        return list(self._by_site.get(site_key(website), {}).values())

    def mentioned_in(self, text: str) -> list[Vendor]:
        """Vendors that a text names, in order. A name in lower case ("pavilion") is only a word."""
        written = re.findall(r"[\w&.]*\w", re.sub(r"['’]s\b", "", text))
        found = {}
        for start, word in enumerate(written):
            if word.islower():
                continue
            spans = (" ".join(written[start : start + length]) for length in range(_LONGEST_NAME_WORDS, 0, -1))
            if vendor := next(filter(None, (self._by_name.get(" ".join(company_words(span))) for span in spans)), None):
                found[vendor.id] = vendor
        return list(found.values())

    def _named(self, name: str) -> Vendor | None:
        words = company_key(name).split()
        while len(words) > 1 and " ".join(words) not in self._by_name and words[-1] in _ARMS:
            words.pop()
        return self._by_name.get(" ".join(words))
