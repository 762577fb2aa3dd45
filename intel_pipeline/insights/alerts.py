"""What cannot wait for tomorrow's digest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from intel_pipeline.insights.model import AlertDetails, Insight, insight_id
from intel_pipeline.text.wording import counted, shortened

LAST_DAYS = 5
LOWEST_SCORE = 20


def find_alerts(found: Sequence[Insight]) -> list[Insight]:
    """A good opportunity's last days, and a flagged competitor move that an operator confirmed."""
    alerts = [_move_alert(move) for move in found if move.type == "competitor_move" and _escalates(move)]
    for insight in found:
        if insight.type == "opportunity" and insight.details["in_target"] and insight.score >= LOWEST_SCORE:
            alerts += _deadline_alerts(insight)
    return alerts


def _escalates(move: Insight) -> bool:
    return bool(move.details["confirmed"] and move.details["flags"])


def _move_alert(move: Insight) -> Insight:
    details = AlertDetails(reason="competitor", about=move.id, deadline=None, url=move.details["url"], evidence=[])
    return replace(move, id=insight_id("alert", move.id), type="alert", details=details)


def _deadline_alerts(opportunity: Insight) -> Iterator[Insight]:
    for cited in opportunity.details["evidence"]:
        if not (cited["live"] and cited["in_target"] and cited["deadline"]):
            continue
        left = (date.fromisoformat(cited["deadline"]) - opportunity.as_of).days
        if left <= LAST_DAYS:
            when = f"in {counted(left, 'day')}" if left else "today"
            yield Insight(
                id=insight_id("alert", cited["signal_id"], cited["deadline"]),
                as_of=opportunity.as_of,
                type="alert",
                title=f"{cited['buyer'] or 'A buyer'} closes “{shortened(cited['title'], 100)}” {when}",
                summary=f"It is part of an opportunity that scores {opportunity.score:.0f}: {opportunity.title}.",
                score=opportunity.score,
                categories=opportunity.categories,
                signal_ids=[cited["signal_id"]],
                internal=opportunity.internal,
                details=AlertDetails(
                    reason="deadline",
                    about=opportunity.id,
                    deadline=cited["deadline"],
                    url=cited["url"],
                    evidence=[cited],
                ),
            )
