"""Fills the facts that an agenda item leaves open from its staff reports."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from intel_pipeline.facts.deriver import ASSUMED, Deriver, Draft, Fact, Found

# A report opens with its recommendation. Later pages tell of earlier contracts and losing bids.
OPENING_CHARACTERS = 4000
# Each group is taken whole from one text.
_GROUPS = (
    ("vendor", "vendors"),
    ("amount_usd", "amount_max_usd", "amount_original", "is_ceiling"),
    ("contract_end",),
    ("starts_on",),
    ("term_months",),
    ("product",),
    ("route", "cooperative"),
    ("funding",),
)
# The sums in slides and in a contract's clauses on insurance are no price.
_IS_REPORT = re.compile(
    r"(?i)\b(?:recommend|fiscal (?:impact|note)|(?:staff|agenda|council) report|memorandum\b(?! of))"
)


def with_reports(conn: Connection, deriver: Deriver, draft: Draft, found: Found) -> tuple[Found, dict[str, str]]:
    """What the deriver found, completed by running it on each report. Also the address that gave each such fact."""
    groups = [group for group in _GROUPS if group[0] in deriver.writes]
    completed, given_by = dict(found), dict[str, str]()
    for url, opening in draft.attachments.items():
        if not groups or not _IS_REPORT.search(opening):
            continue
        (reported,) = deriver.derive(conn, [replace(draft, record=replace(draft.record, text=opening))])
        for group in groups:
            if _standing(reported, group[0]) > _standing(completed, group[0]):
                completed |= {name: reported.get(name) for name in group}
                given_by |= dict.fromkeys(group, url)
    return completed, given_by


def _standing(found: Mapping[str, Any], name: str) -> int:
    """Nothing, then what was assumed, then what was said."""
    fact = found.get(name)
    if not isinstance(fact, Fact):
        return 0 if fact is None else 2
    return 0 if fact.value is None else 1 if fact.confidence <= ASSUMED else 2
