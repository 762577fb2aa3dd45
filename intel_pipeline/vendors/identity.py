"""One vendor through its spellings, trade names and renamings, whether or not the registry lists it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from intel_pipeline.text.organisations import ALSO_CALLED, LEGAL_FORM, company_key, names_in
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.names import VendorNames
from intel_pipeline.vendors.registry import bundled_vendors, id_for

# Endings that name a country or a government arm. "Systems" is none: Acme Systems and Acme Solutions may be rivals.
_ARM = re.compile(r"(?: (?:usa?|(?:of )?(?:north )?americas?|federal|government|public sector|holdings|pllc))+$")
_SHORT_FOR = {
    **dict.fromkeys(("tech", "technologies"), "technology"),
    **dict.fromkeys(("svc", "svcs"), "service"),
    **{"intl": "international", "assoc": "associate", "sys": "system", "mgmt": "management", "univ": "university"},
}
_SHORTEST_STEM = 6
_WORD = r"(?:[A-Z0-9]|[a-z]+[A-Z])[\w&+'’-]*(?:\.\w+)*"
_NAME = rf"{_WORD}(?: (?:& )?(?!(?:For|To|The|In|And)\b){_WORD}){{0,5}}"
_FORM = rf"(?i:{LEGAL_FORM.pattern})?"
_OTHER_NAME = re.compile(rf"\.?{_FORM}[ ,(]+(?i:{ALSO_CALLED.pattern})[ ,:“\"]+({_NAME})")
_RENAMINGS = [
    re.compile(rf"{opening} ({_NAME})\.?{_FORM}{between},? to ({_NAME})")
    for opening, between in (
        (r"(?i:name change|change (?:of|in) (?:\w+ )?name|change the (?:\w+ )?name),? from", ""),
        # One contract may be assigned to a stranger. All future ones go only to a successor.
        (r"future contracts [a-z, ]{0,40}(?:with|from)", ""),
        (r"with", r",? by assigning [a-z, ]{0,40}future [a-z, ]{0,50}?"),
    )
]
# They sell many makers' products, so a contract with one says nothing of which product the buyer uses.
_RESELLERS = (
    *("Carahsoft", "CDW", "CDW-G", "SHI", "SHI International", "Software House International", "Softchoice"),
    *("Insight", "Insight Direct", "Zones", "GovConnection", "immixGroup", "immix Technology", "DLT Solutions"),
    *("Presidio", "Presidio Networked Solutions", "World Wide Technology", "ePlus", "ePlus Technology"),
    *("Dell Marketing", "En Pointe Technologies", "SoftwareONE", "Vertosoft", "Mythics", "CompuCom Systems"),
)
# Makers outside the bundled registry whose products governments mostly buy through resellers.
_RESOLD_MAKERS = (
    *("Adobe", "Autodesk", "Broadcom", "Citrix", "Cloudflare", "Commvault", "Fortinet", "IBM", "Juniper", "McAfee"),
    *("Micro Focus", "NetApp", "Nutanix", "Proofpoint", "Rapid7", "Red Hat", "Rubrik", "Smartsheet", "SolarWinds"),
    *("Sophos", "Splunk", "Symantec", "Trellix", "Veeam", "VMware", "Zscaler"),
)


@dataclass(frozen=True)
class Company:
    id: str  # The registry's, or the one that the registry would give it.
    name: str


@lru_cache(maxsize=50_000)
def vendor_key(name: str) -> str:
    """Equal for two spellings of one vendor, and for the names of one that the bundled registry knows."""
    known = _bundled().resolve(name)
    return _spelling(known.name if known else names_in(name)[0])


def vendor_keys(name: str, text: str = "") -> set[str]:
    """The keys of all its names: those that it is written with, and those that `text` gives it."""
    return {vendor_key(one) for one in all_names(name, text)}


def all_names(name: str, text: str = "") -> list[str]:
    names = names_in(name)
    bare, text = LEGAL_FORM.sub("", names[0]).rstrip("."), " ".join(text.split())
    for mention in re.finditer(re.escape(bare), text, re.IGNORECASE) if bare else ():
        if other := _OTHER_NAME.match(text, mention.end()):
            names.append(other[1])
    if re.search("future|[Nn]ame", text):
        pairs = (found.groups() for renaming in _RENAMINGS for found in renaming.finditer(text))
        names += [one for pair in pairs if vendor_key(name) in map(vendor_key, pair) for one in pair]
    # A reseller that takes over another's contracts has not become it.
    return names_in(name) if any(map(is_reseller, names)) else list(dict.fromkeys(names))


def is_reseller(name: str) -> bool:
    return vendor_key(name) in map(vendor_key, _RESELLERS)


def short_and_long_names(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs such as "Lark Health" with "Lark Health Systems" or "Wren/Lark Health": one company, in one pursuit."""
    keyed = {vendor_key(name): name for name in names}
    stems = {key: name for key, name in keyed.items() if len(key) >= _SHORTEST_STEM and not is_reseller(name)}
    return [
        (short, long)
        for long in keyed.values()
        for stem, short in stems.items()
        if short != long and any(vendor_key(part).startswith(stem) for part in (long, *long.split("/")))
    ]


class Companies:
    """The companies behind written names. One that the registry lacks goes by the first name that it was seen with."""

    def __init__(self, registry: Iterable[Vendor], namings: Iterable[Sequence[str]] = ()) -> None:
        """Each of `namings`, oldest first, holds names of one company."""
        vendors = list(registry)
        self._registry = VendorNames(vendors)
        resold = (Vendor(id_for(name), name, "incumbent") for name in _RESOLD_MAKERS)
        self.makers = VendorNames([*resold, *vendors])
        self._listed = {_spelling(name): one for one in vendors for name in (*one.aliases, one.name)}
        self._known: dict[str, Company] = {}
        self._first_seen: dict[str, int] = {}
        self._is_listed = {one.id for one in vendors}
        for names in namings:
            self._join(names)

    def named(self, name: str) -> Company:
        key = vendor_key(name)
        if key not in self._known:
            listed = self._registry.resolve(name) or self._listed.get(key)
            first = names_in(name)[0]
            self._known[key] = Company(listed.id, listed.name) if listed else Company(id_for(first), first)
            self._first_seen.setdefault(self._known[key].id, len(self._known))
        return self._known[key]

    def keys_by_id(self) -> defaultdict[str | None, set[str]]:
        """The keys of all the names that each company was seen with, or is listed with."""
        found = defaultdict[str | None, set[str]](set)
        for by_key in (self._listed, self._known):
            for key in by_key:
                found[by_key[key].id].add(key)
        return found

    def _join(self, names: Sequence[str]) -> None:
        companies = sorted(dict.fromkeys(map(self.named, names)), key=lambda one: self._first_seen[one.id])
        listed = [one for one in companies if one.id in self._is_listed]
        # Two that the registry lists apart stay apart.
        if len(companies) > 1 and len(listed) < 2:
            kept = (listed or companies)[0]
            self._known |= {key: kept for key, one in self._known.items() if one in companies}


def _spelling(name: str) -> str:
    words = [_SHORT_FOR.get(word, word) for word in _ARM.sub("", company_key(name.replace("+", " plus "))).split()]
    return "".join(word.removesuffix("s") if len(word) > 4 else word for word in words if word != "and") or name


@cache
def _bundled() -> VendorNames:
    return VendorNames(bundled_vendors())
