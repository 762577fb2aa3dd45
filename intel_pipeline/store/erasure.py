"""Finds details that were erased on request. Only salted hashes of their words are stored."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline.errors import UserError
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.state import get_state, set_state
from intel_pipeline.store.tables.signals import erasures

ERASED = "[erased]"
_SALT = "erasure_salt"
_WORD = re.compile(r"[^\W_]+")
_ESCAPE = re.compile(r"\\[nrt]")
# What may lie between a name's words in text, HTML, JSON and addresses. It never spans two cells or strings.
_GAP = r"(?:[ \t\r\n\xa0.@()'’_+-]|, |&nbsp;|%20|%40|\\[nrt]){0,4}"
_LONGEST_TERM = 12


class Eraser:
    def __init__(self, salt: str, terms: Iterable[Sequence[str]]) -> None:
        self._salt = salt
        self._terms = [tuple(term) for term in terms]
        self._hashes = {word for term in self._terms for word in term}

    def __bool__(self) -> bool:
        return bool(self._terms)

    def text(self, text: str) -> str:
        if not self._terms:
            return text
        words = set(_WORD.findall(_ESCAPE.sub(" ", text).replace("%20", " ").replace("%40", " ").lower()))
        spelt = {hashed: word for word in words if (hashed := word_hash(self._salt, word)) in self._hashes}
        for term in self._terms:
            if all(hashed in spelt for hashed in term):
                text = _pattern([spelt[hashed] for hashed in term]).sub(ERASED, text)
        return text


def load_eraser(conn: Connection) -> Eraser:
    terms = conn.scalars(select(erasures.c.word_hashes)).all()
    return Eraser(get_state(conn, _SALT, "") if terms else "", sorted(terms, key=len, reverse=True))


def words_of(term: str) -> list[str]:
    words = _WORD.findall(term.lower())
    if not 2 <= len(words) <= _LONGEST_TERM:
        raise UserError(
            "Give a full name, an e-mail address or a phone number in groups: one word would erase too much."
        )
    return words


def remember_terms(conn: Connection, terms: Iterable[str]) -> None:
    lock_transaction(conn, _SALT)
    salt = get_state(conn, _SALT) or secrets.token_hex(16)
    set_state(conn, _SALT, salt)
    for term in terms:
        hashes = [word_hash(salt, word) for word in words_of(term)]
        conn.execute(insert(erasures).values(word_hashes=hashes).on_conflict_do_nothing())


def word_hash(salt: str, word: str) -> str:
    return hashlib.blake2b(word.encode(errors="replace"), key=salt.encode(), digest_size=12).hexdigest()


def _pattern(words: list[str]) -> re.Pattern[str]:
    """Also "Roe, Jane" and "Jane Q. Roe"."""
    escaped = [re.escape(word) for word in words]
    spellings = [_GAP.join(escaped)]
    if len(words) == 2:
        spellings += [rf"{escaped[0]} \w\.? {escaped[1]}", f"{escaped[1]},? {escaped[0]}"]
    return re.compile(rf"(?:(?<![^\W_])|(?<=\\[nrt]))(?:{'|'.join(spellings)})(?![^\W_])", re.IGNORECASE)
