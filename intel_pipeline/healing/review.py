"""What approving a proposed field mapping does."""

from sqlalchemy import Engine

from intel_pipeline.healing.versions import NewRules, repair
from intel_pipeline.review.queue import ReviewItem


def approve_rule(db: Engine, item: ReviewItem) -> None:
    rules = NewRules(item.payload["options"], "approved mapping", item.decided_by or "review")
    repair(db, item.payload["source"], rules)
