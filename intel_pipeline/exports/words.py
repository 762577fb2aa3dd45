"""Which signals hold typed words: in their record, their attachments, or their buyer's name and state."""

import re

from sqlalchemy import ColumnElement, CompoundSelect, Subquery, and_, func, literal_column, or_, select, union

from intel_pipeline.governments.places import state_code
from intel_pipeline.store.attachments import versions_with
from intel_pipeline.store.full_text import typed_words, words_in
from intel_pipeline.store.tables.attachments import attachments
from intel_pipeline.store.tables.signals import buyers, notice_versions

MOST_TERMS = 8  # A longer search is looked for in records alone.
_OREGON = re.compile(r",\s*OR\b")  # After a comma it is the state, not the operator.
_OPERATOR = re.compile(r"(?:^|\s)-\S|\S\s+or\s+\S", re.IGNORECASE)
_TERM = re.compile(r'"[^"]+"|[^\s,"]+')


def holds_words(signal: Subquery, typed: str) -> ColumnElement[bool]:
    """In "Salem permitting" one word may be the buyer's and the other the record's. `or` and `-` read records alone."""
    typed = _OREGON.sub(", Oregon", typed)
    in_record, terms = record_holds_words(signal, typed), _terms(typed)
    if _OPERATOR.search(typed) or not 0 < len(terms) <= MOST_TERMS:
        return in_record
    # Tested first, so that the terms are looked up one by one only where a buyer or state is named.
    states = [state for term in terms if len(term) > 2 and (state := state_code(term))]
    is_named = or_(_in_buyers_name(signal, *terms), signal.c.state.in_(states))
    return in_record | and_(is_named, *(_holds_term(signal, term) for term in terms))


def title_holds_words(signal: Subquery, typed: str) -> ColumnElement[bool]:
    words, title = typed_words(typed), func.ts_filter(notice_versions.c.words, literal_column("'{a}'"))
    holding = select(notice_versions.c.id).where(notice_versions.c.words.op("@@")(words), title.op("@@")(words))
    return signal.c.version_id.in_(holding)


def is_exact(typed: str) -> bool:
    """Whether it uses quotes, `or` or `-`, which a search by meaning cannot honour."""
    return '"' in typed or bool(_OPERATOR.search(_OREGON.sub(", Oregon", typed)))


def _terms(typed: str) -> list[str]:
    """Words and quoted phrases. A state's name is one term."""
    terms: list[str] = []
    for term in _TERM.findall(typed):
        if terms and state_code(f"{terms[-1]} {term}"):
            term = f"{terms.pop()} {term}"
        terms.append(term)
    return terms


def _holds_term(signal: Subquery, term: str) -> ColumnElement[bool]:
    is_stop_word = func.numnode(typed_words(term)) == 0
    in_state = [signal.c.state == state] if (state := state_code(term)) else []
    return or_(is_stop_word, *in_state, _in_buyers_name(signal, term), record_holds_words(signal, term))


def record_holds_words(signal: Subquery, typed: str) -> ColumnElement[bool]:
    words = typed_words(typed)
    in_text = select(notice_versions.c.id).where(notice_versions.c.words.op("@@")(words))
    holding: CompoundSelect = union(in_text, *versions_with(attachments.c.words.op("@@")(words)).selects)
    return signal.c.version_id.in_(holding) | signal.c.text_version_id.in_(holding)


def _in_buyers_name(signal: Subquery, *terms: str) -> ColumnElement[bool]:
    # Without its state's code, or "PA system" would find every system in Pennsylvania.
    name = words_in(func.regexp_replace(buyers.c.name, ", [A-Z]{2}$", ""))
    named = select(buyers.c.id).where(name.op("@@")(typed_words(" or ".join(terms))))
    return signal.c.buyer_id.in_(named.correlate(None))
