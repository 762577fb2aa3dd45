"""What kind of signal a notice is, and how far its procurement has come."""

import re
from datetime import date, timedelta
from typing import cast

from intel_pipeline.extraction.withdrawal import item_is_withdrawn
from intel_pipeline.facts.deriver import ASSUMED, READ, Deriver, Draft, Fact, Found, one_by_one, stated
from intel_pipeline.facts.record import Record
from intel_pipeline.records import RawNotice, Side, Stage

# A bid that names no deadline is taken to be over after this long.
OPEN_WITHOUT_DEADLINE = timedelta(days=90)
_STANDING_AFTER = timedelta(days=365)

_AWARD_TYPE = re.compile(r"(?<!pre-)award|justification|\bresult|^contract$")
_AWARD_TITLE = re.compile(r"^\W*(?:notice of (?:contract )?award|(?:contract )?award(?: notice|ed\b| of\b|\s*[:-]))")
_INTENT_TO_AWARD = re.compile(r"inten(?:t|tion) to")
_CANCELLED = re.compile(
    r"(?:^|[-:(*\[]\s*)(?:cancell?ed|withdrawn|suspended(?=\s*[-:)*\]]|$)|cancell?ation(?=\s*[-:)*\]]| of\b| notice|$))"
    r"|\bcancell?ed\W*$|notice of cancell?ation"
)
_CANCELLED_TEXT = re.compile(
    r"\b(?:this|the) (?:solicitation|rf[pqi]|bid|notice|requirement|tender)(?: \S+)? (?:is"
    r"|has been)(?: hereby)? cancell?ed"
    r"|amendment is to cancel (?:the |this )?(?:solicitation|rf[pq])"
)
_EARLY = re.compile(
    r"\brfi\b|requests? for (?:information|comments?)|sources?[ -]sought|market (?:research|survey|engagement|sounding)"
    r"|industry day|pre-? ?solicitation|draft (?:rfp|solicitation)|prior information|expressions? of interest"
)
_EARLY_TYPE = re.compile(r"planning|forecast|pipeline|special notice")
_STANDING = re.compile(r"(?:closing|closes|due|deadline)\W+(?:continuous|ongoing)|open[ -](?:continuous|ended)\b")
_STANDING_KIND = re.compile(r"\brfsq\b|master agreement|as[ -]needed|pre-?qualified|qualified \w+ list|open enrol")
_COMPLAINT = re.compile(
    r"\b(?:frustrat\w+|broken|terrible|awful|nightmare|hate|useless|unusable|fed up|complain\w*|keeps crashing|rant)\b"
)
_QUESTION = re.compile(r"\?\s*$|^(?:how (?:do|can|does|are)|(?:does|has|is) anyone|anyone|looking for|advice)\b")
_TREND = re.compile(r"\b(?:trends?|survey (?:finds|shows)|report finds|increasingly|outlook|more (?:cities|states))\b")


def stage_on(stage: str | None, due_on: date | None, day: date, published_on: date | None = None) -> Stage | None:
    """The stage on the buyer's `day`: a bid past its deadline is closed, as is an old one that never had a deadline."""
    if stage not in ("rfi", "open", "standing"):
        return cast(Stage | None, stage)
    if due_on is None and published_on is not None and stage != "standing":
        due_on = published_on + OPEN_WITHOUT_DEADLINE
    return "closed" if due_on is not None and due_on < day else cast(Stage, stage)


def infer_signal_type(notice: RawNotice | Record, side: Side) -> str:
    if notice.signal_type:
        return notice.signal_type
    title, kind = notice.title.lower(), (notice.notice_type or "").lower()
    if side == "supply":
        return "announcement"
    if side != "demand":
        if _COMPLAINT.search(f"{title} {notice.text[:300].lower()}"):
            return "complaint"
        if _QUESTION.search(title):
            return "question"
        return "trend" if _TREND.search(title) else "announcement"
    if "agenda" in kind:
        return "agenda_item"
    if _INTENT_TO_AWARD.search(kind) and notice.stage != "awarded":
        return "rfp"
    is_contract = bool(notice.vendor) and not kind
    if notice.stage == "awarded" or is_contract or _AWARD_TYPE.search(kind) or _AWARD_TITLE.search(title):
        return "award"
    return "rfp"


def infer_stage(notice: RawNotice | Record, signal_type: str) -> str | None:
    """The stage that the notice states. Deadlines pass later, so readers apply `stage_on`."""
    if signal_type == "agenda_item" and item_is_withdrawn(
        notice.title, notice.text, str(notice.extra.get("outcome", ""))
    ):
        return "cancelled"
    # Many portals call everything "open" that they still list, so that alone settles nothing.
    if notice.stage not in (None, "open") or signal_type not in ("rfp", "award"):
        return notice.stage
    if signal_type == "award":
        return "awarded"
    title, kind = notice.title.lower(), (notice.notice_type or "").lower()
    if "cancel" in kind or _CANCELLED.search(title) or _CANCELLED_TEXT.search(notice.text[:400].lower()):
        return "cancelled"
    if _is_standing(notice, f"{kind} {title}"):
        return "standing"
    return "rfi" if _EARLY.search(f"{kind} {title}") or _EARLY_TYPE.search(kind) else "open"


def _is_standing(notice: RawNotice | Record, heading: str) -> bool:
    if _STANDING.search(heading):
        return True
    if notice.deadline is None:
        return bool(_STANDING_KIND.search(heading))
    return notice.published_at is not None and notice.deadline - notice.published_at > _STANDING_AFTER


def _derive(draft: Draft) -> Found:
    record = draft.record
    kind = draft.corrections.get("signal_type") or infer_signal_type(record, record.source.side)
    stage = infer_stage(record, kind)
    return {
        "signal_type": stated(kind) if record.signal_type else Fact(kind),
        "stage": stated(stage) if stage == record.stage else Fact(stage, "rule", ASSUMED if stage == "open" else READ),
    }


STAGE = Deriver("stage", one_by_one(_derive), writes=("signal_type", "stage"))
