"""Answers a question from what is stored."""

from datetime import date

from sqlalchemy import Engine

from intel_pipeline.questions.model import Answer


def answer(db: Engine, question: str, *, day: date, sees_internal: bool, startup_id: str | None = None) -> Answer:
    """`day` is the asker's today. With `startup_id`, the asker is told of that startup's leads and of no other's."""
    raise NotImplementedError
