"""Insights and opportunities, with their evidence and what was decided."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from intel_pipeline.categorize.taxonomy import load_taxonomy
from intel_pipeline.errors import NotFound
from intel_pipeline.insights import outcomes, queries, weights
from intel_pipeline.insights.follow_ups import answered_follow_ups, follow_ups_of
from intel_pipeline.insights.model import internal_note
from intel_pipeline.reports.issues import decide_opportunity
from intel_pipeline.signals.corrections import FIELDS
from intel_pipeline.signals.history import decisions_since
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS
from intel_pipeline.web import evidence, lookups
from intel_pipeline.web.access import Admin, Db, User
from intel_pipeline.web.paging import page_of
from intel_pipeline.web.parameters import Day, PageNumber, Text
from intel_pipeline.web.rendering import done, failed, render

router = APIRouter()

Note = Annotated[str, Form(max_length=2000)]
Weight = Annotated[float, Form()]


@router.get("/insights")
def list_insights(
    request: Request,
    db: Db,
    type: Text = "",
    category: Text = "",
    state: Text = "",
    day: Day = None,
    page: PageNumber = 1,
) -> Response:
    with db.connect() as conn:
        analysed = queries.latest_day(conn, day)
        listed = lookups.insights_page(conn, analysed, type, category, state, page=page)
        notes = queries.analysis_notes(conn, analysed) if analysed else []
        values = {"decided": outcomes.current_outcomes(conn), "taxonomy": load_taxonomy(conn)}
    return render(request, "insights", kind=type, analysed=analysed, notes=notes, listed=listed, **values)


@router.get("/insights/{insight_id}")
def read_insight(
    request: Request,
    db: Db,
    insight_id: str,
    day: Day = None,
    count: Text = "",
    besides: Text = "",
    page: PageNumber = 1,
    signals_page: PageNumber = 1,
) -> Response:
    """`count` is the mark of what a report counted, and `besides` a buyer that its number left out."""
    with db.connect() as conn:
        insight = evidence.as_counted(conn, insight_id, day, count)
        history, asked = outcomes.outcome_history(conn, insight_id), follow_ups_of(conn, insight_id)
        if insight is None and history:
            return render(request, "dropped_opportunity", history=history, asked=asked)
        if insight is None:
            raise NotFound(f"There is no insight {insight_id!r}.")
        opportunity_id = (
            f"opportunity-{insight.details['need_id']}"
            if "need_id" in insight.details
            else insight.details.get("about")
        )
        cited = [one for one in insight.details.get("evidence", []) if one["buyer_id"] != besides]
        shown = {
            "buyers": len({one["buyer_id"] for one in cited if one["buyer_id"]}),
            "evidence": page_of(cited + insight.details.get("early_signs", []), page),
            "signals": lookups.signals_page(conn, insight.signal_ids, signals_page),
            "since": evidence.changes_since(conn, insight, count),
            "corrected": decisions_since(conn, insight.signal_ids, insight.as_of),
            "fact_fields": FIELDS,
            "asked": asked,
            "note": internal_note(insight.type, insight.internal, insight.details),
        }
    return render(
        request,
        "insight",
        insight=insight,
        history=history,
        opportunity_id=opportunity_id,
        parts=weights.PARTS,
        **shown,
    )


@router.post("/insights/{insight_id}/outcome")
def record_outcome(
    request: Request, db: Db, user: User, insight_id: str, status: Annotated[str, Form()], note: Note = ""
) -> Response:
    outcome, delivery = decide_opportunity(db, insight_id, status, user.name, note)
    tell = failed if delivery and delivery.status != "sent" else done
    notice = f"Marked {outcome.status.replace('_', ' ')}. {delivery.describe() if delivery else ''}"
    return tell(request, f"/insights/{outcome.insight_id}", notice)


@router.get("/dismissed")
def dismissed(request: Request, db: Db, page: PageNumber = 1) -> Response:
    with db.connect() as conn:
        return render(request, "dismissed", listed=page_of(outcomes.dismissals(conn), page))


@router.post("/insights/{insight_id}/restore")
def restore(request: Request, db: Db, user: User, insight_id: str) -> Response:
    outcome = outcomes.restore(db, insight_id, user.name)
    return done(request, f"/insights/{outcome.insight_id}", f"Restored: {outcome.title}")


@router.get("/follow-ups")
def follow_ups(
    request: Request, db: Db, page: PageNumber = 1, answers_page: PageNumber = 1, changes_page: PageNumber = 1
) -> Response:
    with db.connect() as conn:
        values = {
            "follow_ups": page_of(outcomes.open_follow_ups(conn), page),
            "answered": page_of(answered_follow_ups(conn), answers_page, 20),
            "weights": weights.weights_on(conn),
            "changes": page_of(weights.weight_history(conn), changes_page, 20),
        }
    return render(request, "follow_ups", **values)


@router.post("/follow-ups/{follow_up_id}")
def answer(request: Request, db: Db, user: User, follow_up_id: int, answer: Annotated[str, Form()]) -> Response:
    change = outcomes.answer_follow_up(db, follow_up_id, answer, user.name)
    return done(request, "/follow-ups", f"Recorded. {_effect(change)}")


@router.post("/weights")
def set_weights(
    request: Request, db: Db, user: Admin, urgency: Weight, frequency: Weight, fit: Weight, feasibility: Weight
) -> Response:
    change = weights.set_weights(
        db, {"urgency": urgency, "frequency": frequency, "fit": fit, "feasibility": feasibility}, user.name
    )
    return done(request, "/follow-ups", _effect(change))


def _effect(change: weights.WeightChange | None) -> str:
    return f"Weights: {change.describe()}. {ANALYSIS_FOLLOWS}" if change else "The weights stay."
