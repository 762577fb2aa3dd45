"""Whether a page says, or shows by a link, that a government's bids or agendas are now elsewhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from intel_pipeline.extraction.dates_in_text import find_dates
from intel_pipeline.extraction.markup import HtmlPage, lines_of, text_of
from intel_pipeline.following.platforms import PLATFORMS, Role, Tenant, tenant_at
from intel_pipeline.following.walk import SUBJECTS
from intel_pipeline.text.sentences import sentences
from intel_pipeline.text.wording import shortened

DATES_OF_A_LIST = 3
LONGEST_SENTENCE = 400

_PLACE = r"(?:portal|platform|(?:web ?)?site|(?:web ?)?page|system)"
_NAMES = "|".join(sorted({re.escape(platform.name) for platform in PLATFORMS}))
_CHANGE = re.compile(
    r"(?i)\b(?:(?:mov|migrat|relocat|transition|switch)(?:ed|ing)|no longer"
    r"|(?:are|is|can|will|we) now|now (?:uses|posts|publishes)"
    rf"|(?:on|to|at|in|through|via|visit|use|see) (?:our|an?|the|its)(?: \S+)? new(?: \S+){{0,3}} {_PLACE})\b"
)
# A meeting moves to another room, and an opening to another day.
_ELSEWHERE = re.compile(rf"(?i)\b(?:{_PLACE}|{_NAMES}|(?:posted|listed|published) here)\b|https?://|www\.")
_THIS_PAGE = re.compile(rf"(?i)\bthis {_PLACE} has (?:been )?moved\b")
_FRAME = ("nav", "header", "footer", "aside")


@dataclass(frozen=True)
class Signpost:
    said: str
    tenants: tuple[Tenant, ...] = ()


def read_signpost(page: HtmlPage, earlier: HtmlPage | None, role: Role | None, has_records: bool) -> Signpost | None:
    """What stood on the earlier page, beside its list, is no news."""
    linked_before = {tenant.key for tenant in _linked(earlier, role, anywhere=True)} if earlier else set()
    linked = {tenant.key: tenant for tenant in _linked(page, role)}
    said_before = set(_statements(earlier, role)) if earlier else set()
    if said := next((one for one in _statements(page, role) if one not in said_before), None):
        return Signpost(f"Its page says: “{shortened(said, 200)}”", tuple(linked.values()))
    new = tuple(tenant for key, tenant in linked.items() if key not in linked_before)
    if new and not has_records and len(find_dates(text_of(page.root))) < DATES_OF_A_LIST:
        return Signpost(f"Its page links to {new[0].platform.title} in place of its list.", new)
    return None


def _statements(page: HtmlPage, role: Role | None) -> Iterator[str]:
    subjects = [subject for name, subject in SUBJECTS.items() if role in (None, name)]
    for line in filter(_CHANGE.search, lines_of(page.root)):
        for sentence in sentences(line):
            is_ours = any(subject.search(sentence) for subject in subjects)
            has_moved = is_ours and _CHANGE.search(sentence) and _ELSEWHERE.search(sentence)
            if len(sentence) <= LONGEST_SENTENCE and (has_moved or _THIS_PAGE.search(sentence)):
                yield sentence


def _linked(page: HtmlPage, role: Role | None, anywhere: bool = False) -> Iterator[Tenant]:
    own = tenant_at(page.base_url)
    for anchor in page.root.iter("a"):
        tenant = tenant_at(page.link_of(anchor) or "")
        is_other = tenant and role in (None, tenant.platform.role) and not (own and own.key == tenant.key)
        if tenant and is_other and (anywhere or next(anchor.iterancestors(*_FRAME), None) is None):
            yield tenant
