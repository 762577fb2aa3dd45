from typing import Literal

from pydantic import BaseModel
from sqlalchemy import select

from intel_pipeline.llm.gateway import ask
from intel_pipeline.store.tables.llm import llm_calls


class Verdict(BaseModel):
    category: Literal["elections", "utilities"]
    reason: str | None = None


ELECTIONS = {"category": "elections", "reason": None}


def judge(db, text="Electronic poll books", **options):
    return ask(db, Verdict, "Choose the category.", text, **{"module": "categorize", **options})


def calls(db):
    with db.connect() as conn:
        return conn.execute(select(llm_calls).order_by(llm_calls.c.id)).all()


def outcomes(db):
    return [call.outcome for call in calls(db)]


def alert_titles(db):
    from intel_pipeline.store.tables.deliveries import notifications

    with db.connect() as conn:
        return conn.scalars(select(notifications.c.title).order_by(notifications.c.id)).all()
