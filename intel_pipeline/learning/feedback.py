"""The weekly keyword feedback: suggest, add and retire, as far as INTEL_KEYWORD_FEEDBACK allows."""

from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from typing import Any

from sqlalchemy import Connection, Engine, delete, exists, func, insert, select

from intel_pipeline.learning import watchlist
from intel_pipeline.learning.concepts import build_concepts
from intel_pipeline.learning.mentions import last_day_of
from intel_pipeline.learning.suggestions import Suggestion, judge_concepts, settled_keywords
from intel_pipeline.learning.watchlist import Cause, Writer
from intel_pipeline.review.queue import ReviewItem, open_items, propose, withdraw
from intel_pipeline.settings.learning import LearningSettings
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.labels import labels
from intel_pipeline.store.tables.learning import concepts, keyword_suggestions
from intel_pipeline.store.tables.signals import notice_versions, notices
from intel_pipeline.store.tables.sources import fetches

BY = "keyword_feedback"


@dataclass
class FeedbackResult:
    mode: str
    suggested: int = 0
    refused: int = 0
    added: int = 0
    retired: int = 0
    learned: int = 0  # On the watchlist afterwards.
    preview: list[dict[str, Any]] = field(default_factory=list)

    def note(self, keyword: str, outcome: str) -> None:
        self.preview.append({"keyword": keyword, "outcome": outcome})


def run_feedback(db: Engine, week: date, write: Writer | None = None) -> FeedbackResult:
    settings = settings_of(db)
    result = FeedbackResult(settings.keyword_feedback)
    with advisory_lock(db, "keyword-feedback"):
        with db.connect() as conn:
            overtaken = conn.scalar(select(func.max(keyword_suggestions.c.week) > week))
        if overtaken:
            result.note("", "A later week has been learned from, so this one changes nothing.")
        else:
            _retire(db, week, settings, write, result)
            _suggest(db, week, settings, write, result)
        with db.begin() as conn:
            watchlist.extend_to_new_sources(conn, Cause(BY, "new_source", write=write))
            result.learned = len(_learned(conn))
    return result


def approve_keyword(db: Engine, item: ReviewItem) -> None:
    with db.begin() as conn:
        watchlist.add(conn, item.key, Cause(item.decided_by or BY, "review", item.evidence))


def _suggest(db: Engine, week: date, settings: LearningSettings, write: Writer | None, result: FeedbackResult) -> None:
    with db.connect() as conn:
        is_clustered = conn.scalar(select(exists().where(concepts.c.day == last_day_of(week))))
    if not is_clustered:  # The machine was off that day.
        build_concepts(db, last_day_of(week))
    judged = judge_concepts(db, last_day_of(week))
    with db.begin() as conn:
        chosen = _within_weekly_cap(conn, week, judged.passed, settings.keywords_per_week)
        still_good = {suggestion.keyword for suggestion in judged.passed}
        withdraw(conn, "keyword", [item.key for item in open_items(conn, "keyword") if item.key not in still_good])
    for suggestion in chosen:
        with db.begin() as conn:
            outcome = _act(conn, suggestion, settings, write)
        result.added += outcome == "added"
        result.note(suggestion.keyword, outcome)
    result.suggested, result.refused = len(chosen), len(judged.refused)
    for keyword, why in judged.refused.items():
        result.note(keyword, f"refused: {why}")


def _within_weekly_cap(conn: Connection, week: date, passed: list[Suggestion], cap: int) -> list[Suggestion]:
    """Suggestions that were acted on keep their place under the cap, so a rerun cannot offer a second lot."""
    this_week = keyword_suggestions.c.week == week
    conn.execute(
        delete(keyword_suggestions).where(this_week, keyword_suggestions.c.keyword.not_in(settled_keywords(conn)))
    )
    used = conn.execute(select(func.count()).select_from(keyword_suggestions).where(this_week)).scalar_one()
    chosen = passed[: max(cap - used, 0)]
    if chosen:
        conn.execute(insert(keyword_suggestions), [{"week": week, **asdict(suggestion)} for suggestion in chosen])
    return chosen


def _act(conn: Connection, suggestion: Suggestion, settings: LearningSettings, write: Writer | None) -> str:
    keyword, evidence = suggestion.keyword, suggestion.evidence
    if settings.keyword_feedback == "off":
        return "suggested"
    if settings.keyword_feedback == "review":
        title = f'Search for "{keyword}": {evidence["buyers"]} buyers asked for it in 30 days'
        propose(conn, "keyword", keyword, title, evidence, priority=0.6)
        return "waits for review"
    if len(_learned(conn)) >= settings.max_learned_keywords:
        return "not added: the watchlist is full"
    watchlist.add(conn, keyword, Cause(BY, "auto", evidence, write))
    withdraw(conn, "keyword", [keyword])
    return "added"


def _retire(db: Engine, week: date, settings: LearningSettings, write: Writer | None, result: FeedbackResult) -> None:
    with db.connect() as conn:
        idle = {entry.keyword: _idle_weeks(conn, entry.keyword, last_day_of(week)) for entry in _learned(conn)}
    for keyword, weeks in idle.items():
        if weeks < settings.keyword_retire_weeks:
            continue
        if settings.keyword_feedback == "off":
            result.note(keyword, f"could be removed: nothing relevant in {weeks} weeks of searches")
            continue
        with db.begin() as conn:
            watchlist.remove(conn, keyword, Cause(BY, "retired", {"weeks_without_a_relevant_signal": weeks}, write))
        result.retired += 1
        result.note(keyword, "retired")


def _idle_weeks(conn: Connection, keyword: str, day: date) -> int:
    """Weeks in which it was searched for since it last found something relevant. An outage counts for nothing."""
    # An unlabelled find may yet prove relevant.
    last_find = conn.scalar(
        select(func.max(notice_versions.c.day))
        .select_from(notices.join(notice_versions).outerjoin(labels))
        .where(notices.c.via_keyword == keyword, labels.c.relevant.is_not(False), notice_versions.c.day <= day)
    )
    searched = (
        select(fetches.c.day)
        .distinct()
        .where(
            fetches.c.period["keyword"].astext == keyword,
            fetches.c.outcome.in_(("parsed", "unchanged")),
            fetches.c.day.between(last_find + timedelta(days=1) if last_find else date.min, day),
        )
    )
    return len({searched_on.isocalendar()[:2] for searched_on in conn.scalars(searched)})


def _learned(conn: Connection) -> list[watchlist.Watched]:
    return [entry for entry in watchlist.watched(conn) if entry.origin in watchlist.LEARNED]
