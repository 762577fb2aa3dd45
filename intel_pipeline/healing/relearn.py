"""Learns a listing's rules again, or proposes an API's new field mapping. What fails the gate changes nothing."""

from contextlib import suppress
from typing import Literal, NamedTuple

from lxml import etree
from pydantic import BaseModel, ValidationError
from sqlalchemy import Engine, select

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.extraction import learner
from intel_pipeline.extraction.fit import Misfit, fitting_records, says_it_is_empty
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Record, Rules
from intel_pipeline.healing import pages, requests
from intel_pipeline.healing.incidents import close_for
from intel_pipeline.healing.mapping import propose_mapping
from intel_pipeline.healing.versions import NewRules, install, repair, was_rolled_back
from intel_pipeline.llm.gateway import ask
from intel_pipeline.notify.alerts import alert
from intel_pipeline.records import Source
from intel_pipeline.signals.redact import redact
from intel_pipeline.sources.client import FetchError, PoliteClient
from intel_pipeline.sources.connectors import declared_by
from intel_pipeline.sources.connectors.listing import Listing, read_page
from intel_pipeline.sources.messages import Request, WrongShape
from intel_pipeline.sources.registry import add_source, get_source, validate
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import advisory_lock
from intel_pipeline.store.tables.health import relearn_requests
from intel_pipeline.store.tables.sources import fetches

SAMPLE_RECORDS = 5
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
        if declared_by(source).learns_selectors:
            outcome = _relearn_listing(db, source, request.requested_by, request.is_manual)
        else:
            outcome = RelearnResult(*propose_mapping(db, source))
        if outcome.kind == "refused":
            body = (
                f"{outcome.detail}\nNext step: look at the page, then give selectors with `intel sources set "
                f"{source.slug} --option`."
            )
            link = settings_of(db).console_link(f"/sources/{source.slug}")
            alert(db, f"relearn:{request_id}", f"{source.slug} could not be repaired", body, link=link, email=True)
        with db.begin() as conn:
            requests.finish(conn, request_id, *outcome)
        return outcome


def add_and_learn(db: Engine, source: Source, by: str) -> str | None:
    """Add a source. A listing without selectors learns them from its page. Returns a note for the person."""
    validate(source)
    learned, note = None, None
    if declared_by(source).learns_selectors and Listing(source).rules is None:
        try:
            page = live_page(db, source)
            learned = learn_from(db, source, page)
            if learned.rules is None and not says_it_is_empty(page):
                hint = "If a script draws the list, add the option render=true."
                raise UserError(f"No list of records was found on that page: {learned.refusal}. {hint}")
        except (FetchError, WrongShape) as error:
            note = f"Its page could not be read ({error}), so its selectors are learned at its first collection."
    with db.begin() as conn:
        add_source(conn, source)
        if learned and learned.rules:
            install(conn, source.slug, _new_rules(learned, by))
            note = f"Learned selectors that read {len(learned.records)} records."
    return note


def learn_from(
    db: Engine, source: Source, page: HtmlPage, earlier: learner.Earlier | None = None
) -> learner.LearnedRules:
    """The language model is asked only when no candidate of our own passes, and meets the same gate."""
    learned = learner.learn(page, earlier)
    if learned.rules:
        return learned
    markup = redact(" ".join(etree.tostring(page.root, encoding=str).split())[:_PROMPT_CHARACTERS])
    if answer := ask(db, _Selectors, _INSTRUCTIONS, markup, module="healing", source=source.slug):
        with suppress(ValidationError, UserError):
            return learner.learn(page, earlier, [Rules.model_validate(answer.model_dump(exclude_none=True))])
    return learned


def _relearn_listing(db: Engine, source: Source, by: str, is_manual: bool) -> RelearnResult:
    page = _newest_page(db, source)
    if page is None:
        return RelearnResult("failed", f"{source.slug} has no saved page, and its page cannot be fetched now.")
    present = _read_with(source, page)
    learned = learn_from(db, source, page, _earlier(db, source))
    if present and (learned.rules is None or not _reads_more(learned.records, present)):
        return RelearnResult(
            "unchanged", f"The rules of {source.slug} still read its page ({len(present)} records), and stay."
        )
    if learned.rules is None:
        if says_it_is_empty(page):
            return RelearnResult("unchanged", f"The page of {source.slug} says that it lists nothing. The rules stay.")
        return RelearnResult(
            "refused", f"No new rules for {source.slug} passed the gate: {learned.refusal}. The old ones stay."
        )
    rules = _new_rules(learned, by)
    with db.connect() as conn:
        if not is_manual and was_rolled_back(conn, source.slug, rules.options):
            return RelearnResult(
                "refused", f"The only rules found for {source.slug} are those that a person rolled back."
            )
    version, days = repair(db, source.slug, rules)
    with db.begin() as conn:
        close_for(conn, source.slug, clock.today())
    again = f" Saved pages of {len(days)} {'day' if len(days) == 1 else 'days'} were read again." if days else ""
    return RelearnResult(
        "swapped", f"{source.slug} has new rules (version {version}) that read {len(learned.records)} records.{again}"
    )


def _reads_more(new: list[Record], present: list[Record]) -> bool:
    """Rules that still fit give way only to rules that find all their records, and more rows, links or dates."""

    def filled(records: list[Record]) -> int:
        return sum(1 + bool(record.url) + bool(record.main_date) for record in records)

    texts = " ".join(f"{record.title} {record.text}" for record in new)
    return sum(record.title in texts for record in present) >= 0.9 * len(present) and filled(new) > 1.1 * filled(
        present
    )


def _new_rules(learned: learner.LearnedRules, by: str) -> NewRules:
    assert learned.rules is not None
    sample = [record.to_json() for record in learned.records[:SAMPLE_RECORDS]]
    return NewRules({"rules": learned.rules.to_json()}, "learned", by, round(learned.confidence, 2), sample)


def _read_with(source: Source, page: HtmlPage) -> list[Record]:
    rules = Listing(source).rules
    try:
        return fitting_records(rules, page) if rules else []
    except (Misfit, UserError):
        return []


def live_page(db: Engine, source: Source) -> HtmlPage:
    with PoliteClient(db, source, patient=False) as client:
        reply = client.fetch(Request(source.url, render=Listing(source).render))
        with reply.body:
            return read_page(reply)


def _newest_page(db: Engine, source: Source) -> HtmlPage | None:
    with suppress(FetchError, WrongShape):
        return live_page(db, source)
    with db.connect() as conn, suppress(WrongShape):
        return next(
            (read_page(reply) for _, reply in pages.replies(conn, pages.saved_pages(source.slug).limit(1))), None
        )
    return None


def _earlier(db: Engine, source: Source) -> learner.Earlier | None:
    with db.connect() as conn:
        for _, reply in pages.replies(
            conn, pages.saved_pages(source.slug).where(fetches.c.outcome.in_(pages.READ_WELL))
        ):
            if records := _read_with(source, page := read_page(reply)):
                return learner.Earlier(records, page)
    return None
