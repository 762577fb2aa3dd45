"""People merge, part and correct buyers. Each decision derives again the facts that it touches."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any, cast, get_args

from sqlalchemy import ColumnElement, Connection, Engine, Row, func, insert, select, update

from intel_pipeline import clock
from intel_pipeline.errors import AlreadyDone, NotFound, UserError, about
from intel_pipeline.extraction.text import web_url
from intel_pipeline.facts.record import COLUMNS, Record
from intel_pipeline.governments.aliases import IS_NAMED, former_ids, resolve_buyer_id
from intel_pipeline.governments.decided import STANDING, known_body, spelling_key, written_key
from intel_pipeline.governments.ids import government_id
from intel_pipeline.governments.model import LEVELS, Kind
from intel_pipeline.governments.names import LONGEST_NAME
from intel_pipeline.governments.places import state_code
from intel_pipeline.governments.resolve import Buyer, Setting
from intel_pipeline.governments.spellings import readable, slug
from intel_pipeline.review.queue import ReviewItem, reopen
from intel_pipeline.signals.buyer_facts import BUYER, resolver_for, setting_of, store_buyers
from intel_pipeline.signals.rederive import derive_versions
from intel_pipeline.sources.registry import get_source, list_sources
from intel_pipeline.store.analysis_requests import ANALYSIS_FOLLOWS, request_analysis
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.readings import WRITE_LOCK
from intel_pipeline.store.tables.facts import VERSION, facts, versions
from intel_pipeline.store.tables.governments import buyer_decisions, governments
from intel_pipeline.store.tables.signals import buyers, notices
from intel_pipeline.text.wording import counted

Spellings = Counter[tuple[str | None, Setting]]


def merge_buyers(db: Engine, buyer: str, into: str, by: str) -> str:
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        gone, kept = find_buyer(conn, buyer), find_buyer(conn, into)
        if gone.id == kept.id:
            raise UserError(f"{buyer!r} and {into!r} are one buyer already: {_title(kept)}.")
        values = {"spellings": _keys(_own_spellings(conn, gone.id)), "witnesses": _witnesses(conn, gone, kept)}
        summary = f"Merged {_title(gone)} into {_title(kept)}."
        decision = _record(conn, "merge", by, summary, values, buyer_id=gone.id, other_id=kept.id)
        stale = _mark(conn, VERSION.buyer_id == gone.id)
    return _carry_out(db, decision, stale)


def part_buyer(
    db: Engine,
    buyer: str,
    written: str,
    by: str,
    name: str | None = None,
    kind: Kind | None = None,
    to: str | None = None,
) -> str:
    """The notices of `buyer` that say `written` go to the buyer `to`, or else to a new one."""
    if to and (name or kind):
        raise UserError("A name and a kind are for a new buyer. Leave them out, or name no buyer to move to.")
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        whole = find_buyer(conn, buyer)
        is_its = VERSION.buyer_id == whole.id
        if not (ways := _ways_of_writing(conn, written, is_its)):
            raise UserError(f"No notice of {_title(whole)} says {written!r}. Its page in the console lists the names.")
        new = find_buyer(conn, to) if to else _new_buyer(conn, whole, _name(name or readable(written)), kind or "other")
        if new.id == whole.id:
            raise UserError(f"{written!r} belongs to {_title(whole)} already.")
        own = [one for one in _own_spellings(conn, whole.id) if one[0] in ways]
        values = {"spellings": _keys(own), "witnesses": _witnesses(conn, whole, new)}
        summary = f"Parted “{ways[0]}” from {_title(whole)}, to {_title(new)}."
        decision = _record(conn, "part", by, summary, values, buyer_id=whole.id, other_id=new.id, written=ways[0])
        stale = _mark(conn, is_its & VERSION.buyer.in_(ways))
    return _carry_out(db, decision, stale)


def assign_name(
    db: Engine, written: str, buyer: str, by: str, state: str | None = None, source: str | None = None
) -> str:
    """`written` means this buyer, in one source or one state: by default the buyer's own."""
    if state and not state_code(state):
        raise UserError(f"{state!r} is no state.")
    with db.begin() as conn:
        body, source = find_buyer(conn, buyer), source and get_source(conn, source).slug
    state = state_code(state) or (None if source else body.state)
    return _assign(db, _name(written), body.id, by, state, source or None)


def answer_doubt(db: Engine, item: ReviewItem, choice: str | None = None) -> str:
    """An approval takes `choice`, or the only candidate. A rejection keeps the name a buyer of its own."""
    doubt, ids = item.payload, [one[0] for one in item.payload["choices"]]
    if item.status == "approved" and not choice and len(ids) > 1:
        raise UserError(f"Review item {item.id} needs a choice among: {', '.join(ids)}.")
    chosen = choice or (ids[0] if item.status == "approved" else doubt["buyer_id"])
    return _assign(db, doubt["written"], chosen, item.decided_by or "", doubt["state"], doubt["source"], item.id)


def edit_buyer(db: Engine, buyer: str, typed: Mapping[str, str | None], by: str) -> str:
    """Of `name`, `kind`, `population` and `website`. What is empty or unchanged stays the registry's to say."""
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        body = find_buyer(conn, buyer)
        given = {}
        for name, text in typed.items():
            if text and text.strip():
                with about(name):
                    given[name] = _READERS[name](text.strip())
        if not (changes := {name: value for name, value in given.items() if value != getattr(body, name)}):
            raise UserError(f"That changes nothing of {_title(body)}.")
        summary = f"Corrected {_title(body)}: {', '.join(f'{name} is {value}' for name, value in changes.items())}."
        changes |= {"level": LEVELS[changes["kind"]]} if "kind" in changes else {}
        unedited = {name: getattr(body, name) for name in changes}
        for earlier in _edits(conn, body.id):
            unedited |= {name: value for name, value in earlier["was"].items() if name in changes}
        values = {"set": changes, "was": unedited, "witnesses": _witnesses(conn, body)}
        decision = _record(conn, "edit", by, summary, values, buyer_id=body.id)
        conn.execute(update(buyers).where(buyers.c.id == body.id).values(changes))
        stale = _mark(conn, VERSION.buyer_id == body.id) if "level" in changes else []
    return _carry_out(db, decision, stale)


def undo_decision(db: Engine, decision_id: int, by: str) -> str:
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        is_it = buyer_decisions.c.id == decision_id
        if not (decision := conn.execute(select(buyer_decisions).where(is_it)).first()):
            raise NotFound(f"There is no decision {decision_id}. `intel buyers decisions` lists them.")
        if decision.undone_at:
            raise AlreadyDone(f"Decision {decision_id} was already undone by {decision.values['undone_by']}.")
        undone = {"undone_at": clock.now(), "values": decision.values | {"undone_by": by}}
        conn.execute(update(buyer_decisions).where(is_it).values(undone))
        request_analysis(conn, "an undone decision")
        if item_id := decision.values.get("review_item"):
            reopen(conn, item_id)
        if decision.action == "edit":
            restored = dict(decision.values["was"])
            for standing in _edits(conn, decision.buyer_id):
                restored |= standing["set"]
            conn.execute(update(buyers).where(buyers.c.id == decision.buyer_id).values(restored))
        holder = resolve_buyer_id(conn, decision.other_id or decision.buyer_id)
        conn.execute(update(buyers).where(buyers.c.id == holder).values(basis=None))
        # A later decision may have moved its notices on.
        moved_on = select(buyer_decisions.c.other_id).where(buyer_decisions.c.id > decision_id)
        is_touched = (VERSION.buyer_id == holder) | VERSION.buyer_id.in_(moved_on)
        stale = _mark(
            conn, VERSION.buyer.in_(_ways_of_writing(conn, decision.written)) if decision.written else is_touched
        )
    derive_versions(db, stale)
    return f"Undone: {decision.values['summary']} {ANALYSIS_FOLLOWS}"


def list_decisions(conn: Connection, buyer_id: str | None = None) -> list[dict[str, Any]]:
    """Newest first. A buyer's include those about the ids that now lead to it."""
    rows = conn.execute(select(buyer_decisions).order_by(buyer_decisions.c.id.desc())).all()
    if buyer_id:
        its = {buyer_id, *former_ids(conn, buyer_id)}
        rows = [row for row in rows if its & {row.buyer_id, row.other_id}]
    return [
        {name: value for name, value in row._asdict().items() if name != "values"}
        | {name: row.values.get(name) for name in ("summary", "undone_by")}
        for row in rows
    ]


def find_buyer(conn: Connection, typed: str) -> Buyer:
    """By an id, old or new, or by name. A body of the registry that no notice has named yet becomes a buyer."""
    typed = typed.strip()
    name, _, last = typed.rpartition(",")
    name, state = (name.strip(), state_code(last.strip())) if name and state_code(last.strip()) else (typed, None)
    is_called = (func.lower(buyers.c.name) == name.lower(), IS_NAMED, *([buyers.c.state == state] if state else []))
    found_id = resolve_buyer_id(conn, typed.lower())
    if not known_body(conn, found_id):
        named = conn.scalars(select(buyers.c.id).where(*is_called).order_by(buyers.c.id)).all()
        resolved = resolver_for(conn)(typed, Setting(""))
        if doubts := (named[1:] and named) or (not named and resolved and [one.id for one in resolved.candidates]):
            raise UserError(f"{typed!r} may be several buyers. Give one id: {', '.join(doubts)}.")
        found_id = named[0] if named else resolve_buyer_id(conn, resolved.id if resolved else "")
    if not (body := known_body(conn, found_id)):
        raise NotFound(f"There is no buyer {typed!r}. `intel export buyers` lists their ids and names.")
    stored = conn.execute(select(buyers).where(buyers.c.id == body.id)).first()
    if not stored:
        store_buyers(conn, [body])
        return body
    return replace(body, level=stored.level, **{name: getattr(stored, name) for name in _READERS})


def _assign(
    db: Engine, written: str, buyer: str, by: str, state: str | None, source: str | None, item_id: int | None = None
) -> str:
    with db.begin() as conn:
        lock_transaction(conn, WRITE_LOCK)
        body = find_buyer(conn, buyer)
        where = f"in the source {source}" if source else f"in {state}" if state else "with no state"
        summary = f"“{written}” {where} is {_title(body)}."
        values = {"witnesses": _witnesses(conn, body), "review_item": item_id}
        decision = _record(
            conn, "assign", by, summary, values, buyer_id=body.id, written=written, state=state, source=source
        )
        is_there = notices.c.source == source if source else VERSION.state.is_not_distinct_from(state)
        stale = _mark(conn, VERSION.buyer.in_(_ways_of_writing(conn, written)) & is_there)
    return _carry_out(db, decision, stale)


def _record(conn: Connection, action: str, by: str, summary: str, values: dict[str, Any], **about: str | None) -> Row:
    request_analysis(conn, "a decision about a buyer")
    row = about | {"action": action, "decided_by": by, "values": values | {"summary": summary}}
    return conn.execute(insert(buyer_decisions).values(row).returning(buyer_decisions)).one()


def _mark(conn: Connection, which: ColumnElement[bool]) -> list[int]:
    """In the decision's own transaction, so that the graph finishes what a killed command began."""
    touched = select(VERSION.id).select_from(versions.join(notices)).where(which).correlate(None)
    theirs = update(facts).where(facts.c.version_id.in_(touched), facts.c.basis.is_not(None))
    stale = theirs.values(basis="", derived_by=facts.c.derived_by.delete_path([BUYER.name]))
    return sorted(conn.scalars(stale.returning(facts.c.version_id)))


def _carry_out(db: Engine, decision: Row, stale: list[int]) -> str:
    derive_versions(db, stale)
    reached = f" {counted(len(stale), 'stored version')} derived again." if decision.action != "edit" else ""
    return f"Decision {decision.id}: {decision.values['summary']}{reached} {ANALYSIS_FOLLOWS}"


def _ways_of_writing(conn: Connection, written: str, *conditions: ColumnElement[bool]) -> list[str]:
    key = written_key(written)
    names = select(VERSION.buyer).distinct().select_from(versions).where(VERSION.buyer.is_not(None), *conditions)
    return sorted(name for name in conn.scalars(names) if written_key(name) == key)


def _own_spellings(conn: Connection, buyer_id: str) -> Spellings:
    """Those of its notices that the rules alone give it."""
    sources, resolve = {source.slug: source for source in list_sources(conn)}, resolver_for(conn)
    query = select(*VERSION[*COLUMNS, "stated"], notices.c.source).join_from(versions, notices)
    rows = conn.execute(query.where(VERSION.buyer_id == buyer_id).execution_options(yield_per=1000)).mappings()
    records = (Record.from_row(row, sources[row["source"]]) for row in rows)
    found = Counter((record.buyer, setting_of(record)) for record in records)
    return Counter({one: n for one, n in found.items() if (buyer := resolve(*one)) and buyer.id == buyer_id})


def _keys(spellings: Collection[tuple[str | None, Setting]]) -> list[str]:
    return sorted({spelling_key(*one) for one in spellings})


def _witnesses(conn: Connection, *bodies: Buyer) -> dict[str, Any]:
    """The commonest spelling of each body that is not in the registry. A doubtful one vouches for nothing."""
    listed = set(conn.scalars(select(governments.c.id).where(governments.c.id.in_([one.id for one in bodies]))))
    resolve = resolver_for(conn)
    return {
        body.id: [written, asdict(setting)]
        for body in bodies
        if body.id not in listed
        for (written, setting), _ in _own_spellings(conn, body.id).most_common(1)
        if (buyer := resolve(written, setting)) and not buyer.candidates
    }


def _edits(conn: Connection, buyer_id: str) -> list[dict[str, Any]]:
    its = STANDING.where(buyer_decisions.c.action == "edit", buyer_decisions.c.buyer_id == buyer_id)
    return [row.values for row in conn.execute(its)]


def _new_buyer(conn: Connection, whole: Buyer, name: str, kind: Kind) -> Buyer:
    new_id = wanted = government_id(kind, name, whole.state or whole.country)
    number = 1
    while known_body(conn, new_id):
        number += 1
        new_id = slug(wanted, str(number))
    level = LEVELS[kind] or whole.level
    new = Buyer(new_id, name, level, whole.state, whole.country, None, new_id, kind, timezone=whole.timezone)
    store_buyers(conn, [new])
    return new


def _title(buyer: Buyer) -> str:
    return ", ".join(filter(None, (buyer.name, buyer.state)))


def _name(text: str) -> str:
    if not any(map(str.isalpha, text)) or len(text) > LONGEST_NAME:
        raise UserError(f"A name needs a letter, and has at most {LONGEST_NAME} characters.")
    return " ".join(text.split())


def _kind(text: str) -> Kind:
    if text not in get_args(Kind):
        raise UserError(f"{text!r} is no kind. The kinds are: {', '.join(get_args(Kind))}.")
    return cast(Kind, text)


def _population(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(?:[, ][0-9]{3}){1,2}", text):
        raise UserError(f"{text!r} is no population. Write a whole number, such as 175,535.")
    return int(re.sub(r"\D", "", text))


def _website(text: str) -> str:
    if not re.fullmatch(r"(?i)(?:https?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]\S*)?", text):
        raise UserError(f"{text!r} is no website. Write one such as https://www.example.gov.")
    return web_url(text) or f"https://{text}"


_READERS: dict[str, Any] = {"name": _name, "kind": _kind, "population": _population, "website": _website}
