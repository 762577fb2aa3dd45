"""Whether a page says, or shows by a link, that a government's bids or agendas are now elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.markup import HtmlPage, text_of
from intel_pipeline.extraction.moved import word_of_a_move
from intel_pipeline.following.platforms import PLATFORMS, Role, Tenant, tenant_at

DATES_OF_A_LIST = 3

_NAMES = sorted({platform.name for platform in PLATFORMS})
_FRAME = ("nav", "header", "footer", "aside")


@dataclass(frozen=True)
class Signpost:
    said: str
    tenants: tuple[Tenant, ...] = ()


def read_signpost(page: HtmlPage, earlier: HtmlPage | None, role: Role | None, has_records: bool) -> Signpost | None:
    """What stood on the earlier page, beside its list, is no news."""
    linked_before = {tenant.key for tenant in _linked(earlier, role, anywhere=True)} if earlier else set()
    linked = {tenant.key: tenant for tenant in _linked(page, role)}
    if said := word_of_a_move(page, earlier, role, _NAMES):
        return Signpost(f"Its page says: “{said}”", tuple(linked.values()))
    new = tuple(tenant for key, tenant in linked.items() if key not in linked_before)
    if new and not has_records and len(find_dates(text_of(page.root))) < DATES_OF_A_LIST:
        return Signpost(f"Its page links to {new[0].platform.title} in place of its list.", new)
    return None


def _linked(page: HtmlPage, role: Role | None, anywhere: bool = False) -> Iterator[Tenant]:
    own = tenant_at(page.base_url)
    for anchor in page.root.iter("a"):
        tenant = tenant_at(page.link_of(anchor) or "")
        is_other = tenant and role in (None, tenant.platform.role) and not (own and own.key == tenant.key)
        if tenant and is_other and (anywhere or next(anchor.iterancestors(*_FRAME), None) is None):
            yield tenant
