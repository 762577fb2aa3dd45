"""Suggests new sources. Each is tried first, and none is collected until a person approves it."""

from sqlalchemy import Engine

from intel_pipeline.records import Source
from intel_pipeline.review.queue import ReviewItem
from intel_pipeline.sources import registry


def approve_source(db: Engine, item: ReviewItem) -> None:
    with db.begin() as conn:
        registry.add_source(conn, Source(**item.payload["source"]))
