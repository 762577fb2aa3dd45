"""Learns a listing's rules again, or proposes an API's new field mapping. What fails the gate changes nothing."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from lxml import etree
from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, Engine, select

from intel_pipeline.errors import UserError
from intel_pipeline.extraction import learner
from intel_pipeline.extraction.fit import says_it_is_empty
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.moved import word_of_a_move
from intel_pipeline.extraction.rules import Record, Rules
from intel_pipeline.healing import events, pages, queries, requests
from intel_pipeline.healing.known import known_records
from intel_pipeline.healing.live_page import in_memory, live_reply, save_unread
from intel_pipeline.healing.mapping import propose_mapping
from intel_pipeline.healing.reading import can_learn, own_records, page_of, records_on
from intel_pipeline.healing.review import ask_about_rules, rejected_by
from intel_pipeline.healing.versions import NewRules, learned_rules, repair
from intel_pipeline.llm.gateway import ask
from intel_pipeline.records import Source
from intel_pipeline.signals.redact import redact
from intel_pipeline.sources.client import FetchError
from intel_pipeline.sources.connectors.listing import rules_in
from intel_pipeline.sources.messages import Reply, WrongShape
from intel_pipeline.sources.registry import get_source
from intel_pipeline.sources.swaps import why_held_back
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.health import relearn_requests
from intel_pipeline.store.tables.sources import fetches
from intel_pipeline.text.wording import counted

_PROMPT_CHARACTERS = 30_000
_INSTRUCTIONS = (
    "This is the markup of a page that lists bids or meetings. Give CSS selectors: `rows` matches each record, "
    "and `title`, `link` and `date` match within a row."
)


class RelearnResult(NamedTuple):
    kind: Literal["swapped", "unchanged", "proposed", "refused", "failed"]
    detail: str


class _Selectors(BaseModel):
    rows: str
    title: str
    link: str | None
    date: str | None


def run_request(db: Engine, request_id: int) -> RelearnResult:
    """Carry out one request, once, and tell the operator if it needs a person."""
    with advisory_lock(db, f"relearn {request_id}"):
        with db.connect() as conn:
            request = conn.execute(select(relearn_requests).where(relearn_requests.c.id == request_id)).one()
            source = get_source(conn, request.source)
        if request.outcome:
            return RelearnResult(request.outcome, request.detail)
        if can_learn(source):
            outcome = _relearn_listing(db, source, request.requested_by, request.is_manual)
        else:
            outcome = RelearnResult(*propose_mapping(db, source))
        if outcome.kind == "refused":
            step = f"look at the page, then give selectors with `intel sources set {source.slug} --option`."
            events.record_and_alert(
                db, source.slug, "refused", f"{source.slug} could not be repaired", outcome.detail, step
            )
        with db.begin() as conn:
            requests.finish(conn, request_id, *outcome)
        return outcome


def learn_from(
    db: Engine, source: Source, page: HtmlPage, earlier: learner.Earlier | None = None
) -> learner.LearnedRules:
    """The language model is asked only when the gate is not sure of a candidate of our own, and meets the same gate."""
    model = settings_of(db).embedding_model
    learned = learner.learn(page, earlier, model=model)
    if learned.rules:
        return learned
    markup = redact(" ".join(etree.tostring(page.root, encoding=str).split())[:_PROMPT_CHARACTERS])
    if answer := ask(db, _Selectors, _INSTRUCTIONS, markup, module="healing", source=source.slug):
        with suppress(ValidationError, UserError):
            return learner.learn(page, earlier, [Rules.model_validate(answer.model_dump(exclude_none=True))], model)
    return learned


def _relearn_listing(db: Engine, source: Source, by: str, is_manual: bool) -> RelearnResult:
    slug = source.slug
    if (newest := _newest_page(db, source)) is None:
        return RelearnResult("failed", f"{slug} has no saved page, and its page cannot be fetched now.")
    reply, page = newest
    present = records_on(source, reply)
    stay = RelearnResult("unchanged", f"The rules of {slug} still read its page ({len(present)} records), and stay.")
    if own_records(source, reply) is not None:
        return stay
    with db.connect() as conn:
        known = known_records(conn, source)
        swap = why_held_back(conn, source, reply) if present else None
    learned = learn_from(db, source, page, known)
    if swap:
        learned, present = _after_a_swap(source, learned, present, swap, is_manual), []
    if present and not (learned.verdict == "sure" and _reads_more(learned.records, present)):
        return stay
    if learned.verdict == "refused" and not swap and says_it_is_empty(page):
        return RelearnResult("unchanged", f"The page of {slug} says that it lists nothing. The rules stay.")
    with db.begin() as conn:
        fetch_id = None if present else save_unread(conn, source, reply)
    if said := word_of_a_move(page, _last_page_read(db, source)):
        # What is left on such a page is seldom its list. A person who asks for a relearn may still see the sample.
        if not is_manual or learned.verdict == "refused":
            return RelearnResult("refused", f"The page of {slug} says: “{said}” The old rules stay.")
        doubt = f"its page says “{said}”"
        learned = replace(learned, rules=None, records=[], proposal=learned.rules or learned.proposal, refusal=doubt)
    if learned.verdict == "refused":
        return RelearnResult(
            "refused", f"No new rules for {slug} passed the gate: {learned.refusal}. The old ones stay."
        )
    return _take_up(db, source, learned, by, is_manual, fetch_id)


def _after_a_swap(
    source: Source, learned: learner.LearnedRules, held_back: list[Record], swap: str, is_manual: bool
) -> learner.LearnedRules:
    """The gate may find the true list elsewhere on the page. Only a person can let the rows in that were held back."""
    titles = {record.title for record in held_back}
    if learned.verdict == "sure" and not any(title in record.text for record in learned.records for title in titles):
        return learned
    if learned.verdict != "refused":
        return replace(learned, rules=None, records=[], proposal=learned.rules or learned.proposal, refusal=swap)
    proposal = rules_in(source.config) if is_manual else None
    return learner.LearnedRules(refusal=swap, proposal=proposal, sample=held_back[: learner.SAMPLE_SIZE])


def _take_up(
    db: Engine, source: Source, learned: learner.LearnedRules, by: str, is_manual: bool, fetch_id: int | None
) -> RelearnResult:
    """What a person rejected stays out. Rules that were withdrawn come back only through review."""
    slug, rules = source.slug, learned_rules(learned, by)
    with db.connect() as conn:
        rejecter, withdrawer = rejected_by(conn, slug, rules), _withdrawn_by(conn, slug, rules)
    if rejecter:
        return RelearnResult("refused", f"The only rules found for {slug} read what {rejecter} rejected in review.")
    if withdrawer not in (None, queries.PROBATION) and not is_manual:
        return RelearnResult("refused", f"The only rules found for {slug} are those that a person rolled back.")
    if learned.verdict == "ask" or withdrawer:
        doubt = "the same rules were withdrawn before" if withdrawer else learned.refusal
        with db.begin() as conn:
            item_id = ask_about_rules(conn, source, learned, doubt, fetch_id)
        detail = f"New rules for {slug} wait in review as item {item_id}: {doubt}. Nothing is stored meanwhile."
        step = f"check the sample, then run `intel review approve {item_id}` or `intel review reject {item_id}`."
        events.record_and_alert(db, slug, "asked", f"{slug} needs your answer", detail, step, sample=rules.sample)
        return RelearnResult("proposed", detail)
    version, days = repair(db, slug, rules)
    again = f" Saved pages of {counted(len(days), 'day')} were read again." if days else ""
    return RelearnResult(
        "swapped", f"{slug} has new rules (version {version}) that read {len(learned.records)} records.{again}"
    )


def _withdrawn_by(conn: Connection, slug: str, rules: NewRules) -> str | None:
    """Who took these very rules out, unless they have been live since."""
    versions = queries.rule_versions(conn, slug)
    if len(versions) > 1 and versions[0].origin.startswith("rollback") and versions[1].options == rules.options:
        return versions[0].created_by  # Before schema 0018, a rollback added a version.
    return next((one.withdrawn_by for one in versions if one.options == rules.options), None)


def _reads_more(new: list[Record], present: list[Record]) -> bool:
    """Rules that still fit give way only to rules that find all their records, and more rows, links or dates."""

    def filled(records: list[Record]) -> int:
        return sum(1 + bool(record.url) + bool(record.main_date) for record in records)

    texts = " ".join(f"{record.title} {record.text}" for record in new)
    return sum(record.title in texts for record in present) >= 0.9 * len(present) and filled(new) > 1.1 * filled(
        present
    )


def live_page(db: Engine, source: Source) -> HtmlPage:
    return page_of(source, live_reply(db, source))


def _last_page_read(db: Engine, source: Source) -> HtmlPage | None:
    read_well = pages.saved_pages(source.slug).where(fetches.c.outcome.in_(pages.READ_WELL))
    with db.connect() as conn:
        return next((page_of(source, saved) for _, saved in pages.replies(conn, read_well)), None)


def _newest_page(db: Engine, source: Source) -> tuple[Reply, HtmlPage] | None:
    with suppress(FetchError, WrongShape):
        return (reply := live_reply(db, source)), page_of(source, reply)
    with db.connect() as conn, suppress(WrongShape):
        for _, saved in pages.replies(conn, pages.saved_pages(source.slug).limit(1)):
            return (reply := in_memory(saved)), page_of(source, reply)
    return None
