"""The last thing that a council did with an item."""

import re

from intel_pipeline.purchases.said import Said
from intel_pipeline.records import Outcome

# The first that fits, so "not adopted" and "approved as continued from May" come out right.
_ACTIONS: list[tuple[Outcome, re.Pattern[str]]] = [
    ("approved", re.compile(r"(?i)^\W*(?:approved|adopted|passed|enacted)\b(?!.*(?:first reading|committee))|overrid")),
    ("pending", re.compile(r"(?i)from (?:the )?(?:consent|table)|(?:continued|deferred|postponed) from")),
    ("withdrawn", re.compile(r"(?i)withdr[ae]w|cancel|strick|struck|delet|dropped|supersed|rescind|remov|pulled")),
    (
        "rejected",
        re.compile(
            r"(?i)\b(?:fail|den[iy]|reject|defeat|disapprov|veto|died|end of session|not (?:adopt|approv|pass))"
        ),
    ),
    ("deferred", re.compile(r"(?i)\b(?:defer|postpon|tabled?\b|continu|held\b|laid over|reschedul)")),
    (
        "pending",
        re.compile(
            r"(?i)pending|committee|\brefer|introduc|first reading|1st reading|first time|agenda ready|for action"
            r"|recommend|draft|scheduled|(?:old|new) business|second reading"
        ),
    ),
    ("approved", re.compile(r"(?i)\b(?:approv|adopt|pass|enact|award|authoriz|carried|ratif|accept|signed|confirm)")),
]
_PUT_OFF = re.compile(r"(?i)\b(?:defer(?:red)?|postponed|tabled|continued? (?:to|until)|request to continue)\b")
_RECORDED = re.compile(
    r"(?im)^(?:(?:council|board|final) action(?: taken)?|action taken|result|disposition|outcome|vote) ?: ?(.{3,80})$"
    r"|\b(motion (?:carried|passed|failed))\b"
)


def read_outcome(action: str, words: str, is_off: bool = False) -> Said | None:
    """From the source's word for the action, else from minutes in the text. `is_off`: a clerk's mark took it off."""
    recorded = (found[1] or found[2] for found in _RECORDED.finditer(words))
    for written in filter(None, [action[:200], *reversed(list(recorded))]):
        outcome = next((outcome for outcome, pattern in _ACTIONS if pattern.search(written)), None)
        if outcome and not (is_off and outcome == "pending"):
            return Said(outcome, written)
    if is_off:
        title = words.partition("\n")[0]
        mark = _PUT_OFF.search(f"{title} {words[len(title) : len(title) + 200]} {words[-200:]}")
        return Said("deferred", mark[0]) if mark else Said("withdrawn", title[:200])
    return None
