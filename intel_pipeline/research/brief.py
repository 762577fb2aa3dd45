"""Stores an answer as a brief. One that the evidence has not changed is used again."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Engine, func, insert, select

from intel_pipeline import clock
from intel_pipeline.llm.gateway import ask
from intel_pipeline.questions.answer import answer
from intel_pipeline.questions.model import Answer
from intel_pipeline.questions.printing import printable
from intel_pipeline.reports import citations
from intel_pipeline.reports.model import Line, Span, joined, line, linked
from intel_pipeline.reports.narrative import Passage, is_supported
from intel_pipeline.reports.render.html import to_html
from intel_pipeline.reports.render.markdown import to_markdown
from intel_pipeline.reports.wording import long_date
from intel_pipeline.research.scope import LIFETIMES, Scope
from intel_pipeline.sources.hashing import digest
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.research import research_briefs as briefs

_INSTRUCTIONS = (
    "Sum up these public notices in at most three sentences for a product team. Cite notices by id in `cites`. "
    "Use only numbers of the notices you cite, written as digits."
)


def brief_for(db: Engine, question: str, scope: Scope, requester: str, notes: Sequence[str] = ()) -> tuple[int, bool]:
    """The brief's id, and whether it was stored already. Only staff ask for research, so it shows internal signals."""
    today = clock.today()
    found = answer(db, question, day=today, sees_internal=True, buyer_id=scope.chosen_buyer_id)
    found = replace(found, limits=[*found.limits, *notes])
    # The key is what the answer says, so any new or corrected evidence makes another.
    key = digest(scope.key, repr(replace(found, question="")))[:24]
    with db.connect() as conn:
        same = select(func.max(briefs.c.id)).where(briefs.c.scope_key == key, briefs.c.fresh_until > clock.now())
        if brief_id := conn.scalar(same):
            return brief_id, True
    subject = " in ".join(filter(None, [scope.topic, scope.place]))
    page = printable(found, f"Research brief: {subject}" if subject else "Research brief")
    summary = joined(page.summary, _in_words(db, found, requester), by=" ")
    page = replace(page, summary=summary, footer=[*page.footer, line(f"Written on {long_date(today)}.")])
    page = linked(page, settings_of(db))
    content = {"markdown": to_markdown(page), "html": to_html(page), "signal_ids": found.signal_ids}
    with db.begin() as conn:
        new = insert(briefs).values(scope_key=key, fresh_until=clock.now() + LIFETIMES[scope.kind], **content)
        return conn.execute(new.returning(briefs.c.id)).scalar_one(), False


def _in_words(db: Engine, found: Answer, requester: str) -> Line:
    """An LLM, where there is one, sums up a broad answer. An exact one needs no summary."""
    public = {one.signal_id: (number, one) for number, one in enumerate(found.citations, 1) if not one.internal}
    facts = {id: f"{one.buyer}: {one.title}" for id, (_, one) in public.items()}
    if not facts or found.asked not in ("general", "call"):
        return []
    passage = ask(db, Passage, _INSTRUCTIONS, facts, module="research", strong=True, requester=requester)
    if passage is None or not is_supported(passage, facts):
        return []
    cited = (public[id] for id in passage.cites[:5])
    links = (Span(f"[{number}]", citations.signal_url(one.signal_id, one.url)) for number, one in cited)
    return joined(passage.text, *links, by=" ")
