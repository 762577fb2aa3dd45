"""What SAM.gov's daily extract and its API have in common."""

import re
from typing import Any

from intel_pipeline.extraction.dates import parse_instant
from intel_pipeline.records import RawNotice
from intel_pipeline.sources.connectors.base import Row
from intel_pipeline.sources.connectors.reading import coded, present, required, text, texts

SAM_TIMEZONE = "America/New_York"
_OUTCOME = re.compile(r"award|justification|cancel|withdrawn", re.IGNORECASE)


def sam_notice(row: Row, contacts: list[Any]) -> RawNotice:
    """`row` has the extract's column names. `Active` says "Yes" of awards too, so only its "No" counts."""
    native_id = required(row, "NoticeId")
    posted_at = parse_instant(row.get("PostedDate"), SAM_TIMEZONE)
    department = text(row.get("Department/Ind.Agency"))
    agency = text(row.get("Sub-Tier"))
    if agency and department and agency.upper().startswith("OFFICE") and agency != department:
        agency = f"{agency} ({department})"  # Several departments have an "Office of the Secretary".
    at_home = (text(row.get("PopCountry")) or "USA") in ("USA", "US")
    naics = (text(row.get("NaicsCode")) or "").removesuffix(".0")  # A spreadsheet makes a float of it.
    is_archived = (text(row.get("Active")) or "").lower() == "no"
    states_outcome = _OUTCOME.search(f"{row.get('Type')} {row.get('Title')}")
    return RawNotice(
        native_id=native_id,
        title=required(row, "Title"),
        text=text(row.get("Description")) or "",
        url=text(row.get("Link")) or f"https://sam.gov/opp/{native_id}/view",
        buyer=agency or department,
        published_at=posted_at,
        updated_at=posted_at,
        deadline=parse_instant(row.get("ResponseDeadLine"), SAM_TIMEZONE, end_of_day=True),
        amount=text(row.get("Award$")),
        notice_type=text(row.get("Type")),
        stage="closed" if is_archived and not states_outcome else None,
        solicitation_number=text(row.get("Sol#")),
        codes=coded("psc", row.get("ClassificationCode")) + coded("naics", naics),
        vendor=text(row.get("Awardee")),
        state=text(row.get("PopState")) if at_home else None,
        country="US",
        level="federal",
        contacts=texts(contacts),
        extra=present(
            department=department,
            office=text(row.get("Office")),
            base_type=text(row.get("BaseType")),
            set_aside=text(row.get("SetASide")),
        ),
    )
