"""Whether a website or a platform's tenant is this government's, and not a neighbour's or a namesake's."""

import re

from intel_pipeline.extraction.markup import text_of
from intel_pipeline.following.walk import Visited, is_under
from intel_pipeline.governments.ids import LOCAL, MUNICIPAL
from intel_pipeline.governments.names import Name, is_generic, parse_name
from intel_pipeline.governments.places import STATES, county_states, place_key, towns_named
from intel_pipeline.governments.resolve import Buyer

_TITLE_PARTS = re.compile(r" [-–—] |[|•:]")
_KINDS_IN_A_HOST = {"county": "county", "schools": "school_district", "k12": "school_district"}
_TRIMMINGS = r"(?:pub|cityof|townof|villageof|countyof|city|town|village|county|co|gov|council|ci)*"


def names_it(government: Buyer, page: Visited) -> bool:
    """Whether the page has its name anywhere. A lapsed domain's page has not."""
    return _own_name(government) in _squeezed(f"{page.title} {text_of(page.page.root)}")


def other_owner(government: Buyer, tenant: str, page: Visited | None) -> str | None:
    """What shows that it is another government's, if anything does."""
    named = _named_in(page)
    if named and not any(_is_same(government, name) for name in named) and page:
        return f"its page is titled “{page.title}”"
    is_said = any(word in tenant and kind != government.kind for word, kind in _KINDS_IN_A_HOST.items())
    state = _state_in(government, tenant)
    if not named and ((is_said and government.kind in LOCAL) or state not in (None, government.state)):
        return f"its address says “{tenant}”"
    return None


def is_confirmed(government: Buyer, tenant: str, page: Visited | None, domains: set[str], is_linked: bool) -> bool:
    """A link from the government's site settles which namesake is meant. A directory's entry does not."""
    if page and any(is_under(url, domains) for url, _ in page.links()):
        return True
    name, titled = _own_name(government), [one for one in _named_in(page) if _is_same(government, one)]
    is_named = bool(titled) or name in _squeezed(tenant) or bool(page and name in _squeezed(page.title))
    if is_linked:
        return is_named or any(_squeezed(tenant).removeprefix("pub") == domain.split(".")[0] for domain in domains)
    says_state = government.state in {_state_in(government, tenant), *(one.state for one in titled)} - {None}
    return is_named and (says_state or _has_no_namesake(government))


def _named_in(page: Visited | None) -> list[Name]:
    """The governments that a page's title names."""
    parts = (part.strip().removeprefix("The ") for part in _TITLE_PARTS.split(page.title if page else ""))
    names = (parse_name(part) for part in parts if part)
    return [name for name in names if (name.kind or name.names_state) and not is_generic(name.name)]


def _is_same(government: Buyer, name: Name) -> bool:
    if name.state and government.state and name.state != government.state:
        return False
    if name.kind and _family(name.kind) != _family(government.kind):
        return False
    own, other = _own_name(government), _squeezed(name.name)
    if government.kind in LOCAL:
        return own.removesuffix("city") == other.removesuffix("city")
    return own in other or other in own


def _family(kind: str) -> str:
    return "city" if kind in MUNICIPAL else kind if kind in ("county", "school_district", "state") else "other"


def _state_in(government: Buyer, tenant: str) -> str | None:
    """The state in a tenant's name such as salemor or or-salem."""
    name = re.escape(_own_name(government))
    label = _squeezed(tenant.partition(".")[0])
    found = re.fullmatch(rf"{_TRIMMINGS}([a-z]{{2}})??{_TRIMMINGS}{name}{_TRIMMINGS}?([a-z]{{2}})?(?:gov)?", label)
    code = (found[1] or found[2] or "").upper() if found else ""
    return code if code in STATES and not (code == "CO" and government.kind == "county") else None


def _has_no_namesake(government: Buyer) -> bool:
    name = parse_name(government.name, government.state).name
    if government.kind == "county":
        return county_states(name) == [government.state]
    return government.kind in MUNICIPAL and [town.state for town in towns_named(name)] == [government.state]


def _own_name(government: Buyer) -> str:
    """A town's bare name, and the first two words of another body's, whose ending is often cut short."""
    name = parse_name(government.name, government.state).name
    return _squeezed(name if government.kind in LOCAL else " ".join(name.split()[:2]))


def _squeezed(text: str) -> str:
    """As a host's name would spell it."""
    squeezed = re.sub(r"[^a-z0-9]", "", place_key(text))
    return squeezed.replace("saint", "st").replace("fort", "ft").replace("mount", "mt")
